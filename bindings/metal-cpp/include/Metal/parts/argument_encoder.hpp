#pragma once

#include "indirect.hpp"
#include "sampler.hpp"
#include "texture.hpp"

namespace MTL
{

class ArgumentDescriptor : public NS::Copying<ArgumentDescriptor>
{
public:
    SPRUE_PROPERTY(DataType, dataType, DataType, DataTypeNone)
    SPRUE_PROPERTY(NS::UInteger, index, Index, 0)
    SPRUE_PROPERTY(NS::UInteger, arrayLength, ArrayLength, 0)
    SPRUE_PROPERTY(BindingAccess, access, Access, BindingAccessReadOnly)
    SPRUE_PROPERTY(TextureType, textureType, TextureType, TextureType2D)
    SPRUE_PROPERTY(NS::UInteger, constantBlockAlignment, ConstantBlockAlignment, 0)

    static ArgumentDescriptor *argumentDescriptor() { return alloc()->autorelease(); }

    // Not part of metal-cpp.
    sprue_argument_member toC() const
    {
        sprue_argument_member member = Private::shapeOf(dataType_);
        member.id = Private::narrow(index_);
        member.array_length = Private::narrow(arrayLength_);
        member.alignment = Private::narrow(constantBlockAlignment_);
        return member;
    }
};

class ArgumentEncoder : public Private::Wrapping<ArgumentEncoder, sprue_argument_encoder>
{
public:
    NS::UInteger encodedLength() const { return sprue_argument_encoder_length(handle()); }

    NS::UInteger alignment() const { return sprue_argument_encoder_alignment(handle()); }

    void setArgumentBuffer(const Buffer *buffer, NS::UInteger offset, NS::UInteger element = 0)
    {
        sprue_argument_encoder_set_target(handle(), Private::c(buffer), offset, element,
                                          Private::ErrorOut());
    }

    void setBuffer(const Buffer *buffer, NS::UInteger offset, NS::UInteger index)
    {
        set(buffer, index, offset);
    }

    void setTexture(const Texture *texture, NS::UInteger index) { set(texture, index); }

    void setSamplerState(const SamplerState *sampler, NS::UInteger index) { set(sampler, index); }

    void setComputePipelineState(const ComputePipelineState *pipeline, NS::UInteger index)
    {
        set(pipeline, index);
    }

    void setIndirectCommandBuffer(const IndirectCommandBuffer *commands, NS::UInteger index)
    {
        set(commands, index);
    }

    void setBuffers(const Buffer *const buffers[], const NS::UInteger offsets[], NS::Range range)
    {
        setEach(buffers, range, offsets);
    }

    void setTextures(const Texture *const textures[], NS::Range range) { setEach(textures, range); }

    void setSamplerStates(const SamplerState *const samplers[], NS::Range range)
    {
        setEach(samplers, range);
    }

    void setComputePipelineStates(const ComputePipelineState *const pipelines[], NS::Range range)
    {
        setEach(pipelines, range);
    }

    void setIndirectCommandBuffers(const IndirectCommandBuffer *const commands[], NS::Range range)
    {
        setEach(commands, range);
    }

    void *constantData(NS::UInteger index)
    {
        void *data = nullptr;
        sprue_argument_encoder_data(handle(), Private::narrow(index), &data, Private::ErrorOut());
        return data;
    }

    ArgumentEncoder *newArgumentEncoder(NS::UInteger index)
    {
        auto description = Private::emptyDescription<sprue_argument_encoder_desc>();
        description.parent = handle();
        description.id = Private::narrow(index);
        return Private::create<ArgumentEncoder>(sprue_argument_encoder_create,
                                                sprue_device_of(handle()), description);
    }

private:
    template <class Class>
    void set(const Class *member, NS::UInteger index, NS::UInteger offset = 0)
    {
        sprue_argument_encoder_set(handle(), Private::narrow(index), Private::c(member), offset,
                                   Private::ErrorOut());
    }

    template <class Class>
    void setEach(const Class *const members[], NS::Range range,
                 const NS::UInteger *offsets = nullptr)
    {
        for (NS::UInteger i = 0; i < range.length; i++)
            set(members[i], range.location + i, offsets ? offsets[i] : 0);
    }
};

} // namespace MTL
