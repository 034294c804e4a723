// Turns preprocessed MSL into C++, token by token, so that every location is still the user's.
#ifndef SPRUE_MSL_REWRITER_H
#define SPRUE_MSL_REWRITER_H

#include "msl/tokens.h"

namespace msl
{

// What the tokens said and the syntax tree will not.
struct RewriteNotes {
    // The `template` keyword of each explicit instantiation of an entry point. They are written as
    // `extern template`, so that no body is instantiated until it is asked for.
    std::vector<SourceLocation> instantiations;
    llvm::DenseSet<SourceLocation> thread_sigils; // each `*` and `&` that `thread` comes before
    bool has_coherent = false;
};

struct Word;

// What MSL lacks is reported to the preprocessor's diagnostics.
class Rewriter
{
public:
    // `version` is __METAL_VERSION__.
    Rewriter(Preprocessor &preprocessor, const Tokens &in, Edits edits, unsigned version);

    // Adds these tokens, which must be whole declarations, to `out`.
    void rewrite(size_t first, size_t end);

    TokenWriter out;
    RewriteNotes notes;

private:
    Preprocessor &preprocessor;
    DiagnosticsEngine &diagnostics;
    const Tokens &in;
    Edits edits;
    unsigned version;
    llvm::DenseMap<const IdentifierInfo *, const Word *> words;
    SmallVector<tok::TokenKind> open_brackets;

    // These return the index of the first token not yet dealt with.
    size_t rewrite_at(size_t i);
    size_t rewrite_number(size_t i);
    size_t rewrite_word(size_t i, const Word &word);
    size_t rewrite_coherent(size_t i);

    void rewrite_space(size_t i, Space space);
    void qualify_member_function(size_t i, Space space);
    void note_thread_sigils(size_t i);
    void decay_array_parameter(size_t i);
    void replace_native_vector(size_t i);
    void declare_instantiation(size_t i);
    void refuse(size_t i, const Twine &problem);

    const Word *word_at(size_t i) const;
    bool is_in_parentheses() const;
    void write(const Twine &text, size_t i) { out.write(text, in[i].getLocation()); }
    bool write_edit(const llvm::DenseMap<size_t, std::string> &texts, size_t i);
};

} // namespace msl
#endif
