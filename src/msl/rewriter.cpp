#include "msl/rewriter.h"

#include "msl/attributes.h"
#include "msl/diagnostics.h"

namespace msl {
namespace {

enum class Role { SPACE, STAGE, COHERENT, BFLOAT };

struct Word {
    StringRef name;
    Role role;
    Space space = THREAD;
};

constexpr Word msl_words[] = {
    {"thread", Role::SPACE, THREAD},
    {"device", Role::SPACE, DEVICE},
    {"threadgroup", Role::SPACE, THREADGROUP},
    {"constant", Role::SPACE, CONSTANT},
    // Only other stages have these, which need merely parse.
    {"object_data", Role::SPACE, DEVICE},
    {"ray_data", Role::SPACE, DEVICE},
    {"threadgroup_imageblock", Role::SPACE, THREADGROUP},
    {"kernel", Role::STAGE},
    {"vertex", Role::STAGE},
    {"fragment", Role::STAGE},
    {"coherent", Role::COHERENT},
    {"bfloat", Role::BFLOAT},
};

StringRef spelling_of(Space space)
{
    switch (space) {
    case DEVICE:
        return "__attribute__((address_space(1)))";
    case THREADGROUP:
        return "__attribute__((address_space(3), sprue_static))";
    case CONSTANT:
        return "const __attribute__((address_space(4), sprue_static))";
    case THREAD:
        break;
    }
    return "";
}

// The literal as MSL means it, where a float is never a double nor an integer a long long. Empty if
// C++ reads it in the same way.
std::string respell_number(StringRef text)
{
    bool is_hex = text.starts_with_insensitive("0x");
    if (text.find_first_of(is_hex ? "pP" : ".eE") == StringRef::npos) {
        size_t at = text.find_insensitive("ll");
        return at == StringRef::npos ? "" : (text.take_front(at) + text.drop_front(at + 1)).str();
    }
    if (text.consume_back_insensitive("bf"))
        return ("((__bf16)" + text + "f)").str();
    if (text.consume_back_insensitive("h"))
        return (text + "f16").str();
    text.consume_back_insensitive("l");
    bool has_suffix = !(isDigit(text.back()) || text.back() == '.') || text.ends_with_insensitive("f16");
    return has_suffix ? "" : (text + "f").str();
}

class Rewriter {
public:
    Rewriter(Preprocessor &preprocessor, const Tokens &in, Edits edits, unsigned version,
             TokenWriter &out)
        : preprocessor(preprocessor), diagnostics(preprocessor.getDiagnostics()), in(in),
          edits(std::move(edits)), version(version), out(out)
    {
        for (const Word &word : msl_words)
            words[preprocessor.getIdentifierInfo(word.name)] = &word;
    }

    Rewritten run()
    {
        for (size_t i = 0; i < in.end();) {
            write_edit(edits.before, i);
            size_t next = write_edit(edits.instead, i) ? i + 1 : rewrite_at(i);
            write_edit(edits.after, next - 1);
            i = next;
        }
        out.copy(in[in.end()]);
        return std::move(result);
    }

private:
    Preprocessor &preprocessor;
    DiagnosticsEngine &diagnostics;
    const Tokens &in;
    Edits edits;
    unsigned version;
    TokenWriter &out;

    llvm::DenseMap<const IdentifierInfo *, const Word *> words;
    SmallVector<tok::TokenKind> open_brackets;
    Rewritten result;

    bool is_in_parentheses() const
    {
        return !open_brackets.empty() && open_brackets.back() == tok::l_paren;
    }

    bool is_users(size_t i) const
    {
        const SourceManager &manager = preprocessor.getSourceManager();
        return !manager.isInSystemHeader(manager.getSpellingLoc(in[i].getLocation()));
    }

    void write(const Twine &text, size_t i) { out.write(text, in[i].getLocation()); }

    bool write_edit(const llvm::DenseMap<size_t, std::string> &texts, size_t i)
    {
        auto found = texts.find(i);
        if (found != texts.end())
            write(found->second, i);
        return found != texts.end();
    }

    // Like the functions that it calls, returns the index of the first token not yet dealt with.
    size_t rewrite_at(size_t i)
    {
        switch (in[i].getKind()) {
        case tok::identifier:
            if (const Word *word = words.lookup(in[i].getIdentifierInfo()))
                return rewrite_word(i, *word);
            break;
        case tok::numeric_constant:
            return rewrite_number(i);
        case tok::l_square:
            if (in.opens_attribute(i))
                return rewrite_attributes(in, i, is_in_parentheses(), out, diagnostics);
            break;
        case tok::kw_template:
            defer_instantiation(i);
            break;
        case tok::l_paren:
        case tok::l_brace:
            open_brackets.push_back(in[i].getKind());
            break;
        case tok::r_paren:
        case tok::r_brace:
            if (!open_brackets.empty())
                open_brackets.pop_back();
            break;
        default:
            refuse_if_missing(i);
        }
        out.copy(in[i]);
        return i + 1;
    }

    size_t rewrite_number(size_t i)
    {
        SmallString<32> buffer;
        std::string text = respell_number(preprocessor.getSpelling(in[i], buffer));
        if (text.empty())
            out.copy(in[i]);
        else
            write(text, i);
        return i + 1;
    }

    size_t rewrite_word(size_t i, const Word &word)
    {
        switch (word.role) {
        case Role::SPACE:
            rewrite_space(i, word.space);
            return i + 1;
        case Role::STAGE:
            write("__attribute__((annotate(\"" + word.name + "\")))", i);
            return i + 1;
        case Role::COHERENT:
            if (in[i + 1].is(tok::l_paren) && in[i + 3].is(tok::r_paren) &&
                llvm::is_contained({"device", "system", "threadgroup"}, in.word(i + 2))) {
                write(in.word(i + 2) == "threadgroup" ? "" : "volatile", i);
                return i + 4;
            }
            if (in.word(i + 1) == "device" || in.word(i - 1) == "device") {
                write("volatile", i);
                return i + 1;
            }
            break;
        case Role::BFLOAT:
            if (version < 310 && is_users(i))
                report_error(diagnostics, in[i].getLocation(),
                             "'bfloat' needs -std=metal3.1 or later");
            break;
        }
        out.copy(in[i]);
        return i + 1;
    }

    void rewrite_space(size_t i, Space space)
    {
        if (space == THREAD)
            return;
        if (qualifies_member_function(i)) {
            size_t end = in.skip_to(i, {tok::l_brace, tok::semi, tok::colon, tok::equal});
            edits.before[end] += "__attribute__((sprue_this(" + std::to_string(space) + ")))";
            return;
        }
        write(spelling_of(space), i);
        if (is_in_parentheses())
            decay_array_parameter(i);
    }

    // As in `int width() const device {`.
    bool qualifies_member_function(size_t i) const
    {
        size_t before = i - 1, after = i + 1;
        while (in[before].isOneOf(tok::kw_const, tok::kw_volatile))
            before--;
        while (in[after].isOneOf(tok::kw_const, tok::kw_volatile, tok::amp, tok::ampamp))
            after++;
        return in[before].is(tok::r_paren) &&
               in[after].isOneOf(tok::l_brace, tok::semi, tok::colon, tok::equal, tok::arrow,
                                 tok::kw_noexcept, tok::kw___attribute);
    }

    // Clang objects to the address space in `threadgroup T name[N]` before it turns the parameter
    // into a pointer, so write that pointer: `threadgroup T (*name)`.
    void decay_array_parameter(size_t i)
    {
        for (int angles = 0; angles > 0 || in[i].isNot(tok::l_square); i++) {
            angles += in.angle_step(i);
            if (angles < 0 || in[i].isOneOf(tok::semi, tok::eof) ||
                (angles == 0 && in[i].isOneOf(tok::l_paren, tok::r_paren, tok::comma, tok::star, tok::amp)))
                return;
        }
        if (in.opens_attribute(i) || in[i - 1].isNot(tok::identifier))
            return;
        edits.instead[i - 1] = ("(*" + in.word(i - 1) + ")").str();
        for (size_t end = in.closer(i); i <= end; i++)
            edits.instead[i] = "";
    }

    void defer_instantiation(size_t i)
    {
        const Word *next = in[i + 1].is(tok::identifier)
                               ? words.lookup(in[i + 1].getIdentifierInfo())
                               : nullptr;
        bool is_entry_point = in.opens_attribute(i + 1) || (next && next->role == Role::STAGE);
        if (is_entry_point && in[i - 1].isNot(tok::kw_extern)) {
            write("extern", i);
            result.instantiations.push_back(in[i].getLocation());
        }
    }

    // The parts of C++ that MSL leaves out, where one token gives them away.
    StringRef missing_feature_at(size_t i) const
    {
        switch (in[i].getKind()) {
        case tok::kw_long:
            return in[i + 1].is(tok::kw_long) ? "long long" : "";
        case tok::kw_delete:
            return in[i - 1].is(tok::equal) ? "" : "delete";
        case tok::kw_asm:
        case tok::kw_catch:
        case tok::kw_double:
        case tok::kw_dynamic_cast:
        case tok::kw_goto:
        case tok::kw_new:
        case tok::kw_thread_local:
        case tok::kw_throw:
        case tok::kw_try:
        case tok::kw_typeid:
        case tok::kw_virtual:
        case tok::kw___int128:
            return in.word(i);
        default:
            return "";
        }
    }

    void refuse_if_missing(size_t i)
    {
        StringRef feature = missing_feature_at(i);
        if (!feature.empty() && is_users(i))
            report_error(diagnostics, in[i].getLocation(),
                         "'" + feature + "' is not supported in Metal");
    }
};

} // namespace

Rewritten rewrite(Preprocessor &preprocessor, const Tokens &in, Edits edits, unsigned version,
                  TokenWriter &out)
{
    return Rewriter(preprocessor, in, std::move(edits), version, out).run();
}

} // namespace msl
