/* The calls of a blit encoder, which run in order. Those for textures are in <sprue/texture.h>. */
#ifndef SPRUE_BLIT_H
#define SPRUE_BLIT_H

#include <sprue/encoder.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The two stretches must not overlap. */
void sprue_blit_copy_buffer(sprue_encoder *encoder, sprue_buffer *source, uint64_t source_offset,
                            sprue_buffer *target, uint64_t target_offset, uint64_t size);

void sprue_blit_fill_buffer(sprue_encoder *encoder, sprue_buffer *buffer, sprue_range range,
                            uint8_t value);

/* Brings the host's copy of a managed buffer or texture up to date. */
void sprue_blit_synchronize(sprue_encoder *encoder, void *resource);

void sprue_blit_reset_commands(sprue_encoder *encoder, sprue_indirect_commands *commands,
                               sprue_range range);

/* Both must have been made with the same descriptor, apart from their counts. */
void sprue_blit_copy_commands(sprue_encoder *encoder, sprue_indirect_commands *source,
                              sprue_range range, sprue_indirect_commands *target,
                              uint64_t target_index);

/* Does now the work that the first execution of these commands would do. */
void sprue_blit_optimize_commands(sprue_encoder *encoder, sprue_indirect_commands *commands,
                                  sprue_range range);

#ifdef __cplusplus
}
#endif
#endif
