/* Texels as a plain array of numbers: what files and generators hold, and what is printed. */
#ifndef SPRUE_CLI_PICTURE_H
#define SPRUE_CLI_PICTURE_H

#include "cli/layout.h"

#include <sprue/texture.h>

/* An element is one texel: one to four scalars of one type, red first. In a format of reals, an
 * integer of 8 or 16 bits is a fraction of its largest value, with no sRGB conversion. */
typedef struct picture {
    sprue_size size; /* its depth counts slices too */
    elements texels;
} picture;

/* All zero. */
picture picture_allocate(arena *memory, sprue_size size, sprue_scalar scalar, uint32_t channels);

/* The size of a picture of all slices of one level. */
sprue_size picture_size_of(const sprue_texture *texture, uint32_t level);

/* Fills level 0. Channels that the picture lacks are those of opaque black. */
bool picture_to_texture(picture from, sprue_texture *texture);
bool picture_from_texture(picture to, sprue_texture *texture, uint32_t level);

/* The same for bytes that are already in the texture's format. */
bool bytes_to_texture(const void *from, sprue_texture *texture);
bool bytes_from_texture(void *to, sprue_texture *texture, uint32_t level);

/* Any PNG file gives red, green, blue and alpha, as uchars or, if it has 16 bits, as ushorts. */
bool picture_read_png(arena *memory, const char *path, picture *out);

/* Takes 1, 3 or 4 channels of uchars or ushorts. Slices go one below the other. */
bool picture_write_png(const char *path, picture from);

#endif
