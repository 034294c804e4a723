#import "bridge.h"

@implementation MTLIndirectCommandBufferDescriptor
PROPERTY(MTLIndirectCommandType, commandTypes, CommandTypes)
PROPERTY(BOOL, inheritPipelineState, InheritPipelineState)
PROPERTY(BOOL, inheritBuffers, InheritBuffers)
PROPERTY(NSUInteger, maxKernelBufferBindCount, MaxKernelBufferBindCount)
PROPERTY(NSUInteger, maxKernelThreadgroupMemoryBindCount, MaxKernelThreadgroupMemoryBindCount)
PROPERTY(NSUInteger, maxVertexBufferBindCount, MaxVertexBufferBindCount)
PROPERTY(NSUInteger, maxFragmentBufferBindCount, MaxFragmentBufferBindCount)
@end

@implementation SprueIndirectComputeCommand
ACTION_WITH(id<MTLComputePipelineState>, setComputePipelineState)
ACTION(setBarrier)
ACTION(clearBarrier)
ACTION(reset)

- (void)setKernelBuffer:(id<MTLBuffer>)buffer offset:(NSUInteger)offset atIndex:(NSUInteger)index
{
    cpp(self)->setKernelBuffer(cpp(buffer), offset, index);
}

- (void)setThreadgroupMemoryLength:(NSUInteger)length atIndex:(NSUInteger)index
{
    cpp(self)->setThreadgroupMemoryLength(length, index);
}

- (void)concurrentDispatchThreadgroups:(MTLSize)groups threadsPerThreadgroup:(MTLSize)groupSize
{
    cpp(self)->concurrentDispatchThreadgroups(cpp(groups), cpp(groupSize));
}

- (void)concurrentDispatchThreads:(MTLSize)threads threadsPerThreadgroup:(MTLSize)groupSize
{
    cpp(self)->concurrentDispatchThreads(cpp(threads), cpp(groupSize));
}

@end

@implementation SprueIndirectCommandBuffer
GETTER(NSUInteger, size)
GETTER(MTLResourceID, gpuResourceID)

- (void)resetWithRange:(NSRange)range
{
    cpp(self)->reset(cpp(range));
}

- (id<MTLIndirectComputeCommand>)indirectComputeCommandAtIndex:(NSUInteger)index
{
    return objc(cpp(self)->indirectComputeCommand(index));
}

@end

@implementation MTLArgumentDescriptor
PROPERTY(MTLDataType, dataType, DataType)
PROPERTY(NSUInteger, index, Index)
PROPERTY(NSUInteger, arrayLength, ArrayLength)
PROPERTY(MTLBindingAccess, access, Access)
PROPERTY(MTLTextureType, textureType, TextureType)
PROPERTY(NSUInteger, constantBlockAlignment, ConstantBlockAlignment)

+ (MTLArgumentDescriptor *)argumentDescriptor
{
    return objc(MTL::ArgumentDescriptor::argumentDescriptor());
}

@end

@implementation SprueArgumentEncoder
BINDER_METHODS
GETTER(NSUInteger, encodedLength)
GETTER(NSUInteger, alignment)
SLOT_SETTERS(id<MTLComputePipelineState>, setComputePipelineState)
SLOT_SETTERS(id<MTLIndirectCommandBuffer>, setIndirectCommandBuffer)

- (void)setArgumentBuffer:(id<MTLBuffer>)buffer offset:(NSUInteger)offset
{
    cpp(self)->setArgumentBuffer(cpp(buffer), offset);
}

- (void)setArgumentBuffer:(id<MTLBuffer>)buffer
              startOffset:(NSUInteger)offset
             arrayElement:(NSUInteger)element
{
    cpp(self)->setArgumentBuffer(cpp(buffer), offset, element);
}

- (void *)constantDataAtIndex:(NSUInteger)index
{
    return cpp(self)->constantData(index);
}

- (id<MTLArgumentEncoder>)newArgumentEncoderForBufferAtIndex:(NSUInteger)index
{
    return objc(cpp(self)->newArgumentEncoder(index));
}

@end
