#import "bridge.h"

@implementation SprueStorageDescriptor
PROPERTY(MTLResourceOptions, resourceOptions, ResourceOptions)
PROPERTY(MTLCPUCacheMode, cpuCacheMode, CpuCacheMode)
PROPERTY(MTLStorageMode, storageMode, StorageMode)
PROPERTY(MTLHazardTrackingMode, hazardTrackingMode, HazardTrackingMode)
@end

@implementation SprueAllocation
GETTER(NSUInteger, allocatedSize)
GETTER(MTLResourceOptions, resourceOptions)
GETTER(MTLCPUCacheMode, cpuCacheMode)
GETTER(MTLStorageMode, storageMode)
GETTER(MTLHazardTrackingMode, hazardTrackingMode)

- (MTLPurgeableState)setPurgeableState:(MTLPurgeableState)state
{
    return objc(cpp(self)->setPurgeableState(cpp(state)));
}

@end

@implementation SprueResource
GETTER(id<MTLHeap>, heap)
GETTER(NSUInteger, heapOffset)
ACTION(makeAliasable)
GETTER(BOOL, isAliasable)
@end

@implementation SprueBuffer
GETTER(NSUInteger, length)
GETTER(MTLGPUAddress, gpuAddress)
GETTER(void *, contents)
ACTION_WITH(NSRange, didModifyRange)
ACTION(removeAllDebugMarkers)

- (id<MTLTexture>)newTextureWithDescriptor:(MTLTextureDescriptor *)descriptor
                                    offset:(NSUInteger)offset
                               bytesPerRow:(NSUInteger)bytesPerRow
{
    return objc(cpp(self)->newTexture(cpp(descriptor), offset, bytesPerRow));
}

- (void)addDebugMarker:(NSString *)marker range:(NSRange)range
{
    cpp(self)->addDebugMarker(cpp(marker), cpp(range));
}

@end

@implementation MTLHeapDescriptor
PROPERTY(NSUInteger, size, Size)
PROPERTY(MTLHeapType, type, Type)
@end

@implementation SprueHeap
GETTER(MTLHeapType, type)
GETTER(NSUInteger, size)
GETTER(NSUInteger, usedSize)
GETTER(NSUInteger, currentAllocatedSize)

- (NSUInteger)maxAvailableSizeWithAlignment:(NSUInteger)alignment
{
    return cpp(self)->maxAvailableSize(alignment);
}

- (id<MTLBuffer>)newBufferWithLength:(NSUInteger)length options:(MTLResourceOptions)options
{
    return objc(cpp(self)->newBuffer(length, options));
}

- (id<MTLBuffer>)newBufferWithLength:(NSUInteger)length
                             options:(MTLResourceOptions)options
                              offset:(NSUInteger)offset
{
    return objc(cpp(self)->newBuffer(length, options, offset));
}

- (id<MTLTexture>)newTextureWithDescriptor:(MTLTextureDescriptor *)descriptor
{
    return objc(cpp(self)->newTexture(cpp(descriptor)));
}

- (id<MTLTexture>)newTextureWithDescriptor:(MTLTextureDescriptor *)descriptor
                                    offset:(NSUInteger)offset
{
    return objc(cpp(self)->newTexture(cpp(descriptor), offset));
}

@end

@implementation MTLResidencySetDescriptor
PROPERTY(NSString *, label, Label)
PROPERTY(NSUInteger, initialCapacity, InitialCapacity)
@end

@implementation SprueResidencySet
GETTER(NSUInteger, allocatedSize)
GETTER(NSUInteger, allocationCount)
GETTER(NSArray *, allAllocations)
LIST_ACTIONS(id<MTLAllocation>, addAllocation)
LIST_ACTIONS(id<MTLAllocation>, removeAllocation)
ACTION(removeAllAllocations)
ACTION(commit)
ACTION(requestResidency)
ACTION(endResidency)

- (BOOL)containsAllocation:(id<MTLAllocation>)allocation
{
    return cpp(self)->containsAllocation(cpp(allocation));
}

@end
