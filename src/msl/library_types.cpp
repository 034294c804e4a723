#include "msl/library_types.h"

namespace msl
{
namespace
{

// By what follows "texture" or "depth".
constexpr std::pair<StringRef, sprue_texture_type> texture_types[] = {
    {"1d", SPRUE_TEXTURE_1D},
    {"1d_array", SPRUE_TEXTURE_1D_ARRAY},
    {"2d", SPRUE_TEXTURE_2D},
    {"2d_array", SPRUE_TEXTURE_2D_ARRAY},
    {"2d_ms", SPRUE_TEXTURE_2D_MULTISAMPLE},
    {"2d_ms_array", SPRUE_TEXTURE_2D_MULTISAMPLE_ARRAY},
    {"cube", SPRUE_TEXTURE_CUBE},
    {"cube_array", SPRUE_TEXTURE_CUBE_ARRAY},
    {"3d", SPRUE_TEXTURE_3D},
    {"_buffer", SPRUE_TEXTURE_BUFFER},
};

// "" for a class of the user's.
StringRef library_name(const CXXRecordDecl *record)
{
    return record->getIdentifier() && is_in_stdlib(record) ? record->getName() : "";
}

sprue_scalar scalar_of(const ASTContext &context, QualType type)
{
    if (type->isBooleanType())
        return SPRUE_SCALAR_BOOL;
    if (type->isFloatingType())
        return type->isFloat16Type()    ? SPRUE_SCALAR_HALF
               : type->isBFloat16Type() ? SPRUE_SCALAR_BFLOAT
                                        : SPRUE_SCALAR_FLOAT;
    if (!type->isIntegralOrEnumerationType())
        return SPRUE_SCALAR_NONE;
    bool is_signed = type->isSignedIntegerOrEnumerationType();
    switch (context.getTypeSize(type)) {
    case 8: return is_signed ? SPRUE_SCALAR_CHAR : SPRUE_SCALAR_UCHAR;
    case 16: return is_signed ? SPRUE_SCALAR_SHORT : SPRUE_SCALAR_USHORT;
    case 32: return is_signed ? SPRUE_SCALAR_INT : SPRUE_SCALAR_UINT;
    default: return is_signed ? SPRUE_SCALAR_LONG : SPRUE_SCALAR_ULONG;
    }
}

sprue_access access_named_by(const TemplateArgument &argument)
{
    for (const EnumConstantDecl *value : argument.getIntegralType()->getAsEnumDecl()->enumerators())
        if (llvm::APSInt::isSameValue(value->getInitVal(), argument.getAsIntegral()))
            return llvm::StringSwitch<sprue_access>(value->getName())
                .Case("read", SPRUE_ACCESS_READ)
                .Case("write", SPRUE_ACCESS_WRITE)
                .Case("read_write", SPRUE_ACCESS_READ_WRITE)
                .Default(SPRUE_ACCESS_SAMPLE);
    return SPRUE_ACCESS_SAMPLE;
}

TypeShape shape_of_template(Sema &sema, const ClassTemplateSpecializationDecl *record)
{
    StringRef name = library_name(record);
    const TemplateArgumentList &arguments = record->getTemplateArgs();
    auto scalar = [&] { return scalar_of(sema.Context, arguments[0].getAsType()); };
    auto count = [&] { return arguments[1].getAsIntegral().getZExtValue(); };

    if (is_vector_class(record)) {
        TypeShape lanes = shape_of(sema, arguments[0].getAsType());
        return {SPRUE_TYPE_VECTOR, scalar_of(sema.Context, lanes.element), lanes.count,
                lanes.element};
    }
    if (name == "array")
        return {SPRUE_TYPE_ARRAY, SPRUE_SCALAR_NONE, count(), arguments[0].getAsType()};
    if (name == "atomic" || name == "_atomic")
        return {SPRUE_TYPE_SCALAR, scalar()};
    if (name == "matrix")
        return {SPRUE_TYPE_MATRIX, scalar(), count(),
                shape_of(sema, record->field_begin()->getType()).element};

    bool is_depth = name.consume_front("depth");
    if (is_depth || name.consume_front("texture"))
        for (auto [suffix, type] : texture_types)
            if (name == suffix)
                return {SPRUE_TYPE_TEXTURE,
                        scalar(),
                        0,
                        {},
                        type,
                        access_named_by(arguments[1]),
                        is_depth};
    return {SPRUE_TYPE_STRUCT};
}

} // namespace

bool is_vector_class(const CXXRecordDecl *record)
{
    StringRef name = library_name(record);
    return name == "__vec" || name == "__packed_vec";
}

TypeShape shape_of(Sema &sema, QualType type)
{
    if (type->isPointerOrReferenceType()) {
        TypeShape shape = {SPRUE_TYPE_POINTER, SPRUE_SCALAR_NONE, 0, type->getPointeeType()};
        shape.access =
            shape.element.isConstQualified() ? SPRUE_ACCESS_READ : SPRUE_ACCESS_READ_WRITE;
        return shape;
    }
    if (const ArrayType *array = sema.Context.getAsArrayType(type)) {
        const auto *sized = dyn_cast<ConstantArrayType>(array);
        return {SPRUE_TYPE_ARRAY, SPRUE_SCALAR_NONE, sized ? sized->getZExtSize() : 0,
                array->getElementType()};
    }
    if (!sema.isCompleteType(SourceLocation(), type))
        return {};
    if (const auto *vector = type->getAs<VectorType>())
        return {SPRUE_TYPE_VECTOR, scalar_of(sema.Context, vector->getElementType()),
                vector->getNumElements(), vector->getElementType()};

    const CXXRecordDecl *record = type->getAsCXXRecordDecl();
    if (!record) {
        sprue_scalar scalar = scalar_of(sema.Context, type);
        return {scalar == SPRUE_SCALAR_NONE ? SPRUE_TYPE_OPAQUE : SPRUE_TYPE_SCALAR, scalar};
    }
    if (const auto *instance = dyn_cast<ClassTemplateSpecializationDecl>(record))
        return shape_of_template(sema, instance);
    return {llvm::StringSwitch<sprue_type_kind>(library_name(record))
                .Case("sampler", SPRUE_TYPE_SAMPLER)
                .Case("command_buffer", SPRUE_TYPE_COMMAND_BUFFER)
                .Case("compute_pipeline_state", SPRUE_TYPE_PIPELINE)
                .Default(SPRUE_TYPE_STRUCT)};
}

} // namespace msl
