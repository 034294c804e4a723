#include "core/pixel_format.h"

#include "core/basics.h"

#include <string.h>

/* clang-format off */

/* Layouts: the texel's bytes, the number of channels, and {offset, width} of each. */
#define R(n)    (n) / 8, 1, {{0, n}}
#define RG(n)   (n) / 4, 2, {{0, n}, {n, n}}
#define RGBA(n) (n) / 2, 4, {{0, n}, {n, n}, {2 * (n), n}, {3 * (n), n}}
#define A8      1, 1, {[ALPHA_CHANNEL] = {0, 8}}
#define BGRA8   4, 4, {{16, 8}, {8, 8}, {0, 8}, {24, 8}}
#define B5G6R5  2, 3, {{11, 5}, {5, 6}, {0, 5}}
#define A1BGR5  2, 4, {{11, 5}, {6, 5}, {1, 5}, {0, 1}}
#define ABGR4   2, 4, {{12, 4}, {8, 4}, {4, 4}, {0, 4}}
#define BGR5A1  2, 4, {{10, 5}, {5, 5}, {0, 5}, {15, 1}}
#define RGB10A2 4, 4, {{0, 10}, {10, 10}, {20, 10}, {30, 2}}
#define BGR10A2 4, 4, {{20, 10}, {10, 10}, {0, 10}, {30, 2}}
#define RG11B10 4, 3, {{0, 11}, {11, 11}, {22, 10}}
#define RGB9    4, 3, {{0, 9}, {9, 9}, {18, 9}}
#define BGR10   4, 3, {{20, 10}, {10, 10}, {0, 10}}
#define BGRA10  8, 4, {{38, 10}, {22, 10}, {6, 10}, {54, 10}}

#define VALUE_OF(encoding)                                                                         \
    ((encoding) == TEXEL_UINT   ? SPRUE_SCALAR_UINT                                                \
     : (encoding) == TEXEL_SINT ? SPRUE_SCALAR_INT                                                 \
                                : SPRUE_SCALAR_FLOAT)
#define ENTRY(number, text, meaning, scalar, bytes, count, ...)                                    \
    {{.format = (number),                                                                          \
      .name = (text),                                                                              \
      .texel_size = (bytes),                                                                       \
      .channel_count = (count),                                                                    \
      .first_channel = (number) == SPRUE_FORMAT_A8UNORM ? ALPHA_CHANNEL : 0,                       \
      .value = VALUE_OF(meaning),                                                                  \
      .storage = (scalar),                                                                         \
      .is_srgb = (meaning) == TEXEL_SRGB || (meaning) == TEXEL_EXTENDED_SRGB,                      \
      .is_depth = (number) == SPRUE_FORMAT_DEPTH16UNORM || (number) == SPRUE_FORMAT_DEPTH32FLOAT}, \
     meaning, __VA_ARGS__}
#define FORMAT(constant, name, encoding, storage, layout)                                          \
    ENTRY(SPRUE_FORMAT_##constant, name, TEXEL_##encoding, SPRUE_SCALAR_##storage, layout)

static const pixel_format formats[] = {
    FORMAT(A8UNORM,         "a8unorm",         UNORM,           UCHAR,  A8),
    FORMAT(R8UNORM,         "r8unorm",         UNORM,           UCHAR,  R(8)),
    FORMAT(R8UNORM_SRGB,    "r8unorm_srgb",    SRGB,            UCHAR,  R(8)),
    FORMAT(R8SNORM,         "r8snorm",         SNORM,           CHAR,   R(8)),
    FORMAT(R8UINT,          "r8uint",          UINT,            UCHAR,  R(8)),
    FORMAT(R8SINT,          "r8sint",          SINT,            CHAR,   R(8)),
    FORMAT(R16UNORM,        "r16unorm",        UNORM,           USHORT, R(16)),
    FORMAT(R16SNORM,        "r16snorm",        SNORM,           SHORT,  R(16)),
    FORMAT(R16UINT,         "r16uint",         UINT,            USHORT, R(16)),
    FORMAT(R16SINT,         "r16sint",         SINT,            SHORT,  R(16)),
    FORMAT(R16FLOAT,        "r16float",        SMALL_FLOAT,     HALF,   R(16)),
    FORMAT(RG8UNORM,        "rg8unorm",        UNORM,           UCHAR,  RG(8)),
    FORMAT(RG8UNORM_SRGB,   "rg8unorm_srgb",   SRGB,            UCHAR,  RG(8)),
    FORMAT(RG8SNORM,        "rg8snorm",        SNORM,           CHAR,   RG(8)),
    FORMAT(RG8UINT,         "rg8uint",         UINT,            UCHAR,  RG(8)),
    FORMAT(RG8SINT,         "rg8sint",         SINT,            CHAR,   RG(8)),
    FORMAT(B5G6R5UNORM,     "b5g6r5unorm",     UNORM,           NONE,   B5G6R5),
    FORMAT(A1BGR5UNORM,     "a1bgr5unorm",     UNORM,           NONE,   A1BGR5),
    FORMAT(ABGR4UNORM,      "abgr4unorm",      UNORM,           NONE,   ABGR4),
    FORMAT(BGR5A1UNORM,     "bgr5a1unorm",     UNORM,           NONE,   BGR5A1),
    FORMAT(R32UINT,         "r32uint",         UINT,            UINT,   R(32)),
    FORMAT(R32SINT,         "r32sint",         SINT,            INT,    R(32)),
    FORMAT(R32FLOAT,        "r32float",        FLOAT,           FLOAT,  R(32)),
    FORMAT(RG16UNORM,       "rg16unorm",       UNORM,           USHORT, RG(16)),
    FORMAT(RG16SNORM,       "rg16snorm",       SNORM,           SHORT,  RG(16)),
    FORMAT(RG16UINT,        "rg16uint",        UINT,            USHORT, RG(16)),
    FORMAT(RG16SINT,        "rg16sint",        SINT,            SHORT,  RG(16)),
    FORMAT(RG16FLOAT,       "rg16float",       SMALL_FLOAT,     HALF,   RG(16)),
    FORMAT(RGBA8UNORM,      "rgba8unorm",      UNORM,           UCHAR,  RGBA(8)),
    FORMAT(RGBA8UNORM_SRGB, "rgba8unorm_srgb", SRGB,            UCHAR,  RGBA(8)),
    FORMAT(RGBA8SNORM,      "rgba8snorm",      SNORM,           CHAR,   RGBA(8)),
    FORMAT(RGBA8UINT,       "rgba8uint",       UINT,            UCHAR,  RGBA(8)),
    FORMAT(RGBA8SINT,       "rgba8sint",       SINT,            CHAR,   RGBA(8)),
    FORMAT(BGRA8UNORM,      "bgra8unorm",      UNORM,           UCHAR,  BGRA8),
    FORMAT(BGRA8UNORM_SRGB, "bgra8unorm_srgb", SRGB,            UCHAR,  BGRA8),
    FORMAT(RGB10A2UNORM,    "rgb10a2unorm",    UNORM,           NONE,   RGB10A2),
    FORMAT(RGB10A2UINT,     "rgb10a2uint",     UINT,            NONE,   RGB10A2),
    FORMAT(RG11B10FLOAT,    "rg11b10float",    SMALL_FLOAT,     NONE,   RG11B10),
    FORMAT(RGB9E5FLOAT,     "rgb9e5float",     SHARED_EXPONENT, NONE,   RGB9),
    FORMAT(BGR10A2UNORM,    "bgr10a2unorm",    UNORM,           NONE,   BGR10A2),
    FORMAT(RG32UINT,        "rg32uint",        UINT,            UINT,   RG(32)),
    FORMAT(RG32SINT,        "rg32sint",        SINT,            INT,    RG(32)),
    FORMAT(RG32FLOAT,       "rg32float",       FLOAT,           FLOAT,  RG(32)),
    FORMAT(RGBA16UNORM,     "rgba16unorm",     UNORM,           USHORT, RGBA(16)),
    FORMAT(RGBA16SNORM,     "rgba16snorm",     SNORM,           SHORT,  RGBA(16)),
    FORMAT(RGBA16UINT,      "rgba16uint",      UINT,            USHORT, RGBA(16)),
    FORMAT(RGBA16SINT,      "rgba16sint",      SINT,            SHORT,  RGBA(16)),
    FORMAT(RGBA16FLOAT,     "rgba16float",     SMALL_FLOAT,     HALF,   RGBA(16)),
    FORMAT(RGBA32UINT,      "rgba32uint",      UINT,            UINT,   RGBA(32)),
    FORMAT(RGBA32SINT,      "rgba32sint",      SINT,            INT,    RGBA(32)),
    FORMAT(RGBA32FLOAT,     "rgba32float",     FLOAT,           FLOAT,  RGBA(32)),
    FORMAT(DEPTH16UNORM,    "depth16unorm",    UNORM,           USHORT, R(16)),
    FORMAT(DEPTH32FLOAT,    "depth32float",    FLOAT,           FLOAT,  R(32)),
    FORMAT(STENCIL8,        "stencil8",        UINT,            UCHAR,  R(8)),
    FORMAT(BGRA10_XR,       "bgra10_xr",       EXTENDED,        NONE,   BGRA10),
    FORMAT(BGRA10_XR_SRGB,  "bgra10_xr_srgb",  EXTENDED_SRGB,   NONE,   BGRA10),
    FORMAT(BGR10_XR,        "bgr10_xr",        EXTENDED,        NONE,   BGR10),
    FORMAT(BGR10_XR_SRGB,   "bgr10_xr_srgb",   EXTENDED_SRGB,   NONE,   BGR10),
};

/* clang-format on */

const sprue_format_info *sprue_format_at(uint32_t index)
{
    return index < COUNT_OF(formats) ? &formats[index].info : NULL;
}

const sprue_format_info *sprue_format_describe(sprue_pixel_format format)
{
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (formats[i].info.format == format)
            return &formats[i].info;
    return NULL;
}

const sprue_format_info *sprue_format_named(const char *name)
{
    for (size_t i = 0; name && i < COUNT_OF(formats); i++)
        if (strcmp(formats[i].info.name, name) == 0)
            return &formats[i].info;
    return NULL;
}

static uint64_t channel_word(const pixel_format *format, sprue_swizzle source)
{
    if (source == SPRUE_SWIZZLE_ZERO || source == SPRUE_SWIZZLE_ONE)
        return (uint64_t)(source == SPRUE_SWIZZLE_ONE) << CHANNEL_OFFSET_AT;

    unsigned channel = source - SPRUE_SWIZZLE_RED;
    channel_field field = format->channels[channel];
    if (!field.width)
        return missing_channel_value(channel) << CHANNEL_OFFSET_AT;
    return field.width << CHANNEL_WIDTH_AT | field.offset << CHANNEL_OFFSET_AT |
           (channel == ALPHA_CHANNEL) << CHANNEL_IS_ALPHA_AT;
}

uint64_t pixel_format_word(const pixel_format *format, const sprue_swizzle swizzle[CHANNEL_COUNT])
{
    uint64_t word = __builtin_ctz(format->info.texel_size) << FORMAT_SIZE_LOG2_AT |
                    format->encoding << FORMAT_ENCODING_AT;
    for (unsigned c = 0; c < CHANNEL_COUNT; c++) {
        sprue_swizzle source = swizzle[c] ? swizzle[c] : SPRUE_SWIZZLE_RED + c;
        word |= channel_word(format, source) << (FORMAT_CHANNELS_AT + c * FORMAT_CHANNEL_BITS);
    }
    return word;
}
