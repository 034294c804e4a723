#pragma once

#include <Foundation/Foundation.hpp>

namespace MTL
{

#define MTL_(name) name
#define MTL_ENUM(type, name) enum name : type
#define MTL_OPTIONS(type, name)                                                                    \
    using name = type;                                                                             \
    enum : name
#include <Metal/enums.inc>
#undef MTL_
#undef MTL_ENUM
#undef MTL_OPTIONS

using Timestamp = std::uint64_t;
using GPUAddress = std::uint64_t;

struct Size {
    NS::UInteger width, height, depth;

    Size() = default;

    constexpr Size(NS::UInteger x, NS::UInteger y, NS::UInteger z) : width(x), height(y), depth(z)
    {
    }

    static constexpr Size Make(NS::UInteger x, NS::UInteger y, NS::UInteger z) { return {x, y, z}; }
};

struct Origin {
    NS::UInteger x, y, z;

    Origin() = default;

    constexpr Origin(NS::UInteger column, NS::UInteger row, NS::UInteger image)
        : x(column), y(row), z(image)
    {
    }

    static constexpr Origin Make(NS::UInteger x, NS::UInteger y, NS::UInteger z)
    {
        return {x, y, z};
    }
};

struct Region {
    Origin origin;
    Size size;

    Region() = default;

    Region(NS::UInteger x, NS::UInteger width) : Region(x, 0, width, 1) {}

    Region(NS::UInteger x, NS::UInteger y, NS::UInteger width, NS::UInteger height)
        : Region(x, y, 0, width, height, 1)
    {
    }

    Region(NS::UInteger x, NS::UInteger y, NS::UInteger z, NS::UInteger width, NS::UInteger height,
           NS::UInteger depth)
        : origin(x, y, z), size(width, height, depth)
    {
    }

    static Region Make1D(NS::UInteger x, NS::UInteger width) { return {x, width}; }

    static Region Make2D(NS::UInteger x, NS::UInteger y, NS::UInteger width, NS::UInteger height)
    {
        return {x, y, width, height};
    }

    static Region Make3D(NS::UInteger x, NS::UInteger y, NS::UInteger z, NS::UInteger width,
                         NS::UInteger height, NS::UInteger depth)
    {
        return {x, y, z, width, height, depth};
    }
};

struct SizeAndAlign {
    NS::UInteger size, align;
};

struct ResourceID {
    std::uint64_t _impl;
};

struct DispatchThreadgroupsIndirectArguments {
    std::uint32_t threadgroupsPerGrid[3];
};

struct IndirectCommandBufferExecutionRange {
    std::uint32_t location, length;
};

struct TextureSwizzleChannels {
    TextureSwizzle red = TextureSwizzleRed;
    TextureSwizzle green = TextureSwizzleGreen;
    TextureSwizzle blue = TextureSwizzleBlue;
    TextureSwizzle alpha = TextureSwizzleAlpha;

    TextureSwizzleChannels() = default;

    TextureSwizzleChannels(TextureSwizzle r, TextureSwizzle g, TextureSwizzle b, TextureSwizzle a)
        : red(r), green(g), blue(b), alpha(a)
    {
    }

    static TextureSwizzleChannels Default() { return {}; }

    static TextureSwizzleChannels Make(TextureSwizzle r, TextureSwizzle g, TextureSwizzle b,
                                       TextureSwizzle a)
    {
        return {r, g, b, a};
    }
};

inline NS::ErrorDomain const LibraryErrorDomain = MTLSTR("MTLLibraryErrorDomain");
inline NS::ErrorDomain const CommandBufferErrorDomain = MTLSTR("MTLCommandBufferErrorDomain");
inline NS::ErrorDomain const CaptureErrorDomain = MTLSTR("MTLCaptureErrorDomain");

} // namespace MTL
