// Most of a large unit is templates that any one kernel does not use. So their bodies, and the
// explicit instantiations of kernels, are skipped, and each is parsed when it is first needed.
//
// Code parsed late can see what was declared after it. Where that might matter this reports an
// error, and after any error the compiler starts again with nothing deferred. So deferral changes
// when an error in a template is found, but never what a program means.
#ifndef SPRUE_MSL_DEFERRAL_H
#define SPRUE_MSL_DEFERRAL_H

#include "msl/tokens.h"

namespace msl
{

// template [[host_name("name")]] kernel ...;
struct DeferredKernel {
    std::string name;
    SourceLocation location; // of the attribute
    size_t first, end;       // its tokens
};

class Deferral
{
public:
    static bool is_worthwhile(const Tokens &tokens);

    Deferral(Parser &parser, const Tokens &tokens);

    ArrayRef<DeferredKernel> kernels() const { return skipped; }

    // Call this once the rest of the unit has been parsed.
    void parse_bodies_on_demand();

    void require_same_meaning(ArrayRef<Token> code);

private:
    Parser &parser;
    std::vector<DeferredKernel> skipped;

    // The last place at namespace scope where each name is given a new meaning, and the last where
    // any code might be: an operator or a using-directive.
    llvm::DenseMap<const IdentifierInfo *, SourceLocation> last_declared;
    SourceLocation last_sweeping_change;
    llvm::DenseSet<std::pair<const DeclContext *, const DeclContext *>> using_directives;

    void note_declarations(const DeclContext *scope);
    void note_declaration(const NamedDecl *decl);
};

} // namespace msl
#endif
