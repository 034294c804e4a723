#pragma once

#include "pipeline.hpp"
#include "resource.hpp"

namespace MTL
{

class IndirectCommandBufferDescriptor : public NS::Copying<IndirectCommandBufferDescriptor>
{
public:
    SPRUE_PROPERTY(IndirectCommandType, commandTypes, CommandTypes, 0)
    SPRUE_PROPERTY(bool, inheritPipelineState, InheritPipelineState, false)
    SPRUE_PROPERTY(bool, inheritBuffers, InheritBuffers, false)
    SPRUE_PROPERTY(NS::UInteger, maxKernelBufferBindCount, MaxKernelBufferBindCount, 31)
    // These three reserve room on a Mac, and are not needed here.
    SPRUE_PROPERTY(NS::UInteger, maxKernelThreadgroupMemoryBindCount,
                   MaxKernelThreadgroupMemoryBindCount, 31)
    SPRUE_PROPERTY(NS::UInteger, maxVertexBufferBindCount, MaxVertexBufferBindCount, 0)
    SPRUE_PROPERTY(NS::UInteger, maxFragmentBufferBindCount, MaxFragmentBufferBindCount, 0)

    // Not part of metal-cpp.
    sprue_indirect_commands_desc toC(NS::UInteger count, const Private::Options &options) const
    {
        auto description = options.describeStorage<sprue_indirect_commands_desc>();
        description.count = count;
        description.types = Private::narrow(commandTypes_);
        description.inherits_pipeline = inheritPipelineState_;
        description.inherits_buffers = inheritBuffers_;
        description.buffer_slots = Private::narrow(maxKernelBufferBindCount_);
        return description;
    }
};

class IndirectComputeCommand : public NS::Referencing<IndirectComputeCommand>
{
public:
    IndirectComputeCommand(sprue_indirect_commands *commands, NS::UInteger index)
        : commands_(commands), index_(index)
    {
        sprue_retain(commands);
    }

    void setComputePipelineState(const ComputePipelineState *pipeline)
    {
        sprue_indirect_set_pipeline(commands_, index_, Private::c(pipeline));
    }

    void setKernelBuffer(const Buffer *buffer, NS::UInteger offset, NS::UInteger index)
    {
        sprue_indirect_set_buffer(commands_, index_, Private::narrow(index), Private::c(buffer),
                                  offset);
    }

    void setThreadgroupMemoryLength(NS::UInteger length, NS::UInteger index)
    {
        sprue_indirect_set_group_memory(commands_, index_, Private::narrow(index), length);
    }

    void concurrentDispatchThreadgroups(Size groups, Size groupSize)
    {
        sprue_indirect_dispatch_groups(commands_, index_, Private::c(groups),
                                       Private::c(groupSize));
    }

    void concurrentDispatchThreads(Size threads, Size groupSize)
    {
        sprue_indirect_dispatch_threads(commands_, index_, Private::c(threads),
                                        Private::c(groupSize));
    }

    void setBarrier() { sprue_indirect_set_barrier(commands_, index_, true); }

    void clearBarrier() { sprue_indirect_set_barrier(commands_, index_, false); }

    void reset() { sprue_indirect_reset(commands_, {index_, 1}); }

protected:
    ~IndirectComputeCommand() override { sprue_release(commands_); }

private:
    sprue_indirect_commands *commands_;
    NS::UInteger index_;
};

class IndirectCommandBuffer
    : public Private::Wrapping<IndirectCommandBuffer, sprue_indirect_commands, Resource>
{
public:
    NS::UInteger size() const { return sprue_indirect_commands_count(handle()); }

    ResourceID gpuResourceID() const { return {sprue_resource_id(handle())}; }

    void reset(NS::Range range) { sprue_indirect_reset(handle(), Private::c(range)); }

    IndirectComputeCommand *indirectComputeCommand(NS::UInteger index)
    {
        return (new IndirectComputeCommand(handle(), index))->autorelease();
    }
};

} // namespace MTL
