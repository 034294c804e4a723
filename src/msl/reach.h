// Finds the code that a kernel can reach, instantiating its templates on the way.
#ifndef SPRUE_MSL_REACH_H
#define SPRUE_MSL_REACH_H

#include "msl/parse.h"

namespace msl
{

class Reach
{
public:
    explicit Reach(Parse &parse) : parse(parse) {}

    // Checks a definition against MSL's rules and readies it for code generation, once.
    void admit(ValueDecl *definition);

    // The functions and program-scope variables that the roots need, the roots included. Each comes
    // after those that it uses, cycles apart.
    std::vector<ValueDecl *> from(ArrayRef<ValueDecl *> roots);

    // The same for code that is to run, which may not use what only other stages have.
    std::vector<ValueDecl *> from_kernel(ArrayRef<ValueDecl *> roots);

private:
    struct Use {
        ValueDecl *decl;
        SourceLocation location;
    };
    using Uses = SmallVector<Use, 4>;

    Parse &parse;
    llvm::DenseMap<ValueDecl *, std::unique_ptr<Uses>> admitted;

    llvm::DenseSet<Decl *> seen; // by the search in progress
    std::vector<ValueDecl *> found;
    bool is_for_kernel = false;

    void visit(Use use);
    FunctionDecl *define(FunctionDecl *function, SourceLocation location);
    VarDecl *define(VarDecl *variable, SourceLocation location);
    static Uses uses_of(ValueDecl *definition);
};

} // namespace msl
#endif
