// Views of <sprue/reflection.h>. Each keeps alive the function or pipeline that owns its facts.
#pragma once

#include "data_type.hpp"

namespace MTL
{

class ArrayType;
class PointerType;
class StructType;
class TextureReferenceType;

namespace Private
{

template <class Info> class View : public NS::Object
{
public:
    View(const NS::Object *owner, const Info *info) : owner_(hold(owner)), info_(info) {}

protected:
    // Null unless the type is of that kind.
    template <class Class> Class *typeIf(sprue_type_kind wanted, const sprue_type *type) const
    {
        return type && type->kind == wanted ? (new Class(owner_.get(), type))->autorelease()
                                            : nullptr;
    }

    template <class Class, class Item>
    NS::Array *newList(const Item *const *items, std::uint32_t count) const
    {
        NS::Array *list = NS::Array::alloc();
        for (std::uint32_t i = 0; i < count; i++)
            list->adopt(new Class(owner_.get(), items[i]));
        return list;
    }

    NS::SharedPtr<NS::Object> owner_;
    const Info *info_;
};

template <class Info> class NamedView : public View<Info>
{
public:
    using View<Info>::View;

    NS::String *name() const
    {
        return name_.get([&] { return NS::String::from(this->info_->name); });
    }

private:
    Lazy<NS::String> name_;
};

inline bool holdsResources(const sprue_type *type)
{
    if (type->kind == SPRUE_TYPE_ARRAY)
        return holdsResources(type->element);
    for (std::uint32_t i = 0; i < type->member_count; i++)
        if (holdsResources(type->members[i]->type))
            return true;
    return type->kind >= SPRUE_TYPE_POINTER;
}

} // namespace Private

class Type : public NS::Referencing<Type, Private::View<sprue_type>>
{
public:
    using Referencing::Referencing;

    DataType dataType() const { return Private::dataType(info_); }
};

class StructMember : public NS::Referencing<StructMember, Private::NamedView<sprue_member>>
{
public:
    using Referencing::Referencing;

    NS::UInteger offset() const { return info_->offset; }

    NS::UInteger argumentIndex() const { return info_->id; }

    DataType dataType() const { return Private::dataType(info_->type); }

    StructType *structType() { return typeIf<StructType>(SPRUE_TYPE_STRUCT, info_->type); }

    ArrayType *arrayType() { return typeIf<ArrayType>(SPRUE_TYPE_ARRAY, info_->type); }

    PointerType *pointerType() { return typeIf<PointerType>(SPRUE_TYPE_POINTER, info_->type); }

    TextureReferenceType *textureReferenceType()
    {
        return typeIf<TextureReferenceType>(SPRUE_TYPE_TEXTURE, info_->type);
    }
};

class StructType : public NS::Referencing<StructType, Type>
{
public:
    using Referencing::Referencing;

    NS::Array *members() const
    {
        return members_.get(
            [&] { return newList<StructMember>(info_->members, info_->member_count); });
    }

    StructMember *memberByName(const NS::String *name)
    {
        for (NS::UInteger i = 0; i < members()->count(); i++)
            if (members()->object<StructMember>(i)->name()->isEqualToString(name))
                return members()->object<StructMember>(i);
        return nullptr;
    }

private:
    Private::Lazy<NS::Array> members_;
};

namespace Private
{

// An array or a pointer.
class TypeWithElement : public Type
{
public:
    using Type::Type;

    DataType elementType() const { return Private::dataType(info_->element); }

    StructType *elementStructType()
    {
        return typeIf<StructType>(SPRUE_TYPE_STRUCT, info_->element);
    }

    ArrayType *elementArrayType() { return typeIf<ArrayType>(SPRUE_TYPE_ARRAY, info_->element); }
};

} // namespace Private

class ArrayType : public NS::Referencing<ArrayType, Private::TypeWithElement>
{
public:
    using Referencing::Referencing;

    NS::UInteger arrayLength() const { return info_->count; }

    NS::UInteger stride() const { return info_->element->size; }

    PointerType *elementPointerType()
    {
        return typeIf<PointerType>(SPRUE_TYPE_POINTER, info_->element);
    }

    TextureReferenceType *elementTextureReferenceType()
    {
        return typeIf<TextureReferenceType>(SPRUE_TYPE_TEXTURE, info_->element);
    }
};

class PointerType : public NS::Referencing<PointerType, Private::TypeWithElement>
{
public:
    using Referencing::Referencing;

    // A buffer argument, whose reflection has only the type that it points to.
    PointerType(const NS::Object *owner, const sprue_argument *argument) : Referencing(owner, &own_)
    {
        own_.kind = SPRUE_TYPE_POINTER;
        own_.element = argument->type;
        own_.access = argument->access;
    }

    BindingAccess access() const { return Private::bindingAccess(info_->access); }

    NS::UInteger alignment() const { return info_->element->alignment; }

    NS::UInteger dataSize() const { return info_->element->size; }

    bool elementIsArgumentBuffer() const { return Private::holdsResources(info_->element); }

private:
    sprue_type own_{};
};

class TextureReferenceType : public NS::Referencing<TextureReferenceType, Type>
{
public:
    using Referencing::Referencing;

    DataType textureDataType() const { return Private::dataType(info_->scalar); }

    TextureType textureType() const { return TextureType(info_->texture_type); }

    BindingAccess access() const { return Private::bindingAccess(info_->access); }

    bool isDepthTexture() const { return info_->is_depth; }
};

namespace Private
{

// All that Argument, and Binding with its subclasses, say of an argument.
class ArgumentView : public NamedView<sprue_argument>
{
public:
    using NamedView::NamedView;

    NS::UInteger index() const { return info_->slot; }

    NS::UInteger arrayLength() const { return info_->slot_count; }

    BindingAccess access() const { return bindingAccess(info_->access); }

    NS::UInteger bufferAlignment() const { return info_->type->alignment; }

    NS::UInteger bufferDataSize() const { return info_->type->size; }

    DataType bufferDataType() const { return dataType(info_->type); }

    StructType *bufferStructType() const
    {
        return typeIf<StructType>(SPRUE_TYPE_STRUCT, info_->type);
    }

    PointerType *bufferPointerType() const
    {
        return (new PointerType(owner_.get(), info_))->autorelease();
    }

    NS::UInteger threadgroupMemoryAlignment() const { return bufferAlignment(); }

    NS::UInteger threadgroupMemoryDataSize() const { return bufferDataSize(); }

    TextureType textureType() const { return TextureType(info_->type->texture_type); }

    DataType textureDataType() const { return dataType(info_->type->scalar); }

    bool isDepthTexture() const { return info_->type->is_depth; }

    bool depthTexture() const { return isDepthTexture(); }
};

} // namespace Private

class Argument : public NS::Referencing<Argument, Private::ArgumentView>
{
public:
    using Referencing::Referencing;

    ArgumentType type() const { return ArgumentType(info_->kind); }

    bool isActive() const { return info_->is_used; }

    bool active() const { return isActive(); }
};

using AutoreleasedArgument = Argument *;

class Binding : public NS::Referencing<Binding, Private::ArgumentView>
{
public:
    using Referencing::Referencing;

    BindingType type() const { return BindingType(info_->kind); }

    bool isUsed() const { return info_->is_used; }

    bool used() const { return isUsed(); }

    bool isArgument() const { return true; }

    bool argument() const { return isArgument(); }
};

class BufferBinding : public NS::Referencing<BufferBinding, Binding>
{
public:
    using Referencing::Referencing;
};

class ThreadgroupBinding : public NS::Referencing<ThreadgroupBinding, Binding>
{
public:
    using Referencing::Referencing;
};

class TextureBinding : public NS::Referencing<TextureBinding, Binding>
{
public:
    using Referencing::Referencing;
};

class FunctionConstant
    : public NS::Referencing<FunctionConstant, Private::NamedView<sprue_constant_info>>
{
public:
    using Referencing::Referencing;

    NS::UInteger index() const { return info_->index; }

    DataType type() const { return Private::dataType(info_->type); }
};

class ComputePipelineReflection
    : public NS::Referencing<ComputePipelineReflection, Private::View<sprue_kernel_info>>
{
public:
    using Referencing::Referencing;

    NS::Array *arguments() const
    {
        return arguments_.get(
            [&] { return newList<Argument>(info_->arguments, info_->argument_count); });
    }

    NS::Array *bindings() const
    {
        return bindings_.get([&] {
            NS::Array *list = NS::Array::alloc();
            for (std::uint32_t i = 0; i < info_->argument_count; i++)
                list->adopt(newBinding(info_->arguments[i]));
            return list;
        });
    }

private:
    Binding *newBinding(const sprue_argument *argument) const
    {
        switch (argument->kind) {
        case SPRUE_ARGUMENT_BUFFER: return new BufferBinding(owner_.get(), argument);
        case SPRUE_ARGUMENT_THREADGROUP: return new ThreadgroupBinding(owner_.get(), argument);
        case SPRUE_ARGUMENT_TEXTURE: return new TextureBinding(owner_.get(), argument);
        default: return new Binding(owner_.get(), argument);
        }
    }

    Private::Lazy<NS::Array> arguments_;
    Private::Lazy<NS::Array> bindings_;
};

using AutoreleasedComputePipelineReflection = ComputePipelineReflection *;

} // namespace MTL
