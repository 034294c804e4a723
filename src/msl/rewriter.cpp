#include "msl/rewriter.h"

#include "msl/attributes.h"
#include "msl/diagnostics.h"

namespace msl
{

enum class Role { SPACE, STAGE, COHERENT, BFLOAT };

struct Word {
    StringRef name;
    Role role;
    Space space = THREAD;
};

namespace
{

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
    case DEVICE: return "__attribute__((address_space(1)))";
    case THREADGROUP: return "__attribute__((address_space(3), sprue_static))";
    case CONSTANT: return "const __attribute__((address_space(4), sprue_static))";
    case THREAD: break;
    }
    return "";
}

// The literal as MSL means it, where a float is never a double nor an integer a long long. Empty if
// C++ reads it in the same way.
std::string respell_number(StringRef text)
{
    bool is_hex = text.starts_with_insensitive("0x");
    if (text.find_first_of(is_hex ? "pP" : ".eE") == StringRef::npos) {
        if (!is_hex && text.consume_back_insensitive("h"))
            return (text + ".f16").str();
        size_t at = text.find_insensitive("ll");
        return at == StringRef::npos ? "" : (text.take_front(at) + text.drop_front(at + 1)).str();
    }
    if (text.consume_back_insensitive("bf"))
        return ("((__bf16)" + text + "f)").str();
    if (text.consume_back_insensitive("h"))
        return (text + "f16").str();
    text.consume_back_insensitive("l");
    bool has_suffix =
        !(isDigit(text.back()) || text.back() == '.') || text.ends_with_insensitive("f16");
    return has_suffix ? "" : (text + "f").str();
}

// As in `int width() const device {`.
bool qualifies_member_function(const Tokens &in, size_t i)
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

// The parts of C++ that MSL leaves out, where one token gives them away.
StringRef missing_feature_at(const Tokens &in, size_t i)
{
    switch (in[i].getKind()) {
    case tok::kw_long: return in[i + 1].is(tok::kw_long) ? "long long" : "";
    case tok::kw_delete: return in[i - 1].is(tok::equal) ? "" : "delete";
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
    case tok::kw___int128: return in.word(i);
    default: return "";
    }
}

} // namespace

Rewriter::Rewriter(Preprocessor &preprocessor, const Tokens &in, Edits edits, unsigned version)
    : out(preprocessor), preprocessor(preprocessor), diagnostics(preprocessor.getDiagnostics()),
      in(in), edits(std::move(edits)), version(version)
{
    for (const Word &word : msl_words)
        words[preprocessor.getIdentifierInfo(word.name)] = &word;
}

void Rewriter::rewrite(size_t first, size_t end)
{
    for (size_t i = first; i < end;) {
        write_edit(edits.before, i);
        i = write_edit(edits.instead, i) ? i + 1 : rewrite_at(i);
        write_edit(edits.after, i - 1);
    }
}

bool Rewriter::write_edit(const llvm::DenseMap<size_t, std::string> &texts, size_t i)
{
    auto found = texts.find(i);
    if (found != texts.end())
        write(found->second, i);
    return found != texts.end();
}

const Word *Rewriter::word_at(size_t i) const
{
    return in[i].is(tok::identifier) ? words.lookup(in[i].getIdentifierInfo()) : nullptr;
}

bool Rewriter::is_in_parentheses() const
{
    return !open_brackets.empty() && open_brackets.back() == tok::l_paren;
}

// The standard library may do as it likes.
void Rewriter::refuse(size_t i, const Twine &problem)
{
    const SourceManager &manager = preprocessor.getSourceManager();
    if (!manager.isInSystemHeader(manager.getSpellingLoc(in[i].getLocation())))
        report_error(diagnostics, in[i].getLocation(), problem);
}

size_t Rewriter::rewrite_at(size_t i)
{
    switch (in[i].getKind()) {
    case tok::identifier:
        if (const Word *word = word_at(i))
            return rewrite_word(i, *word);
        break;
    case tok::numeric_constant: return rewrite_number(i);
    case tok::l_square:
        if (in.opens_attribute(i))
            return rewrite_attributes(in, i, is_in_parentheses(), out, diagnostics);
        break;
    case tok::kw_template: declare_instantiation(i); break;
    case tok::kw_typedef:
    case tok::kw_using: replace_native_vector(i); break;
    case tok::l_paren:
    case tok::l_brace: open_brackets.push_back(in[i].getKind()); break;
    case tok::r_paren:
    case tok::r_brace:
        if (!open_brackets.empty())
            open_brackets.pop_back();
        break;
    default:
        if (StringRef feature = missing_feature_at(in, i); !feature.empty())
            refuse(i, "'" + feature + "' is not supported in Metal");
    }
    out.copy(in[i]);
    return i + 1;
}

size_t Rewriter::rewrite_number(size_t i)
{
    SmallString<32> buffer;
    std::string text = respell_number(preprocessor.getSpelling(in[i], buffer));
    if (text.empty())
        out.copy(in[i]);
    else
        write(text, i);
    return i + 1;
}

size_t Rewriter::rewrite_word(size_t i, const Word &word)
{
    switch (word.role) {
    case Role::SPACE: rewrite_space(i, word.space); break;
    case Role::STAGE: write("__attribute__((annotate(\"" + word.name + "\")))", i); break;
    case Role::COHERENT: return rewrite_coherent(i);
    case Role::BFLOAT:
        if (version < 310)
            refuse(i, "'bfloat' needs -std=metal3.1 or later");
        out.copy(in[i]);
        break;
    }
    return i + 1;
}

// Older programs use the word as a name.
size_t Rewriter::rewrite_coherent(size_t i)
{
    StringRef scope =
        in[i + 1].is(tok::l_paren) && in[i + 3].is(tok::r_paren) ? in.word(i + 2) : "";
    if (scope == "threadgroup")
        return i + 4;
    bool has_scope = scope == "device" || scope == "system";
    if (!has_scope && in.word(i + 1) != "device") {
        out.copy(in[i]);
        return i + 1;
    }
    notes.has_coherent = true;
    if (!edits.drops_coherent)
        write("volatile", i);
    return has_scope ? i + 4 : i + 1;
}

void Rewriter::rewrite_space(size_t i, Space space)
{
    if (space == THREAD) {
        note_thread_sigils(i);
    } else if (qualifies_member_function(in, i)) {
        qualify_member_function(i, space);
    } else {
        write(spelling_of(space), i);
        if (is_in_parentheses())
            decay_array_parameter(i);
    }
}

void Rewriter::qualify_member_function(size_t i, Space space)
{
    std::string attribute = "__attribute__((sprue_this(" + std::to_string(space) + ")))";
    size_t end = in.skip_to(i, {tok::l_brace, tok::semi, tok::colon, tok::equal, tok::arrow});
    // After a trailing return type, it would belong to that type.
    if (in[end].is(tok::arrow))
        out.write_before_last(tok::kw_auto, attribute, in[i].getLocation());
    else
        edits.before[end] += attribute;
}

void Rewriter::note_thread_sigils(size_t i)
{
    size_t end = in.skip_to(i, {tok::semi, tok::l_brace});
    bool has_sigil = false;
    for (; i < end && !(has_sigil && is_in_parentheses() && in[i].is(tok::comma)); i++) {
        if (in[i].isOneOf(tok::star, tok::amp, tok::ampamp)) {
            notes.thread_sigils.insert(in[i].getLocation());
            has_sigil = true;
        }
    }
}

// Clang objects to the address space in `threadgroup T name[N]` before it turns the parameter into
// a pointer, so write that pointer: `threadgroup T (*name)`.
void Rewriter::decay_array_parameter(size_t i)
{
    for (int angles = 0; angles > 0 || in[i].isNot(tok::l_square); i++) {
        angles += in.angle_step(i);
        bool ends_type = in[i].isOneOf(tok::l_paren, tok::r_paren, tok::comma, tok::star, tok::amp);
        if (angles < 0 || (angles == 0 && ends_type) || in[i].isOneOf(tok::semi, tok::eof))
            return;
    }
    if (in.opens_attribute(i) || in[i - 1].isNot(tok::identifier))
        return;
    edits.instead[i - 1] = ("(*" + in.word(i - 1) + ")").str();
    for (size_t end = in.closer(i); i <= end; i++)
        edits.instead[i] = "";
}

// To Apple, `typedef float T __attribute__((ext_vector_type(4)))` names float4 itself.
void Rewriter::replace_native_vector(size_t i)
{
    size_t end = in.skip_to(i, {tok::semi}),
           attribute = in.skip_to(i, {tok::semi, tok::kw___attribute});
    if (attribute == end ||
        !llvm::is_contained({"ext_vector_type", "__ext_vector_type__"}, in.word(attribute + 3)))
        return;
    std::string width;
    for (size_t j = attribute + 4, last = in.closer(j); j <= last; j++)
        width += preprocessor.getSpelling(in[j]) + " ";
    size_t attribute_end = in.closer(attribute + 1) + 1;
    for (size_t j = attribute; j < attribute_end; j++)
        edits.instead[j] = "";

    bool is_typedef = in[i].is(tok::kw_typedef);
    size_t name = (attribute_end == end ? attribute : end) - 1;
    edits.after[is_typedef ? i : i + 2] += "::metal::vec<";
    edits.before[is_typedef ? name : end] += "," + width + ">";
}

void Rewriter::declare_instantiation(size_t i)
{
    const Word *next = word_at(i + 1);
    bool is_entry_point = in.opens_attribute(i + 1) || (next && next->role == Role::STAGE);
    if (is_entry_point && in[i - 1].isNot(tok::kw_extern)) {
        write("extern", i);
        notes.instantiations.push_back(in[i].getLocation());
    }
}

} // namespace msl
