/* Samplers: how a kernel filters and addresses a texture. */
#ifndef SPRUE_SAMPLER_H
#define SPRUE_SAMPLER_H

#include <sprue/object.h>

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The numbers of these enums are Metal's. */

typedef enum sprue_filter { SPRUE_FILTER_NEAREST = 0, SPRUE_FILTER_LINEAR = 1 } sprue_filter;

typedef enum sprue_mip_filter {
    SPRUE_MIP_FILTER_NONE = 0, /* always level 0 */
    SPRUE_MIP_FILTER_NEAREST = 1,
    SPRUE_MIP_FILTER_LINEAR = 2
} sprue_mip_filter;

typedef enum sprue_address_mode {
    SPRUE_ADDRESS_CLAMP_TO_EDGE = 0,
    SPRUE_ADDRESS_MIRROR_CLAMP_TO_EDGE = 1,
    SPRUE_ADDRESS_REPEAT = 2,
    SPRUE_ADDRESS_MIRRORED_REPEAT = 3,
    SPRUE_ADDRESS_CLAMP_TO_ZERO = 4,
    SPRUE_ADDRESS_CLAMP_TO_BORDER = 5
} sprue_address_mode;

typedef enum sprue_border_color {
    SPRUE_BORDER_TRANSPARENT_BLACK = 0,
    SPRUE_BORDER_OPAQUE_BLACK = 1,
    SPRUE_BORDER_OPAQUE_WHITE = 2
} sprue_border_color;

/* The kernel's value is on the left and the texel on the right. */
typedef enum sprue_compare {
    SPRUE_COMPARE_NEVER = 0,
    SPRUE_COMPARE_LESS = 1,
    SPRUE_COMPARE_EQUAL = 2,
    SPRUE_COMPARE_LESS_EQUAL = 3,
    SPRUE_COMPARE_GREATER = 4,
    SPRUE_COMPARE_NOT_EQUAL = 5,
    SPRUE_COMPARE_GREATER_EQUAL = 6,
    SPRUE_COMPARE_ALWAYS = 7
} sprue_compare;

/* All zero is Metal's default sampler. */
typedef struct sprue_sampler_desc {
    size_t struct_size; /* sizeof(sprue_sampler_desc) */
    const char *label;  /* may be NULL */
    sprue_filter min_filter;
    sprue_filter mag_filter;
    sprue_mip_filter mip_filter;
    sprue_address_mode address[3]; /* s, t and r */
    sprue_border_color border_color;
    sprue_compare compare;
    /* Coordinates count texels instead of running from 0 to 1. Needs equal filters, no mip filter
     * and address modes that clamp. */
    bool pixel_coordinates;
    bool has_lod_max; /* false: no upper limit */
    float lod_min;    /* limits on the level of detail, kept to 1/256 */
    float lod_max;
    uint32_t max_anisotropy; /* up to 16; accepted, but filtering is always isotropic */
} sprue_sampler_desc;

/* Creates a sampler, which never changes. sprue_resource_id() gives the 8 bytes that stand for it
 * in an argument buffer; they stay valid after the sampler is released. */
sprue_status sprue_sampler_create(sprue_device *device, const sprue_sampler_desc *desc,
                                  sprue_sampler **out, sprue_error **error);

#ifdef __cplusplus
}
#endif
#endif
