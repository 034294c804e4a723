// Between Metal's flat list of data types and the C API's description of a type.
#pragma once

#include "wrapper.hpp"

namespace MTL::Private
{

// Each scalar is followed in DataType by its three vectors, and then by any nine matrices.
inline constexpr struct {
    sprue_scalar scalar;
    DataType first;
    unsigned count;
} scalarTypes[] = {
    {SPRUE_SCALAR_FLOAT, DataTypeFloat, 13}, {SPRUE_SCALAR_HALF, DataTypeHalf, 13},
    {SPRUE_SCALAR_INT, DataTypeInt, 4},      {SPRUE_SCALAR_UINT, DataTypeUInt, 4},
    {SPRUE_SCALAR_SHORT, DataTypeShort, 4},  {SPRUE_SCALAR_USHORT, DataTypeUShort, 4},
    {SPRUE_SCALAR_CHAR, DataTypeChar, 4},    {SPRUE_SCALAR_UCHAR, DataTypeUChar, 4},
    {SPRUE_SCALAR_LONG, DataTypeLong, 4},    {SPRUE_SCALAR_ULONG, DataTypeULong, 4},
    {SPRUE_SCALAR_BOOL, DataTypeBool, 4},    {SPRUE_SCALAR_BFLOAT, DataTypeBFloat, 4},
};

inline constexpr struct {
    sprue_type_kind kind;
    DataType type;
} otherTypes[] = {
    {SPRUE_TYPE_STRUCT, DataTypeStruct},
    {SPRUE_TYPE_ARRAY, DataTypeArray},
    {SPRUE_TYPE_POINTER, DataTypePointer},
    {SPRUE_TYPE_TEXTURE, DataTypeTexture},
    {SPRUE_TYPE_SAMPLER, DataTypeSampler},
    {SPRUE_TYPE_PIPELINE, DataTypeComputePipeline},
    {SPRUE_TYPE_COMMAND_BUFFER, DataTypeIndirectCommandBuffer},
};

inline DataType dataType(sprue_scalar scalar, NS::UInteger rows = 1, NS::UInteger columns = 1)
{
    NS::UInteger place = columns == 1 ? rows - 1 : 4 + 3 * (columns - 2) + (rows - 2);
    for (const auto &entry : scalarTypes)
        if (entry.scalar == scalar && rows <= 4 && place < entry.count)
            return DataType(entry.first + place);
    return DataTypeNone;
}

inline DataType dataType(const sprue_type *type)
{
    for (const auto &entry : otherTypes)
        if (entry.kind == type->kind)
            return entry.type;
    if (type->kind == SPRUE_TYPE_MATRIX)
        return dataType(type->scalar, type->element->count, type->count);
    return dataType(type->scalar, type->kind == SPRUE_TYPE_VECTOR ? type->count : 1);
}

// The kind, scalar, rows and columns of a type. An unknown one is opaque.
inline sprue_argument_member shapeOf(DataType type)
{
    sprue_argument_member shape{};
    for (const auto &entry : otherTypes)
        if (entry.type == type)
            shape.kind = entry.kind;
    for (const auto &entry : scalarTypes) {
        if (type < entry.first || type >= entry.first + entry.count)
            continue;
        auto place = std::uint32_t(type - entry.first);
        shape.kind = place == 0  ? SPRUE_TYPE_SCALAR
                     : place < 4 ? SPRUE_TYPE_VECTOR
                                 : SPRUE_TYPE_MATRIX;
        shape.scalar = entry.scalar;
        shape.rows = place < 4 ? place + 1 : 2 + (place - 4) % 3;
        shape.columns = place < 4 ? 1 : 2 + (place - 4) / 3;
    }
    return shape;
}

inline BindingAccess bindingAccess(sprue_access access)
{
    return access == SPRUE_ACCESS_SAMPLE ? BindingAccessReadOnly : BindingAccess(access);
}

} // namespace MTL::Private
