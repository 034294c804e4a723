/* A texture from a VALUE of the command line: a generator, a list of numbers or a file, followed by
 * any of :WxH[xD], :FORMAT, :mips[=N] and :show=LEVEL. */
#ifndef SPRUE_CLI_TEXTURE_SOURCE_H
#define SPRUE_CLI_TEXTURE_SOURCE_H

#include "cli/picture.h"
#include "cli/value.h"

typedef struct made_texture {
    sprue_texture *texture; /* the caller releases it, even after a failure */
    uint32_t shown_level;
    shape file_shape; /* that of a .npy file with the texture's channels; otherwise of rank 0 */
} made_texture;

/* Makes a texture of the type that `owner` has. `format` is used if `typed` names none, and may be
 * NULL to leave the choice to the kernel's type and the file's. */
bool texture_from_text(const value *owner, setting typed, const sprue_format_info *format,
                       made_texture *out);

/* How many axes the texels of such a texture have as an array, slices included. */
uint32_t texture_rank(sprue_texture_type type);

#endif
