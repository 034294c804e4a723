/* Pixel formats, and converting texels on the host. Everything here is callable from any thread. */
#ifndef SPRUE_PIXEL_FORMAT_H
#define SPRUE_PIXEL_FORMAT_H

#include <sprue/reflection.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The numbers are those of MTLPixelFormat. A name lists channels from the lowest bit up. */
typedef enum sprue_pixel_format {
    SPRUE_FORMAT_INVALID = 0,
    SPRUE_FORMAT_A8UNORM = 1,
    SPRUE_FORMAT_R8UNORM = 10,
    SPRUE_FORMAT_R8UNORM_SRGB = 11,
    SPRUE_FORMAT_R8SNORM = 12,
    SPRUE_FORMAT_R8UINT = 13,
    SPRUE_FORMAT_R8SINT = 14,
    SPRUE_FORMAT_R16UNORM = 20,
    SPRUE_FORMAT_R16SNORM = 22,
    SPRUE_FORMAT_R16UINT = 23,
    SPRUE_FORMAT_R16SINT = 24,
    SPRUE_FORMAT_R16FLOAT = 25,
    SPRUE_FORMAT_RG8UNORM = 30,
    SPRUE_FORMAT_RG8UNORM_SRGB = 31,
    SPRUE_FORMAT_RG8SNORM = 32,
    SPRUE_FORMAT_RG8UINT = 33,
    SPRUE_FORMAT_RG8SINT = 34,
    SPRUE_FORMAT_B5G6R5UNORM = 40,
    SPRUE_FORMAT_A1BGR5UNORM = 41,
    SPRUE_FORMAT_ABGR4UNORM = 42,
    SPRUE_FORMAT_BGR5A1UNORM = 43,
    SPRUE_FORMAT_R32UINT = 53,
    SPRUE_FORMAT_R32SINT = 54,
    SPRUE_FORMAT_R32FLOAT = 55,
    SPRUE_FORMAT_RG16UNORM = 60,
    SPRUE_FORMAT_RG16SNORM = 62,
    SPRUE_FORMAT_RG16UINT = 63,
    SPRUE_FORMAT_RG16SINT = 64,
    SPRUE_FORMAT_RG16FLOAT = 65,
    SPRUE_FORMAT_RGBA8UNORM = 70,
    SPRUE_FORMAT_RGBA8UNORM_SRGB = 71,
    SPRUE_FORMAT_RGBA8SNORM = 72,
    SPRUE_FORMAT_RGBA8UINT = 73,
    SPRUE_FORMAT_RGBA8SINT = 74,
    SPRUE_FORMAT_BGRA8UNORM = 80,
    SPRUE_FORMAT_BGRA8UNORM_SRGB = 81,
    SPRUE_FORMAT_RGB10A2UNORM = 90,
    SPRUE_FORMAT_RGB10A2UINT = 91,
    SPRUE_FORMAT_RG11B10FLOAT = 92,
    SPRUE_FORMAT_RGB9E5FLOAT = 93,
    SPRUE_FORMAT_BGR10A2UNORM = 94,
    SPRUE_FORMAT_RG32UINT = 103,
    SPRUE_FORMAT_RG32SINT = 104,
    SPRUE_FORMAT_RG32FLOAT = 105,
    SPRUE_FORMAT_RGBA16UNORM = 110,
    SPRUE_FORMAT_RGBA16SNORM = 112,
    SPRUE_FORMAT_RGBA16UINT = 113,
    SPRUE_FORMAT_RGBA16SINT = 114,
    SPRUE_FORMAT_RGBA16FLOAT = 115,
    SPRUE_FORMAT_RGBA32UINT = 123,
    SPRUE_FORMAT_RGBA32SINT = 124,
    SPRUE_FORMAT_RGBA32FLOAT = 125,
    SPRUE_FORMAT_DEPTH16UNORM = 250,
    SPRUE_FORMAT_DEPTH32FLOAT = 252,
    SPRUE_FORMAT_STENCIL8 = 253,
    SPRUE_FORMAT_BGRA10_XR = 552,
    SPRUE_FORMAT_BGRA10_XR_SRGB = 553,
    SPRUE_FORMAT_BGR10_XR = 554,
    SPRUE_FORMAT_BGR10_XR_SRGB = 555
} sprue_pixel_format;

/* Lives for ever and grows only at the end: never copy or embed one. */
typedef struct sprue_format_info {
    sprue_pixel_format format;
    const char *name;       /* Metal's, in lower case: "bgra8unorm_srgb" */
    uint32_t texel_size;    /* bytes */
    uint32_t channel_count; /* 1 to 4 */
    uint32_t first_channel; /* counting red, green, blue, alpha: 0, but 3 for a8unorm */
    sprue_scalar value;     /* what a read gives, at its widest: FLOAT, INT or UINT */
    sprue_scalar storage;   /* how each channel is stored; NONE if they are packed in bit-fields */
    bool is_srgb;
    bool is_depth;
} sprue_format_info;

/* Each gives NULL if there is no such format. Indices count from 0 without gaps. */
const sprue_format_info *sprue_format_describe(sprue_pixel_format format);
const sprue_format_info *sprue_format_named(const char *name);
const sprue_format_info *sprue_format_at(uint32_t index);

/* Reads `count` adjacent texels as a kernel would, giving red, green, blue and alpha for each. A
 * double holds every channel of every format exactly. */
void sprue_format_decode(const sprue_format_info *format, const void *texels, double *rgba,
                         uint64_t count);

/* Writes `count` adjacent texels as a kernel would, from four values for each. */
void sprue_format_encode(const sprue_format_info *format, const double *rgba, void *texels,
                         uint64_t count);

#ifdef __cplusplus
}
#endif
#endif
