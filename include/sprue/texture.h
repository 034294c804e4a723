/* Textures, their views, and copying to and from them.
 *
 * A texture is a resource: see resource.h for its storage mode and for the id that stands for it in
 * an argument buffer. A new texture outside any heap or buffer is filled with zero bytes. */
#ifndef SPRUE_TEXTURE_H
#define SPRUE_TEXTURE_H

#include <sprue/pixel_format.h>
#include <sprue/resource.h>

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The bits of MTLTextureUsage. */
enum {
    SPRUE_TEXTURE_USAGE_ANY = 0,
    SPRUE_TEXTURE_USAGE_READ = 0x1, /* reading and sampling */
    SPRUE_TEXTURE_USAGE_WRITE = 0x2,
    SPRUE_TEXTURE_USAGE_RENDER_TARGET = 0x4, /* accepted; nothing renders */
    SPRUE_TEXTURE_USAGE_FORMAT_VIEW = 0x10,  /* views whose format has other channels */
    SPRUE_TEXTURE_USAGE_ATOMIC = 0x20
};

/* Where a channel of a read comes from. The numbers are those of MTLTextureSwizzle plus one. */
typedef enum sprue_swizzle {
    SPRUE_SWIZZLE_IDENTITY = 0,
    SPRUE_SWIZZLE_ZERO = 1,
    SPRUE_SWIZZLE_ONE = 2,
    SPRUE_SWIZZLE_RED = 3,
    SPRUE_SWIZZLE_GREEN = 4,
    SPRUE_SWIZZLE_BLUE = 5,
    SPRUE_SWIZZLE_ALPHA = 6
} sprue_swizzle;

/* A size or a count of 0 means 1, apart from the width. */
typedef struct sprue_texture_desc {
    size_t struct_size;        /* sizeof(sprue_texture_desc) */
    const char *label;         /* for errors and profiles; may be NULL */
    sprue_texture_type type;   /* required: 0 is 1D */
    sprue_pixel_format format; /* required */
    sprue_size size;           /* texels in level 0 */
    uint32_t level_count;      /* at most sprue_texture_max_levels() */
    uint32_t array_length;     /* a cube array counts whole cubes */
    uint32_t usage;            /* SPRUE_TEXTURE_USAGE_ bits */
    sprue_swizzle swizzle[4];  /* kernels cannot write a swizzled texture */
    sprue_storage_mode storage;
    sprue_hazard_tracking hazard_tracking;
    sprue_heap *heap; /* as for a buffer */
    uint64_t heap_offset;
    /* Set to use a buffer's bytes as the texels of a 1D, 2D or buffer texture with one level. The
     * texture then takes its storage, tracking and heap from the buffer, and keeps it alive. */
    sprue_buffer *buffer;
    uint64_t buffer_offset; /* a multiple of the texel size */
    uint64_t bytes_per_row; /* a multiple of the texel size; 0: no gaps between rows */
} sprue_texture_desc;

sprue_status sprue_texture_create(sprue_device *device, const sprue_texture_desc *desc,
                                  sprue_texture **out, sprue_error **error);

/* What such a texture takes in a heap. */
sprue_status sprue_texture_measure(const sprue_device *device, const sprue_texture_desc *desc,
                                   uint64_t *bytes, sprue_error **error);

/* Such as "texture2d_array"; NULL if there is no such type. */
const char *sprue_texture_type_name(sprue_texture_type type);

/* The levels of a full chain, from `size` down to one texel. */
uint32_t sprue_texture_max_levels(sprue_size size);

/* Slices count the images of an array. Each cube has six: +X, -X, +Y, -Y, +Z, -Z. */
typedef struct sprue_texture_view_desc {
    size_t struct_size;        /* sizeof(sprue_texture_view_desc) */
    const char *label;         /* may be NULL */
    sprue_texture_type type;   /* required; 2D textures, cubes and their arrays are one family */
    sprue_pixel_format format; /* of the same texel size; 0: the parent's */
    sprue_range levels;        /* a count of 0: all from the start on */
    sprue_range slices;        /* likewise */
    sprue_swizzle swizzle[4];  /* applied after the parent's */
} sprue_texture_view_desc;

/* Creates a texture that shares texels with `parent`, and keeps it alive. */
sprue_status sprue_texture_create_view(sprue_texture *parent, const sprue_texture_view_desc *desc,
                                       sprue_texture **out, sprue_error **error);

/* What the texture is, with defaults filled in and no label. It lives as long as the texture. */
const sprue_texture_desc *sprue_texture_describe(const sprue_texture *texture);

/* The texture that a view was made from, not retained, or NULL. Stores the parent's level and slice
 * that are the view's first, where those pointers are not NULL. */
sprue_texture *sprue_texture_parent(const sprue_texture *texture, uint32_t *level, uint32_t *slice);

/* All zero if there is no such level. */
sprue_size sprue_texture_level_size(const sprue_texture *texture, uint32_t level);

/* The array length, times six for cubes. */
uint32_t sprue_texture_slice_count(const sprue_texture *texture);

/* A corner of a box of texels. */
typedef struct sprue_texture_place {
    uint64_t level;
    uint64_t slice;
    sprue_origin origin;
} sprue_texture_place;

/* How a box of texels lies in plain memory. 0 means that there are no gaps. */
typedef struct sprue_pitch {
    uint64_t bytes_per_row;
    uint64_t bytes_per_image; /* from one z to the next */
} sprue_pitch;

/* Both copy at once, without waiting for kernels that use the texture, and fail for private
 * storage. A managed texture needs a completed synchronise before its bytes are read. */
sprue_status sprue_texture_replace_region(sprue_texture *texture, sprue_texture_place at,
                                          sprue_size size, const void *bytes, sprue_pitch pitch,
                                          sprue_error **error);
sprue_status sprue_texture_get_bytes(sprue_texture *texture, sprue_texture_place at,
                                     sprue_size size, void *bytes, sprue_pitch pitch,
                                     sprue_error **error);

/* Commands of a blit encoder. A mistake fails the command buffer. */

/* Copies bytes, so the two formats need only have the same texel size. */
void sprue_blit_copy_texture(sprue_encoder *encoder, sprue_texture *from,
                             sprue_texture_place from_at, sprue_size size, sprue_texture *to,
                             sprue_texture_place to_at);

/* Copies whole levels of whole slices, which must be equally large in both textures. */
void sprue_blit_copy_texture_levels(sprue_encoder *encoder, sprue_texture *from,
                                    sprue_range from_levels, sprue_range from_slices,
                                    sprue_texture *to, uint64_t to_level, uint64_t to_slice);

/* Copies every level that has the same size in both textures, in every slice that both have. */
void sprue_blit_copy_whole_texture(sprue_encoder *encoder, sprue_texture *from, sprue_texture *to);

void sprue_blit_copy_buffer_to_texture(sprue_encoder *encoder, sprue_buffer *from, uint64_t offset,
                                       sprue_pitch pitch, sprue_size size, sprue_texture *to,
                                       sprue_texture_place to_at);
void sprue_blit_copy_texture_to_buffer(sprue_encoder *encoder, sprue_texture *from,
                                       sprue_texture_place from_at, sprue_size size,
                                       sprue_buffer *to, uint64_t offset, sprue_pitch pitch);

/* Fills each level from the one before it with a box filter. Not for integer or depth formats. */
void sprue_blit_generate_mipmaps(sprue_encoder *encoder, sprue_texture *texture);

#ifdef __cplusplus
}
#endif
#endif
