#include "cli/npy.h"

#include "core/basics.h"

#include <string.h>

static const struct {
    const char *code;
    const char *name;
} types[] = {
    [SPRUE_SCALAR_BOOL] = {"b1", "bool"},       [SPRUE_SCALAR_CHAR] = {"i1", "int8"},
    [SPRUE_SCALAR_UCHAR] = {"u1", "uint8"},     [SPRUE_SCALAR_SHORT] = {"i2", "int16"},
    [SPRUE_SCALAR_USHORT] = {"u2", "uint16"},   [SPRUE_SCALAR_INT] = {"i4", "int32"},
    [SPRUE_SCALAR_UINT] = {"u4", "uint32"},     [SPRUE_SCALAR_LONG] = {"i8", "int64"},
    [SPRUE_SCALAR_ULONG] = {"u8", "uint64"},    [SPRUE_SCALAR_HALF] = {"f2", "float16"},
    [SPRUE_SCALAR_BFLOAT] = {"V2", "bfloat16"}, /* as ml_dtypes saves it: two bytes of no type */
    [SPRUE_SCALAR_FLOAT] = {"f4", "float32"},   [SCALAR_DOUBLE] = {"f8", "float64"},
};

const char *npy_scalar_name(sprue_scalar scalar)
{
    return types[scalar].name;
}

const char *npy_scalar_code(sprue_scalar scalar)
{
    return types[scalar].code;
}

sprue_scalar npy_scalar_of_code(const char *code)
{
    for (size_t i = 0; i < COUNT_OF(types); i++)
        if (types[i].code && strcmp(types[i].code, code) == 0)
            return (sprue_scalar)i;
    return SPRUE_SCALAR_NONE;
}
