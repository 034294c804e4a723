#include <sprue/reflection.h>

#include "core/basics.h"

static const struct {
    const char *name;
    uint32_t size;
} scalars[] = {
    [SPRUE_SCALAR_BOOL] = {"bool", 1},     [SPRUE_SCALAR_CHAR] = {"char", 1},
    [SPRUE_SCALAR_UCHAR] = {"uchar", 1},   [SPRUE_SCALAR_SHORT] = {"short", 2},
    [SPRUE_SCALAR_USHORT] = {"ushort", 2}, [SPRUE_SCALAR_INT] = {"int", 4},
    [SPRUE_SCALAR_UINT] = {"uint", 4},     [SPRUE_SCALAR_LONG] = {"long", 8},
    [SPRUE_SCALAR_ULONG] = {"ulong", 8},   [SPRUE_SCALAR_HALF] = {"half", 2},
    [SPRUE_SCALAR_BFLOAT] = {"bfloat", 2}, [SPRUE_SCALAR_FLOAT] = {"float", 4},
};

const char *sprue_scalar_name(sprue_scalar scalar)
{
    return (size_t)scalar < COUNT_OF(scalars) ? scalars[scalar].name : NULL;
}

uint32_t sprue_scalar_size(sprue_scalar scalar)
{
    return (size_t)scalar < COUNT_OF(scalars) ? scalars[scalar].size : 0;
}
