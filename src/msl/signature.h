// Where each parameter of a kernel gets its value.
#ifndef SPRUE_MSL_SIGNATURE_H
#define SPRUE_MSL_SIGNATURE_H

#include "msl/library_types.h"
#include "msl/positions.h"

namespace msl
{

// A parameter, or a member of a struct that is passed by value.
struct Input {
    std::string name;
    SourceLocation location;
    unsigned parameter = 0;
    uint64_t offset = 0; // bytes into the parameter
    QualType type;       // for an array of resources, that of one

    const Position *position = nullptr; // if this is null, the host binds it
    sprue_argument_kind kind = SPRUE_ARGUMENT_BUFFER;
    std::optional<uint32_t> slot; // unless a function constant chooses it
    uint32_t slot_count = 1;
    Expr *slot_expression = nullptr; // if a function constant chooses it
    Expr *condition = nullptr;       // from [[function_constant(...)]]
};

struct Signature {
    std::vector<Input> inputs; // in declaration order
    uint32_t max_threads = 0;

    // The first thing that is valid but that sprue lacks. It is no error until the kernel is used.
    std::string unsupported;
    SourceLocation unsupported_location;
};

// Reports what is invalid.
Signature signature_of(Sema &sema, const FunctionDecl *kernel);

// For a program-scope variable such as `uint i [[thread_position_in_grid]];`, its one input. For
// any other variable, none.
Signature signature_of(Sema &sema, const VarDecl *variable);

} // namespace msl
#endif
