/* Texels to numbers and back, on the host. stdlib/texture/ does the same in kernels.
 *
 * The work goes one channel of a run of texels at a time, so that the inner loops are plain. */
#include "core/basics.h"
#include "core/pixel_format.h"

#include <math.h>
#include <pthread.h>
#include <string.h>

enum { RUN_TEXELS = 256, SMALL_EXPONENT_BITS = 5, SMALL_EXPONENT_BIAS = 15, HALF_BITS = 16 };

typedef double color[CHANNEL_COUNT];

typedef union float_bits {
    float value;
    uint32_t code;
} float_bits;

/* For n from -126 to 127. */
static float power_of_two(int n)
{
    return (float_bits){.code = (uint32_t)(n + 127) << 23}.value;
}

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
    unsigned signed_width; /* 32 unless the code has a sign */
    int32_t zero;
    float steps, low, high;
    bool is_srgb;
} fixed_point;

static fixed_point fixed_point_of(const pixel_format *format, unsigned channel)
{
    unsigned width = format->channels[channel].width;
    bool is_srgb = format->info.is_srgb && channel != ALPHA_CHANNEL;
    if (format->encoding == TEXEL_SNORM)
        return (fixed_point){width, 0, (float)low_bits(width - 1), -1, 1};
    if (format->encoding == TEXEL_UNORM || format->encoding == TEXEL_SRGB)
        return (fixed_point){32, 0, (float)low_bits(width), 0, 1, is_srgb};
    if (channel == ALPHA_CHANNEL)
        return (fixed_point){32, EXTENDED_ZERO, EXTENDED_STEPS, 0, 1};
    float low = -(float)EXTENDED_ZERO / EXTENDED_STEPS;
    float high = (float)(low_bits(width) - EXTENDED_ZERO) / EXTENDED_STEPS;
    return (fixed_point){32, EXTENDED_ZERO, EXTENDED_STEPS, low, high, is_srgb};
}

static float decode_fixed(fixed_point scale, uint32_t code)
{
    int32_t number = sign_extend(code, scale.signed_width) - scale.zero;
    if (scale.is_srgb)
        return (float)srgb_to_linear((double)number / scale.steps);
    return MIN(MAX((float)number / scale.steps, scale.low), scale.high);
}

/* rintf() for values below 2^22 in size, without a call. */
static int32_t round_to_even(float value)
{
    return (int32_t)((value + 0x1.8p23f) - 0x1.8p23f);
}

static uint32_t encode_fixed(fixed_point scale, float value)
{
    if (scale.is_srgb)
        return (uint32_t)(clamp(linear_to_srgb(value), scale.low, scale.high) * scale.steps +
                          (scale.zero + 0.5));
    return (uint32_t)(round_to_even((float)clamp(value, scale.low, scale.high) * scale.steps) +
                      scale.zero);
}

static float srgb_colors[1 << 8], extended_srgb_colors[1 << 10];

static void tabulate_srgb_colors(void)
{
    fixed_point plain =
        fixed_point_of(pixel_format_of(sprue_format_describe(SPRUE_FORMAT_R8UNORM_SRGB)), 0);
    fixed_point extended =
        fixed_point_of(pixel_format_of(sprue_format_describe(SPRUE_FORMAT_BGR10_XR_SRGB)), 0);
    for (uint32_t code = 0; code < COUNT_OF(srgb_colors); code++)
        srgb_colors[code] = decode_fixed(plain, code);
    for (uint32_t code = 0; code < COUNT_OF(extended_srgb_colors); code++)
        extended_srgb_colors[code] = decode_fixed(extended, code);
}

const float *pixel_format_linear_colors(const pixel_format *format)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, tabulate_srgb_colors);
    return format->encoding == TEXEL_SRGB ? srgb_colors : extended_srgb_colors;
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
        size = (float)(mantissa | (exponent > 0) << bits) *
               power_of_two(MAX(exponent, 1) - SMALL_EXPONENT_BIAS - bits);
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
    float_bits size = {MIN(fabsf(value), 0x1p16f)};
    int exponent = MAX((int)(size.code >> 23) - 127, 1 - SMALL_EXPONENT_BIAS);
    /* The mantissa's leading one, and any carry from rounding, add to the exponent. */
    uint32_t code = ((uint32_t)(exponent + SMALL_EXPONENT_BIAS - 1) << bits) +
                    (uint32_t)round_to_even(size.value * power_of_two(bits - exponent));
    return sign | MIN(code, is_half ? infinity : infinity - 1);
}

static uint32_t encode_shared_exponent(const pixel_format *format, const double *rgba)
{
    unsigned width = format->channels[0].width;
    int top_exponent = (int)low_bits(SMALL_EXPONENT_BITS) - SHARED_EXPONENT_BIAS;
    double rgb[3], largest = 0;
    for (int c = 0; c < 3; c++) {
        rgb[c] = clamp((float)rgba[c], 0, ldexp(low_bits(width), top_exponent));
        largest = MAX(largest, rgb[c]);
    }
    int exponent = -SHARED_EXPONENT_BIAS;
    while (round(ldexp(largest, -exponent)) > low_bits(width))
        exponent++;

    uint32_t word = (uint32_t)(exponent + SHARED_EXPONENT_BIAS) << SHARED_EXPONENT_AT;
    for (int c = 0; c < 3; c++)
        word |= (uint32_t)round(ldexp(rgb[c], -exponent)) << format->channels[c].offset;
    return word;
}

static void load_codes(const pixel_format *format, channel_field field, const uint8_t *texels,
                       uint32_t *codes, size_t count)
{
    const uint8_t *at = texels + field.offset / 32 * sizeof(uint32_t);
    size_t size = format->info.texel_size;
    for (size_t i = 0; i < count; i++, at += size) {
        uint32_t word = size == 1 ? at[0] : at[0] | at[1] << 8;
        if (size >= sizeof word)
            memcpy(&word, at, sizeof word);
        codes[i] = word >> field.offset % 32 & low_bits(field.width);
    }
}

static void decode_channel(const pixel_format *format, unsigned c, const uint8_t *texels,
                           color *colors, size_t count)
{
    unsigned width = format->channels[c].width;
    uint32_t codes[RUN_TEXELS], exponents[RUN_TEXELS];
    load_codes(format, format->channels[c], texels, codes, count);
    if (!width) {
        for (size_t i = 0; i < count; i++)
            colors[i][c] = missing_channel_value(c);
    } else if (format->info.value != SPRUE_SCALAR_FLOAT) {
        for (size_t i = 0; i < count; i++)
            colors[i][c] =
                format->encoding == TEXEL_SINT ? (double)sign_extend(codes[i], width) : codes[i];
    } else if (format->encoding == TEXEL_FLOAT) {
        for (size_t i = 0; i < count; i++)
            colors[i][c] = (float_bits){.code = codes[i]}.value;
    } else if (format->encoding == TEXEL_SMALL_FLOAT) {
        for (size_t i = 0; i < count; i++)
            colors[i][c] = decode_small_float(codes[i], width);
    } else if (format->encoding == TEXEL_SHARED_EXPONENT) {
        load_codes(format, (channel_field){SHARED_EXPONENT_AT, SMALL_EXPONENT_BITS}, texels,
                   exponents, count);
        for (size_t i = 0; i < count; i++)
            colors[i][c] = (float)codes[i] * power_of_two((int)exponents[i] - SHARED_EXPONENT_BIAS);
    } else if (format->info.is_srgb && c != ALPHA_CHANNEL) {
        const float *linear = pixel_format_linear_colors(format);
        for (size_t i = 0; i < count; i++)
            colors[i][c] = linear[codes[i]];
    } else {
        fixed_point scale = fixed_point_of(format, c);
        for (size_t i = 0; i < count; i++)
            colors[i][c] = decode_fixed(scale, codes[i]);
    }
}

/* Adds to texels whose field is zero. */
static void store_codes(const pixel_format *format, channel_field field, uint8_t *texels,
                        const uint32_t *codes, size_t count)
{
    size_t size = format->info.texel_size;
    for (unsigned byte = field.offset / 8; byte * 8 < field.offset + field.width; byte++)
        for (size_t i = 0; i < count; i++)
            texels[i * size + byte] |=
                (codes[i] & low_bits(field.width)) << field.offset % 32 >> byte % 4 * 8;
}

static void encode_channel(const pixel_format *format, unsigned c, const color *colors,
                           uint8_t *texels, size_t count)
{
    unsigned width = format->channels[c].width;
    uint32_t codes[RUN_TEXELS];
    if (format->info.value != SPRUE_SCALAR_FLOAT) {
        bool is_signed = format->encoding == TEXEL_SINT;
        double high = low_bits(width - is_signed), low = is_signed ? -1 - high : 0;
        for (size_t i = 0; i < count; i++)
            codes[i] = (uint32_t)(int64_t)clamp(colors[i][c], low, high);
    } else if (format->encoding == TEXEL_FLOAT) {
        for (size_t i = 0; i < count; i++)
            codes[i] = (float_bits){(float)colors[i][c]}.code;
    } else if (format->encoding == TEXEL_SMALL_FLOAT) {
        for (size_t i = 0; i < count; i++)
            codes[i] = encode_small_float((float)colors[i][c], width);
    } else {
        fixed_point scale = fixed_point_of(format, c);
        for (size_t i = 0; i < count; i++)
            codes[i] = encode_fixed(scale, (float)colors[i][c]);
    }
    store_codes(format, format->channels[c], texels, codes, count);
}

static void encode_run(const pixel_format *format, const color *colors, uint8_t *texels,
                       size_t count)
{
    if (format->encoding == TEXEL_SHARED_EXPONENT) {
        for (size_t i = 0; i < count; i++) {
            uint32_t word = encode_shared_exponent(format, colors[i]);
            memcpy(texels + i * sizeof word, &word, sizeof word);
        }
        return;
    }
    memset(texels, 0, count * format->info.texel_size);
    for (unsigned c = 0; c < CHANNEL_COUNT; c++)
        if (format->channels[c].width)
            encode_channel(format, c, colors, texels, count);
}

void sprue_format_decode(const sprue_format_info *format, const void *texels, double *rgba,
                         uint64_t count)
{
    for (uint64_t i = 0; i < count; i += RUN_TEXELS)
        for (unsigned c = 0; c < CHANNEL_COUNT; c++)
            decode_channel(pixel_format_of(format), c,
                           (const uint8_t *)texels + i * format->texel_size, (color *)rgba + i,
                           MIN(RUN_TEXELS, count - i));
}

void sprue_format_encode(const sprue_format_info *format, const double *rgba, void *texels,
                         uint64_t count)
{
    for (uint64_t i = 0; i < count; i += RUN_TEXELS)
        encode_run(pixel_format_of(format), (const color *)rgba + i,
                   (uint8_t *)texels + i * format->texel_size, MIN(RUN_TEXELS, count - i));
}
