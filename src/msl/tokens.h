// A whole unit as preprocessed tokens, with the questions that are asked of them before parsing.
#ifndef SPRUE_MSL_TOKENS_H
#define SPRUE_MSL_TOKENS_H

#include "msl/clang.h"

namespace msl
{

struct Span {
    size_t first, last;
};

class Tokens
{
public:
    // Preprocesses to the end of the main file.
    void read(Preprocessor &preprocessor);

    // An index out of range, on either side, gives the end of the file.
    const Token &operator[](size_t i) const { return all[std::min(i, end())]; }
    size_t end() const { return all.size() - 1; }

    ArrayRef<Token> slice(size_t first, size_t end) const { return {&all[first], end - first}; }

    // The identifier or keyword there, or "".
    StringRef word(size_t i) const;

    bool opens_attribute(size_t i) const;

    // How the token changes the depth of angle brackets, if that is what it is.
    int angle_step(size_t i) const;

    // The first token of these kinds from `i` on, not looking inside brackets. The search also
    // stops at a bracket that closes around `i`.
    size_t skip_to(size_t i, std::initializer_list<tok::TokenKind> kinds) const;

    // The partner of the bracket at `i`.
    size_t closer(size_t i) const { return skip_to(i + 1, {}); }

    // Those of the call whose parenthesis is at `i`.
    SmallVector<Span> arguments(size_t i) const;

    // Slow, and only for errors.
    std::optional<size_t> find(SourceLocation location) const;

private:
    std::vector<Token> all;
};

// Changes to be made to the tokens, by index. The text is MSL's C++, and is not rewritten further.
struct Edits {
    llvm::DenseMap<size_t, std::string> before, instead, after;
    bool drops_coherent = false; // instead of writing `volatile` for it
};

// The tokens that the parser will read.
class TokenWriter
{
public:
    explicit TokenWriter(Preprocessor &preprocessor) : preprocessor(preprocessor) {}

    void copy(const Token &token) { written.push_back(token); }
    void take_back() { written.pop_back(); }

    // The new tokens all take that location, so messages about them point at the user's text.
    void write(const Twine &text, SourceLocation location);

    // The same, but just before the last token of that kind.
    void write_before_last(tok::TokenKind kind, const Twine &text, SourceLocation location);

    // Gives the preprocessor what has been written so far, followed by `end_of_file`.
    void hand_over(const Token &end_of_file);

private:
    Preprocessor &preprocessor;
    std::vector<Token> written;
    std::vector<std::vector<Token>> handed_over;
    llvm::StringMap<SmallVector<Token, 1>> lexed; // literals point into the keys
};

} // namespace msl
#endif
