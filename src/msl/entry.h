// @sprue.kernel: fetches a kernel's arguments from the built-ins, and calls it.
#ifndef SPRUE_MSL_ENTRY_H
#define SPRUE_MSL_ENTRY_H

#include "msl/signature.h"

namespace msl
{

// For each expression of the signature that depends on function constants, a function that returns
// it as an i64.
using Evaluators = llvm::DenseMap<const Expr *, llvm::Function *>;

llvm::Function *add_entry(Sema &sema, const FunctionDecl *kernel, const Signature &signature,
                          llvm::Function *code, const Evaluators &evaluators);

// Replaces `global`, a position at program scope, by a local copy in each function that uses it.
void localise_position(Sema &sema, const VarDecl *variable, llvm::GlobalVariable *global);

} // namespace msl
#endif
