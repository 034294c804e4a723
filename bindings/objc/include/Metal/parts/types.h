#import <Foundation/Foundation.h>

/* Programs count on these coming along. */
#include <assert.h>
#include <math.h>

#define MTL_(name) MTL##name
#define MTL_ENUM(type, name)                                                                       \
    typedef enum MTL##name : type MTL##name;                                                       \
    enum MTL##name : type
#define MTL_OPTIONS(type, name)                                                                    \
    typedef type MTL##name;                                                                        \
    enum : type
#include <Metal/enums.inc>
#undef MTL_
#undef MTL_ENUM
#undef MTL_OPTIONS

typedef uint64_t MTLTimestamp;
typedef uint64_t MTLGPUAddress;

typedef struct MTLSize {
    NSUInteger width, height, depth;
} MTLSize;

typedef struct MTLOrigin {
    NSUInteger x, y, z;
} MTLOrigin;

typedef struct MTLRegion {
    MTLOrigin origin;
    MTLSize size;
} MTLRegion;

typedef struct MTLSizeAndAlign {
    NSUInteger size, align;
} MTLSizeAndAlign;

typedef struct MTLResourceID {
    uint64_t _impl;
} MTLResourceID;

typedef struct MTLDispatchThreadgroupsIndirectArguments {
    uint32_t threadgroupsPerGrid[3];
} MTLDispatchThreadgroupsIndirectArguments;

typedef struct MTLIndirectCommandBufferExecutionRange {
    uint32_t location, length;
} MTLIndirectCommandBufferExecutionRange;

typedef struct MTLTextureSwizzleChannels {
    MTLTextureSwizzle red, green, blue, alpha;
} MTLTextureSwizzleChannels;

NS_INLINE MTLSize MTLSizeMake(NSUInteger width, NSUInteger height, NSUInteger depth)
{
    return (MTLSize){width, height, depth};
}

NS_INLINE MTLOrigin MTLOriginMake(NSUInteger x, NSUInteger y, NSUInteger z)
{
    return (MTLOrigin){x, y, z};
}

NS_INLINE MTLRegion MTLRegionMake3D(NSUInteger x, NSUInteger y, NSUInteger z, NSUInteger width,
                                    NSUInteger height, NSUInteger depth)
{
    return (MTLRegion){{x, y, z}, {width, height, depth}};
}

NS_INLINE MTLRegion MTLRegionMake2D(NSUInteger x, NSUInteger y, NSUInteger width, NSUInteger height)
{
    return MTLRegionMake3D(x, y, 0, width, height, 1);
}

NS_INLINE MTLRegion MTLRegionMake1D(NSUInteger x, NSUInteger width)
{
    return MTLRegionMake2D(x, 0, width, 1);
}

NS_INLINE MTLIndirectCommandBufferExecutionRange
MTLIndirectCommandBufferExecutionRangeMake(uint32_t location, uint32_t length)
{
    return (MTLIndirectCommandBufferExecutionRange){location, length};
}

NS_INLINE MTLTextureSwizzleChannels MTLTextureSwizzleChannelsMake(MTLTextureSwizzle red,
                                                                  MTLTextureSwizzle green,
                                                                  MTLTextureSwizzle blue,
                                                                  MTLTextureSwizzle alpha)
{
    return (MTLTextureSwizzleChannels){red, green, blue, alpha};
}

#define MTLTextureSwizzleChannelsDefault                                                           \
    MTLTextureSwizzleChannelsMake(MTLTextureSwizzleRed, MTLTextureSwizzleGreen,                    \
                                  MTLTextureSwizzleBlue, MTLTextureSwizzleAlpha)

FOUNDATION_EXPORT NSString *const MTLLibraryErrorDomain;
FOUNDATION_EXPORT NSString *const MTLCommandBufferErrorDomain;
FOUNDATION_EXPORT NSString *const MTLCaptureErrorDomain;

@protocol MTLArgumentEncoder
, MTLCommandBuffer, MTLCommandQueue, MTLDevice, MTLEvent, MTLFence, MTLHeap, MTLTexture;
@class MTLTextureDescriptor;

/* The next three are sprue's own, and hold what many of Metal's types share. */

@interface SprueObject : NSObject
@end

@interface SprueDescriptor : SprueObject <NSCopying>
@end

@protocol SprueDeviceChild <NSObject>
@property(readonly) id<MTLDevice> device;
@property(copy) NSString *label;
@end
