// A shared library that encodes one indirect command buffer, and replays it whenever it is asked.
#include <Metal/Metal.hpp>

static const char source[] = R"(
    kernel void advance(device int *totals, uint i [[thread_position_in_grid]]) {
        totals[i] += i + 1;
    })";

struct Counter {
    NS::SharedPtr<MTL::CommandQueue> queue;
    NS::SharedPtr<MTL::Buffer> totals;
    NS::SharedPtr<MTL::IndirectCommandBuffer> step;
};

static MTL::ComputePipelineState *newPipeline(MTL::Device *device)
{
    NS::Error *error = nullptr;
    auto library = NS::TransferPtr(
        device->newLibrary(NS::String::string(source, NS::UTF8StringEncoding), nullptr, &error));
    auto function = NS::TransferPtr(library->newFunction(MTLSTR("advance")));
    auto descriptor = NS::TransferPtr(MTL::ComputePipelineDescriptor::alloc()->init());
    descriptor->setComputeFunction(function.get());
    descriptor->setSupportIndirectCommandBuffers(true);
    return device->newComputePipelineState(descriptor.get(), MTL::PipelineOptionNone, nullptr,
                                           &error);
}

extern "C" Counter *counter_create(NS::UInteger count)
{
    auto pool = NS::TransferPtr(NS::AutoreleasePool::alloc()->init());
    auto device = NS::TransferPtr(MTL::CreateSystemDefaultDevice());
    auto pipeline = NS::TransferPtr(newPipeline(device.get()));
    auto descriptor = NS::TransferPtr(MTL::IndirectCommandBufferDescriptor::alloc()->init());
    descriptor->setCommandTypes(MTL::IndirectCommandTypeConcurrentDispatchThreads);
    descriptor->setMaxKernelBufferBindCount(1);

    auto *counter = new Counter{
        NS::TransferPtr(device->newCommandQueue()),
        NS::TransferPtr(device->newBuffer(count * sizeof(int), MTL::ResourceStorageModeShared)),
        NS::TransferPtr(device->newIndirectCommandBuffer(descriptor.get(), 1, 0))};
    MTL::IndirectComputeCommand *command = counter->step->indirectComputeCommand(0);
    command->setComputePipelineState(pipeline.get());
    command->setKernelBuffer(counter->totals.get(), 0, 0);
    command->concurrentDispatchThreads(MTL::Size(count, 1, 1), MTL::Size(32, 1, 1));
    return counter;
}

// Returns the totals, or null if the work failed.
extern "C" const int *counter_step(Counter *counter)
{
    auto pool = NS::TransferPtr(NS::AutoreleasePool::alloc()->init());
    MTL::CommandBuffer *commands = counter->queue->commandBuffer();
    MTL::ComputeCommandEncoder *encoder = commands->computeCommandEncoder();
    encoder->useResource(counter->totals.get(), MTL::ResourceUsageRead | MTL::ResourceUsageWrite);
    encoder->executeCommandsInBuffer(counter->step.get(), NS::Range(0, 1));
    encoder->endEncoding();
    commands->commit();
    commands->waitUntilCompleted();
    return commands->error() ? nullptr : static_cast<const int *>(counter->totals->contents());
}

extern "C" void counter_destroy(Counter *counter)
{
    delete counter;
}
