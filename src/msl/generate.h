// One kernel's IR, from a code generator that is shown only what the kernel reaches.
#ifndef SPRUE_MSL_GENERATE_H
#define SPRUE_MSL_GENERATE_H

#include "msl/reach.h"
#include "msl/signature.h"

namespace msl {

struct GeneratedKernel {
    Signature signature;
    std::vector<ValueDecl *> reached;
    SmallString<0> bitcode;
};

// The result is incomplete if the parse has failed by the end.
GeneratedKernel generate_kernel(Parse &parse, Reach &reach, FunctionDecl *kernel);

} // namespace msl
#endif
