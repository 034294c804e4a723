// IR for one kernel, or for one definition that another unit's kernel needs, from a code generator
// that is shown only what it reaches.
#ifndef SPRUE_MSL_GENERATE_H
#define SPRUE_MSL_GENERATE_H

#include "msl/reach.h"
#include "msl/signature.h"

namespace msl
{

struct Generated {
    Signature signature; // of a kernel
    std::vector<ValueDecl *> reached;
    std::vector<std::string> imports; // symbols that are used but not defined
    SmallString<0> bitcode;
};

// A result is incomplete if the parse has failed by the end.
Generated generate_kernel(Parse &parse, Reach &reach, FunctionDecl *kernel);
Generated generate_export(Parse &parse, Reach &reach, ValueDecl *definition, StringRef symbol);

} // namespace msl
#endif
