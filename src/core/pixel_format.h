/* Where the channels of each pixel format lie, and what their bits mean. */
#ifndef SPRUE_CORE_PIXEL_FORMAT_H
#define SPRUE_CORE_PIXEL_FORMAT_H

#include "../../stdlib/texture/abi.h"

#include <sprue/texture.h>

enum { CHANNEL_COUNT = 4, ALPHA_CHANNEL = 3 };

typedef struct channel_field {
    uint8_t offset; /* bits; a channel never crosses a multiple of 32 */
    uint8_t width;  /* 0: the format lacks this channel */
} channel_field;

typedef struct pixel_format {
    sprue_format_info info;
    texel_encoding encoding;
    channel_field channels[CHANNEL_COUNT]; /* red, green, blue, alpha */
} pixel_format;

static inline const pixel_format *pixel_format_of(const sprue_format_info *info)
{
    return (const pixel_format *)info;
}

/* What a channel that the format lacks reads as. */
static inline unsigned missing_channel_value(unsigned channel)
{
    return channel == ALPHA_CHANNEL;
}

/* The format word of texture_descriptor. */
uint64_t pixel_format_word(const pixel_format *format, const sprue_swizzle swizzle[CHANNEL_COUNT]);

/* The value of each code of the red, green or blue channel of an sRGB format. */
const float *pixel_format_linear_colors(const pixel_format *format);

#endif
