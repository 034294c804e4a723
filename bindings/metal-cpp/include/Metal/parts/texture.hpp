#pragma once

#include "resource.hpp"

namespace MTL
{
namespace Private
{

inline void describeSwizzle(TextureSwizzleChannels channels, sprue_swizzle out[4])
{
    const TextureSwizzle sources[] = {channels.red, channels.green, channels.blue, channels.alpha};
    for (int i = 0; i < 4; i++)
        out[i] = sources[i] == TextureSwizzleRed + i ? SPRUE_SWIZZLE_IDENTITY
                                                     : sprue_swizzle(sources[i] + 1);
}

} // namespace Private

// Textures are shared by default, as on Apple's own GPUs.
class TextureDescriptor : public NS::Copying<TextureDescriptor, Private::Options>
{
public:
    SPRUE_PROPERTY(TextureType, textureType, TextureType, TextureType2D)
    SPRUE_PROPERTY(PixelFormat, pixelFormat, PixelFormat, PixelFormatRGBA8Unorm)
    SPRUE_PROPERTY(NS::UInteger, width, Width, 1)
    SPRUE_PROPERTY(NS::UInteger, height, Height, 1)
    SPRUE_PROPERTY(NS::UInteger, depth, Depth, 1)
    SPRUE_PROPERTY(NS::UInteger, mipmapLevelCount, MipmapLevelCount, 1)
    SPRUE_PROPERTY(NS::UInteger, sampleCount, SampleCount, 1)
    SPRUE_PROPERTY(NS::UInteger, arrayLength, ArrayLength, 1)
    SPRUE_PROPERTY(TextureUsage, usage, Usage, TextureUsageShaderRead)
    SPRUE_PROPERTY(TextureSwizzleChannels, swizzle, Swizzle, {})
    SPRUE_PROPERTY(bool, allowGPUOptimizedContents, AllowGPUOptimizedContents, true)

    static TextureDescriptor *texture2DDescriptor(PixelFormat format, NS::UInteger width,
                                                  NS::UInteger height, bool mipmapped)
    {
        TextureDescriptor *made = alloc()->autorelease();
        made->pixelFormat_ = format;
        made->width_ = width;
        made->height_ = height;
        made->mipmapLevelCount_ = mipmapped ? sprue_texture_max_levels({width, height, 1}) : 1;
        return made;
    }

    static TextureDescriptor *textureCubeDescriptor(PixelFormat format, NS::UInteger size,
                                                    bool mipmapped)
    {
        TextureDescriptor *made = texture2DDescriptor(format, size, size, mipmapped);
        made->textureType_ = TextureTypeCube;
        return made;
    }

    static TextureDescriptor *textureBufferDescriptor(PixelFormat format, NS::UInteger width,
                                                      ResourceOptions options, TextureUsage usage)
    {
        TextureDescriptor *made = texture2DDescriptor(format, width, 1, false);
        made->textureType_ = TextureTypeTextureBuffer;
        made->usage_ = usage;
        made->setResourceOptions(options);
        return made;
    }

    // Not part of metal-cpp.
    sprue_texture_desc toC() const
    {
        auto description = describeStorage<sprue_texture_desc>();
        description.type =
            sampleCount_ > 1 ? SPRUE_TEXTURE_2D_MULTISAMPLE : sprue_texture_type(textureType_);
        description.format = sprue_pixel_format(pixelFormat_);
        description.size = {width_, height_, depth_};
        description.level_count = Private::narrow(mipmapLevelCount_);
        description.array_length = Private::narrow(arrayLength_);
        description.usage = Private::narrow(usage_);
        Private::describeSwizzle(swizzle_, description.swizzle);
        return description;
    }
};

class Texture : public Private::Wrapping<Texture, sprue_texture, Resource>
{
public:
    TextureType textureType() const { return TextureType(info().type); }

    PixelFormat pixelFormat() const { return PixelFormat(info().format); }

    NS::UInteger width() const { return info().size.width; }

    NS::UInteger height() const { return info().size.height; }

    NS::UInteger depth() const { return info().size.depth; }

    NS::UInteger mipmapLevelCount() const { return info().level_count; }

    NS::UInteger sampleCount() const { return 1; }

    NS::UInteger arrayLength() const { return info().array_length; }

    TextureUsage usage() const { return info().usage; }

    bool isFramebufferOnly() const { return false; }

    bool framebufferOnly() const { return isFramebufferOnly(); }

    ResourceID gpuResourceID() const { return {sprue_resource_id(handle())}; }

    TextureSwizzleChannels swizzle() const
    {
        auto source = [&](int channel) {
            sprue_swizzle chosen = info().swizzle[channel];
            return TextureSwizzle(chosen == SPRUE_SWIZZLE_IDENTITY ? TextureSwizzleRed + channel
                                                                   : chosen - 1);
        };
        return {source(0), source(1), source(2), source(3)};
    }

    Buffer *buffer() const { return Private::wrap<Buffer>(info().buffer); }

    NS::UInteger bufferOffset() const { return info().buffer_offset; }

    NS::UInteger bufferBytesPerRow() const { return info().bytes_per_row; }

    Texture *parentTexture() const
    {
        return Private::wrap<Texture>(sprue_texture_parent(handle(), nullptr, nullptr));
    }

    Resource *rootResource() const
    {
        return parentTexture() ? static_cast<Resource *>(parentTexture()) : buffer();
    }

    NS::UInteger parentRelativeLevel() const
    {
        std::uint32_t level = 0;
        sprue_texture_parent(handle(), &level, nullptr);
        return level;
    }

    NS::UInteger parentRelativeSlice() const
    {
        std::uint32_t slice = 0;
        sprue_texture_parent(handle(), nullptr, &slice);
        return slice;
    }

    void replaceRegion(Region region, NS::UInteger level, const void *bytes,
                       NS::UInteger bytesPerRow)
    {
        replaceRegion(region, level, 0, bytes, bytesPerRow, 0);
    }

    void replaceRegion(Region region, NS::UInteger level, NS::UInteger slice, const void *bytes,
                       NS::UInteger bytesPerRow, NS::UInteger bytesPerImage)
    {
        sprue_texture_replace_region(handle(), {level, slice, Private::c(region.origin)},
                                     Private::c(region.size), bytes, {bytesPerRow, bytesPerImage},
                                     Private::ErrorOut());
    }

    void getBytes(void *bytes, NS::UInteger bytesPerRow, Region region, NS::UInteger level)
    {
        getBytes(bytes, bytesPerRow, 0, region, level, 0);
    }

    void getBytes(void *bytes, NS::UInteger bytesPerRow, NS::UInteger bytesPerImage, Region region,
                  NS::UInteger level, NS::UInteger slice)
    {
        sprue_texture_get_bytes(handle(), {level, slice, Private::c(region.origin)},
                                Private::c(region.size), bytes, {bytesPerRow, bytesPerImage},
                                Private::ErrorOut());
    }

    Texture *newTextureView(PixelFormat format)
    {
        return newTextureView(format, textureType(), {0, 0}, {0, 0});
    }

    Texture *newTextureView(PixelFormat format, TextureType type, NS::Range levels,
                            NS::Range slices, TextureSwizzleChannels channels = {})
    {
        auto description = Private::emptyDescription<sprue_texture_view_desc>();
        description.type = sprue_texture_type(type);
        description.format = sprue_pixel_format(format);
        description.levels = Private::c(levels);
        description.slices = Private::c(slices);
        Private::describeSwizzle(channels, description.swizzle);
        return Private::create<Texture>(sprue_texture_create_view, handle(), description);
    }

private:
    const sprue_texture_desc &info() const { return *sprue_texture_describe(handle()); }
};

namespace Private
{

// `complete` sets the fields that say where the texels live.
template <class Complete>
Texture *newTexture(sprue_device *device, const TextureDescriptor *descriptor, Complete complete)
{
    if (!descriptor)
        return nullptr;
    sprue_texture_desc description = descriptor->toC();
    complete(description);
    return descriptor->stamp(create<Texture>(sprue_texture_create, device, description));
}

} // namespace Private

inline Texture *Buffer::newTexture(const TextureDescriptor *descriptor, NS::UInteger offset,
                                   NS::UInteger bytesPerRow)
{
    return Private::newTexture(sprue_device_of(handle()), descriptor, [&](auto &description) {
        description.buffer = handle();
        description.buffer_offset = offset;
        description.bytes_per_row = bytesPerRow;
    });
}

} // namespace MTL
