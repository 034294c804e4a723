// Takes out of Clang's output what docs/kernel-ir.md does not allow, and what no back end needs.
#ifndef SPRUE_MSL_TIDY_H
#define SPRUE_MSL_TIDY_H

#include "msl/parse.h"

namespace msl
{

// Only `root` stays visible to other modules.
void tidy_module(llvm::Module &module, const llvm::GlobalValue *root, const Parse &parse);

} // namespace msl
#endif
