// Changes to the syntax tree that make Clang generate what docs/kernel-ir.md promises.
#ifndef SPRUE_MSL_ADJUSTMENTS_H
#define SPRUE_MSL_ADJUSTMENTS_H

#include "msl/clang.h"

namespace msl
{

// `definition` is a function or a program-scope variable.
void adjust_for_code_generation(Sema &sema, ValueDecl *definition);

} // namespace msl
#endif
