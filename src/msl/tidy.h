// Takes out of Clang's output what docs/kernel-ir.md does not allow, and what no back end needs.
#ifndef SPRUE_MSL_TIDY_H
#define SPRUE_MSL_TIDY_H

#include "msl/clang.h"

namespace msl {

void tidy_module(llvm::Module &module, const llvm::Function *entry, bool may_contract);

} // namespace msl
#endif
