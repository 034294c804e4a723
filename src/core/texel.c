/* Texels to numbers and back, on the host. stdlib/texture/ does the same in kernels. */
#include "core/basics.h"
#include "core/pixel_format.h"

#include <math.h>
#include <string.h>

enum { TEXEL_WORDS = 4, SMALL_EXPONENT_BITS = 5, SMALL_EXPONENT_BIAS = 15, HALF_BITS = 16 };

static uint32_t low_bits(unsigned width)
{
    return (uint32_t)((UINT64_C(1) << width) - 1);
}

static int32_t sign_extend(uint32_t code, unsigned width)
{
    return (int32_t)(code << (32 - width)) >> (32 - width);
}

/* NaN gives 0. */
static double clamp(double value, double low, double high)
{
    return isnan(value) ? 0 : MIN(MAX(value, low), high);
}

/* Both curves are mirrored for the negative values of the extended formats. */
static double srgb_to_linear(double value)
{
    double size = fabs(value);
    return copysign(size <= 0.04045 ? size / 12.92 : pow((size + 0.055) / 1.055, 2.4), value);
}

static double linear_to_srgb(double value)
{
    double size = fabs(value);
    return copysign(size < 0.0031308 ? size * 12.92 : 1.055 * pow(size, 1 / 2.4) - 0.055, value);
}

/* A fixed-point channel's value is (code - zero) / steps, kept between low and high. */
typedef struct fixed_point {
    int32_t zero;
    float steps, low, high;
} fixed_point;

static fixed_point fixed_point_of(texel_encoding encoding, unsigned width, bool is_alpha)
{
    if (encoding == TEXEL_SNORM)
        return (fixed_point){0, (float)low_bits(width - 1), -1, 1};
    if (encoding == TEXEL_UNORM || encoding == TEXEL_SRGB)
        return (fixed_point){0, (float)low_bits(width), 0, 1};
    if (is_alpha)
        return (fixed_point){EXTENDED_ZERO, EXTENDED_STEPS, 0, 1};
    return (fixed_point){EXTENDED_ZERO, EXTENDED_STEPS, -(float)EXTENDED_ZERO / EXTENDED_STEPS,
                         (float)(low_bits(width) - EXTENDED_ZERO) / EXTENDED_STEPS};
}

static float decode_fixed(const pixel_format *format, unsigned channel, uint32_t code)
{
    unsigned width = format->channels[channel].width;
    fixed_point scale = fixed_point_of(format->encoding, width, channel == ALPHA_CHANNEL);
    int32_t number = format->encoding == TEXEL_SNORM ? sign_extend(code, width) : (int32_t)code;
    double value = (double)(number - scale.zero) / scale.steps;
    if (format->info.is_srgb && channel != ALPHA_CHANNEL)
        return (float)srgb_to_linear(value);
    return (float)clamp(value, scale.low, scale.high);
}

static uint32_t encode_fixed(const pixel_format *format, unsigned channel, float value)
{
    unsigned width = format->channels[channel].width;
    fixed_point scale = fixed_point_of(format->encoding, width, channel == ALPHA_CHANNEL);
    double number;
    if (format->info.is_srgb && channel != ALPHA_CHANNEL)
        number = floor(clamp(linear_to_srgb(value), scale.low, scale.high) * scale.steps + 0.5);
    else
        number = rintf((float)clamp(value, scale.low, scale.high) * scale.steps);
    return (uint32_t)((int32_t)number + scale.zero);
}

float pixel_format_color(const pixel_format *format, uint32_t code)
{
    return decode_fixed(format, 0, code);
}

static unsigned mantissa_bits(unsigned width)
{
    return width - SMALL_EXPONENT_BITS - (width == HALF_BITS);
}

static float decode_small_float(uint32_t code, unsigned width)
{
    int bits = (int)mantissa_bits(width);
    uint32_t mantissa = code & low_bits(bits);
    int exponent = (int)(code >> bits & low_bits(SMALL_EXPONENT_BITS));
    float size;
    if (exponent == (int)low_bits(SMALL_EXPONENT_BITS))
        size = mantissa ? NAN : INFINITY;
    else
        size = ldexpf((float)(mantissa | (exponent > 0) << bits),
                      MAX(exponent, 1) - SMALL_EXPONENT_BIAS - bits);
    return code >> (HALF_BITS - 1) ? -size : size;
}

/* A half overflows to infinity. The narrower floats stop at 0 and at their largest number. */
static uint32_t encode_small_float(float value, unsigned width)
{
    int bits = (int)mantissa_bits(width);
    uint32_t infinity = low_bits(SMALL_EXPONENT_BITS) << bits;
    if (isnan(value))
        return infinity | 1u << (bits - 1);
    bool is_half = width == HALF_BITS;
    if (signbit(value) && !is_half)
        return 0;

    uint32_t sign = signbit(value) ? 1u << (HALF_BITS - 1) : 0;
    if (isinf(value))
        return sign | infinity;
    float size = fabsf(value);
    int exponent = ilogbf(fmaxf(size, ldexpf(1, 1 - SMALL_EXPONENT_BIAS)));
    /* The mantissa's leading one, and any carry from rounding, add to the exponent. */
    uint32_t code = ((uint32_t)(exponent + SMALL_EXPONENT_BIAS - 1) << bits) +
                    (uint32_t)rintf(ldexpf(size, bits - exponent));
    return sign | MIN(code, is_half ? infinity : infinity - 1);
}

static uint32_t encode_shared_exponent(const pixel_format *format, const double *rgba)
{
    unsigned width = format->channels[0].width;
    int top_exponent = (int)low_bits(SMALL_EXPONENT_BITS) - SHARED_EXPONENT_BIAS;
    double color[3], largest = 0;
    for (int c = 0; c < 3; c++) {
        color[c] = clamp((float)rgba[c], 0, ldexp(low_bits(width), top_exponent));
        largest = MAX(largest, color[c]);
    }
    int exponent = -SHARED_EXPONENT_BIAS;
    while (round(ldexp(largest, -exponent)) > low_bits(width))
        exponent++;

    uint32_t word = (uint32_t)(exponent + SHARED_EXPONENT_BIAS) << SHARED_EXPONENT_AT;
    for (int c = 0; c < 3; c++)
        word |= (uint32_t)round(ldexp(color[c], -exponent)) << format->channels[c].offset;
    return word;
}

typedef union float_bits {
    float value;
    uint32_t code;
} float_bits;

static double decode_channel(const pixel_format *format, unsigned channel, const uint32_t *words)
{
    channel_field field = format->channels[channel];
    if (!field.width)
        return missing_channel_value(channel);
    uint32_t code = words[field.offset / 32] >> field.offset % 32 & low_bits(field.width);
    switch (format->encoding) {
    case TEXEL_UINT:
        return code;
    case TEXEL_SINT:
        return sign_extend(code, field.width);
    case TEXEL_FLOAT:
        return (float_bits){.code = code}.value;
    case TEXEL_SMALL_FLOAT:
        return decode_small_float(code, field.width);
    case TEXEL_SHARED_EXPONENT:
        return ldexp(code, (int)(words[0] >> SHARED_EXPONENT_AT) - SHARED_EXPONENT_BIAS);
    default:
        return decode_fixed(format, channel, code);
    }
}

static uint32_t encode_channel(const pixel_format *format, unsigned channel, double value)
{
    unsigned width = format->channels[channel].width;
    switch (format->encoding) {
    case TEXEL_UINT:
        return (uint32_t)clamp(value, 0, low_bits(width));
    case TEXEL_SINT:
        return (uint32_t)(int32_t)clamp(value, -1.0 - low_bits(width - 1), low_bits(width - 1));
    case TEXEL_FLOAT:
        return (float_bits){.value = (float)value}.code;
    case TEXEL_SMALL_FLOAT:
        return encode_small_float((float)value, width);
    default:
        return encode_fixed(format, channel, (float)value);
    }
}

static void encode_texel(const pixel_format *format, const double *rgba, uint32_t *words)
{
    if (format->encoding == TEXEL_SHARED_EXPONENT) {
        words[0] = encode_shared_exponent(format, rgba);
        return;
    }
    for (unsigned c = 0; c < CHANNEL_COUNT; c++) {
        channel_field field = format->channels[c];
        if (field.width)
            words[field.offset / 32] |= (encode_channel(format, c, rgba[c]) & low_bits(field.width))
                                        << field.offset % 32;
    }
}

void sprue_format_decode(const sprue_format_info *format, const void *texels, double *rgba,
                         uint64_t count)
{
    for (uint64_t i = 0; i < count; i++) {
        uint32_t words[TEXEL_WORDS] = {0};
        memcpy(words, (const char *)texels + i * format->texel_size, format->texel_size);
        for (unsigned c = 0; c < CHANNEL_COUNT; c++)
            *rgba++ = decode_channel(pixel_format_of(format), c, words);
    }
}

void sprue_format_encode(const sprue_format_info *format, const double *rgba, void *texels,
                         uint64_t count)
{
    for (uint64_t i = 0; i < count; i++) {
        uint32_t words[TEXEL_WORDS] = {0};
        encode_texel(pixel_format_of(format), rgba + i * CHANNEL_COUNT, words);
        memcpy((char *)texels + i * format->texel_size, words, format->texel_size);
    }
}
