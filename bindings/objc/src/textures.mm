#import "bridge.h"

@implementation MTLTextureDescriptor
PROPERTY(MTLTextureType, textureType, TextureType)
PROPERTY(MTLPixelFormat, pixelFormat, PixelFormat)
PROPERTY(NSUInteger, width, Width)
PROPERTY(NSUInteger, height, Height)
PROPERTY(NSUInteger, depth, Depth)
PROPERTY(NSUInteger, mipmapLevelCount, MipmapLevelCount)
PROPERTY(NSUInteger, sampleCount, SampleCount)
PROPERTY(NSUInteger, arrayLength, ArrayLength)
PROPERTY(MTLTextureUsage, usage, Usage)
PROPERTY(MTLTextureSwizzleChannels, swizzle, Swizzle)
PROPERTY(BOOL, allowGPUOptimizedContents, AllowGPUOptimizedContents)

+ (MTLTextureDescriptor *)texture2DDescriptorWithPixelFormat:(MTLPixelFormat)format
                                                       width:(NSUInteger)width
                                                      height:(NSUInteger)height
                                                   mipmapped:(BOOL)mipmapped
{
    return objc(MTL::TextureDescriptor::texture2DDescriptor(cpp(format), width, height, mipmapped));
}

+ (MTLTextureDescriptor *)textureCubeDescriptorWithPixelFormat:(MTLPixelFormat)format
                                                          size:(NSUInteger)size
                                                     mipmapped:(BOOL)mipmapped
{
    return objc(MTL::TextureDescriptor::textureCubeDescriptor(cpp(format), size, mipmapped));
}

+ (MTLTextureDescriptor *)textureBufferDescriptorWithPixelFormat:(MTLPixelFormat)format
                                                           width:(NSUInteger)width
                                                 resourceOptions:(MTLResourceOptions)options
                                                           usage:(MTLTextureUsage)usage
{
    return objc(
        MTL::TextureDescriptor::textureBufferDescriptor(cpp(format), width, options, usage));
}

@end

@implementation SprueTexture
GETTER(MTLTextureType, textureType)
GETTER(MTLPixelFormat, pixelFormat)
GETTER(NSUInteger, width)
GETTER(NSUInteger, height)
GETTER(NSUInteger, depth)
GETTER(NSUInteger, mipmapLevelCount)
GETTER(NSUInteger, sampleCount)
GETTER(NSUInteger, arrayLength)
GETTER(MTLTextureUsage, usage)
GETTER(MTLTextureSwizzleChannels, swizzle)
GETTER(BOOL, isFramebufferOnly)
GETTER(MTLResourceID, gpuResourceID)
GETTER(id<MTLBuffer>, buffer)
GETTER(NSUInteger, bufferOffset)
GETTER(NSUInteger, bufferBytesPerRow)
GETTER(id<MTLResource>, rootResource)
GETTER(id<MTLTexture>, parentTexture)
GETTER(NSUInteger, parentRelativeLevel)
GETTER(NSUInteger, parentRelativeSlice)

- (void)replaceRegion:(MTLRegion)region
          mipmapLevel:(NSUInteger)level
            withBytes:(const void *)bytes
          bytesPerRow:(NSUInteger)bytesPerRow
{
    cpp(self)->replaceRegion(cpp(region), level, bytes, bytesPerRow);
}

- (void)replaceRegion:(MTLRegion)region
          mipmapLevel:(NSUInteger)level
                slice:(NSUInteger)slice
            withBytes:(const void *)bytes
          bytesPerRow:(NSUInteger)bytesPerRow
        bytesPerImage:(NSUInteger)bytesPerImage
{
    cpp(self)->replaceRegion(cpp(region), level, slice, bytes, bytesPerRow, bytesPerImage);
}

- (void)getBytes:(void *)bytes
     bytesPerRow:(NSUInteger)bytesPerRow
      fromRegion:(MTLRegion)region
     mipmapLevel:(NSUInteger)level
{
    cpp(self)->getBytes(bytes, bytesPerRow, cpp(region), level);
}

- (void)getBytes:(void *)bytes
      bytesPerRow:(NSUInteger)bytesPerRow
    bytesPerImage:(NSUInteger)bytesPerImage
       fromRegion:(MTLRegion)region
      mipmapLevel:(NSUInteger)level
            slice:(NSUInteger)slice
{
    cpp(self)->getBytes(bytes, bytesPerRow, bytesPerImage, cpp(region), level, slice);
}

- (id<MTLTexture>)newTextureViewWithPixelFormat:(MTLPixelFormat)format
{
    return objc(cpp(self)->newTextureView(cpp(format)));
}

- (id<MTLTexture>)newTextureViewWithPixelFormat:(MTLPixelFormat)format
                                    textureType:(MTLTextureType)type
                                         levels:(NSRange)levels
                                         slices:(NSRange)slices
{
    return objc(cpp(self)->newTextureView(cpp(format), cpp(type), cpp(levels), cpp(slices)));
}

- (id<MTLTexture>)newTextureViewWithPixelFormat:(MTLPixelFormat)format
                                    textureType:(MTLTextureType)type
                                         levels:(NSRange)levels
                                         slices:(NSRange)slices
                                        swizzle:(MTLTextureSwizzleChannels)swizzle
{
    return objc(
        cpp(self)->newTextureView(cpp(format), cpp(type), cpp(levels), cpp(slices), cpp(swizzle)));
}

@end

@implementation MTLSamplerDescriptor
PROPERTY(NSString *, label, Label)
PROPERTY(MTLSamplerMinMagFilter, minFilter, MinFilter)
PROPERTY(MTLSamplerMinMagFilter, magFilter, MagFilter)
PROPERTY(MTLSamplerMipFilter, mipFilter, MipFilter)
PROPERTY(MTLSamplerAddressMode, sAddressMode, SAddressMode)
PROPERTY(MTLSamplerAddressMode, tAddressMode, TAddressMode)
PROPERTY(MTLSamplerAddressMode, rAddressMode, RAddressMode)
PROPERTY(MTLSamplerBorderColor, borderColor, BorderColor)
PROPERTY(MTLCompareFunction, compareFunction, CompareFunction)
PROPERTY(BOOL, normalizedCoordinates, NormalizedCoordinates)
PROPERTY(float, lodMinClamp, LodMinClamp)
PROPERTY(float, lodMaxClamp, LodMaxClamp)
PROPERTY(BOOL, lodAverage, LodAverage)
PROPERTY(NSUInteger, maxAnisotropy, MaxAnisotropy)
PROPERTY(BOOL, supportArgumentBuffers, SupportArgumentBuffers)
@end

@implementation SprueSamplerState
GETTER(MTLResourceID, gpuResourceID)
@end
