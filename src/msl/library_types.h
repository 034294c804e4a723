// Recognising the classes that stand for MSL's built-in types.
#ifndef SPRUE_MSL_LIBRARY_TYPES_H
#define SPRUE_MSL_LIBRARY_TYPES_H

#include "msl/clang.h"

#include <sprue/reflection.h>

namespace msl
{

// vec or packed_vec.
bool is_vector_class(const CXXRecordDecl *record);

// What a type is to MSL. Fields that do not apply to its kind are zero.
struct TypeShape {
    sprue_type_kind kind = SPRUE_TYPE_OPAQUE;
    sprue_scalar scalar = SPRUE_SCALAR_NONE;
    uint64_t count = 0;
    QualType element; // of a vector, a matrix or an array, or a pointer's target
    sprue_texture_type texture_type = SPRUE_TEXTURE_1D;
    sprue_access access = SPRUE_ACCESS_READ;
    bool is_depth = false;
};

// Instantiates the type if it is a template that nothing has needed yet.
TypeShape shape_of(Sema &sema, QualType type);

} // namespace msl
#endif
