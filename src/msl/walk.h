// Walking the code of a function or a variable.
#ifndef SPRUE_MSL_WALK_H
#define SPRUE_MSL_WALK_H

#include "msl/clang.h"

namespace msl
{

// Visits, parents first, the statements and expressions that run when a function is called or a
// variable is initialized: default arguments and member initializers too, but not lambdas' bodies,
// which are functions of their own.
void walk_code(ValueDecl *definition, llvm::function_ref<void(Stmt *)> visit);

// The local variables that a statement declares.
SmallVector<VarDecl *, 1> variables_declared_by(Stmt *statement);

} // namespace msl
#endif
