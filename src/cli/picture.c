#include "cli/picture.h"

#include "cli/message.h"
#include "core/basics.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { RGBA = 4, RUN_TEXELS = 256 };

picture picture_allocate(arena *memory, sprue_size size, sprue_scalar scalar, uint32_t channels)
{
    const layout *texel = layout_of_scalars(memory, scalar, channels);
    uint64_t count = size.width * size.height * size.depth;
    return (picture){size, {texel, checked(arena_allocate(memory, count, texel->size)), count}};
}

sprue_size picture_size_of(const sprue_texture *texture, uint32_t level)
{
    sprue_size size = sprue_texture_level_size(texture, level);
    size.depth *= sprue_texture_slice_count(texture);
    return size;
}

static const sprue_format_info *format_of(const sprue_texture *texture)
{
    return sprue_format_describe(sprue_texture_describe(texture)->format);
}

/* Copies each slice from `from` or to `to`, whichever is not NULL. */
static bool copy_level(sprue_texture *texture, uint32_t level, const char *from, char *to)
{
    sprue_size size = sprue_texture_level_size(texture, level);
    uint64_t slice_bytes = size.width * size.height * size.depth * format_of(texture)->texel_size;
    sprue_pitch no_gaps = {0};
    for (sprue_texture_place at = {level}; at.slice < sprue_texture_slice_count(texture);
         at.slice++) {
        uint64_t offset = at.slice * slice_bytes;
        sprue_error *error;
        if (from ? sprue_texture_replace_region(texture, at, size, from + offset, no_gaps, &error)
                 : sprue_texture_get_bytes(texture, at, size, to + offset, no_gaps, &error))
            return report(error);
    }
    return true;
}

bool bytes_to_texture(const void *from, sprue_texture *texture)
{
    return copy_level(texture, 0, from, NULL);
}

bool bytes_from_texture(void *to, sprue_texture *texture, uint32_t level)
{
    return copy_level(texture, level, NULL, to);
}

/* How a picture's scalars stand for a format's channels. */
typedef struct conversion {
    const sprue_format_info *format;
    encoding type;
    uint32_t first_channel, channel_count;
    double low, high; /* the range of an integer of 8 or 16 bits; otherwise both 0 */
    double one;       /* the scalar that stands for 1 */
    bool is_copy;
} conversion;

static const sprue_format_info *without_srgb(const sprue_format_info *format)
{
    char name[32];
    snprintf(name, sizeof name, "%.*s", (int)(strlen(format->name) - strlen("_srgb")),
             format->name);
    return format->is_srgb ? sprue_format_named(name) : format;
}

static conversion conversion_of(picture numbers, const sprue_texture *texture)
{
    const sprue_format_info *format = format_of(texture);
    sprue_scalar scalar = layout_scalar(numbers.texels.layout);
    uint32_t channel_count = numbers.texels.layout->scalar_count;
    bool has_same_channels = channel_count == format->channel_count;
    conversion how = {
        format, {scalar}, has_same_channels ? format->first_channel : 0, channel_count, .one = 1};
    how.is_copy =
        has_same_channels && scalar == format->storage && strncmp(format->name, "bgr", 3) != 0;
    if (scalar_is_real(scalar) || scalar == SPRUE_SCALAR_BOOL || scalar_size(scalar) > 2)
        return how;

    bool is_signed = scalar == SPRUE_SCALAR_CHAR || scalar == SPRUE_SCALAR_SHORT;
    how.high = (1 << (8 * scalar_size(scalar) - is_signed)) - 1;
    how.low = is_signed ? -how.high - 1 : 0;
    if (format->value == SPRUE_SCALAR_FLOAT) {
        how.format = without_srgb(format);
        how.one = how.high;
    }
    return how;
}

/* Pictures are large, and mostly of bytes or floats, so those skip the general way. */
static double load_scalar(encoding type, const unsigned char *at)
{
    if (type.scalar == SPRUE_SCALAR_UCHAR)
        return *at;
    if (type.scalar != SPRUE_SCALAR_FLOAT)
        return (double)number_load(type, at);
    float value;
    memcpy(&value, at, sizeof value);
    return value;
}

static void store_scalar(encoding type, unsigned char *at, double value)
{
    if (type.scalar == SPRUE_SCALAR_UCHAR)
        *at = (unsigned char)value;
    else if (type.scalar == SPRUE_SCALAR_FLOAT)
        *(float *)at = (float)value;
    else
        number_store(type, at, value);
}

static void encode_run(const conversion *how, const unsigned char *scalars, void *texels,
                       uint64_t count)
{
    double rgba[RUN_TEXELS][RGBA] = {{0}};
    uint32_t step = scalar_size(how->type.scalar);
    for (uint64_t i = 0; i < count; i++) {
        rgba[i][RGBA - 1] = 1;
        for (uint32_t c = 0; c < how->channel_count; c++, scalars += step)
            rgba[i][how->first_channel + c] = load_scalar(how->type, scalars) / how->one;
    }
    sprue_format_encode(how->format, rgba[0], texels, count);
}

static void decode_run(const conversion *how, unsigned char *scalars, const void *texels,
                       uint64_t count)
{
    double rgba[RUN_TEXELS][RGBA];
    uint32_t step = scalar_size(how->type.scalar);
    sprue_format_decode(how->format, texels, rgba[0], count);
    for (uint64_t i = 0; i < count; i++) {
        for (uint32_t c = 0; c < how->channel_count; c++, scalars += step) {
            double value = rgba[i][how->first_channel + c];
            if (how->high)
                value = rint(fmin(fmax(value * how->one, how->low), how->high));
            store_scalar(how->type, scalars, value);
        }
    }
}

bool picture_to_texture(picture from, sprue_texture *texture)
{
    conversion how = conversion_of(from, texture);
    elements numbers = from.texels;
    if (how.is_copy)
        return bytes_to_texture(numbers.bytes, texture);
    char *texels = checked(calloc(numbers.count, how.format->texel_size));
    for (uint64_t i = 0; i < numbers.count; i += RUN_TEXELS)
        encode_run(&how, numbers.bytes + i * numbers.layout->size,
                   texels + i * how.format->texel_size, MIN(RUN_TEXELS, numbers.count - i));
    bool succeeded = bytes_to_texture(texels, texture);
    free(texels);
    return succeeded;
}

bool picture_from_texture(picture to, sprue_texture *texture, uint32_t level)
{
    conversion how = conversion_of(to, texture);
    elements numbers = to.texels;
    if (how.is_copy)
        return bytes_from_texture(numbers.bytes, texture, level);
    char *texels = checked(calloc(numbers.count, how.format->texel_size));
    bool succeeded = bytes_from_texture(texels, texture, level);
    for (uint64_t i = 0; i < numbers.count; i += RUN_TEXELS)
        decode_run(&how, numbers.bytes + i * numbers.layout->size,
                   texels + i * how.format->texel_size, MIN(RUN_TEXELS, numbers.count - i));
    free(texels);
    return succeeded;
}
