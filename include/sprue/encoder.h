/* Encoders record commands into a command buffer, which has at most one open at a time. This header
 * has the calls of all encoders and of compute encoders; <sprue/blit.h> has those for copies. */
#ifndef SPRUE_ENCODER_H
#define SPRUE_ENCODER_H

#include <sprue/resource.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum sprue_encoder_type {
    SPRUE_ENCODER_COMPUTE = 0,    /* each dispatch sees the results of those before it */
    SPRUE_ENCODER_CONCURRENT = 1, /* a compute encoder whose dispatches only barriers order */
    SPRUE_ENCODER_BLIT = 2
} sprue_encoder_type;

typedef struct sprue_encoder_desc {
    size_t struct_size;
    const char *label;
    sprue_encoder_type type;
} sprue_encoder_desc;

sprue_status sprue_encoder_create(sprue_command_buffer *commands, const sprue_encoder_desc *desc,
                                  sprue_encoder **out, sprue_error **error);

/* Ends the recording. The caller still releases the encoder. */
void sprue_encoder_end(sprue_encoder *encoder);

sprue_encoder_type sprue_encoder_get_type(const sprue_encoder *encoder);

void sprue_encoder_update_fence(sprue_encoder *encoder, sprue_fence *fence);
void sprue_encoder_wait_for_fence(sprue_encoder *encoder, sprue_fence *fence);

void sprue_encoder_push_debug_group(sprue_encoder *encoder, const char *name);
void sprue_encoder_pop_debug_group(sprue_encoder *encoder);

/* The state of a compute encoder starts empty, and holds for every later dispatch. A NULL buffer,
 * texture or sampler empties its slot. */

void sprue_encoder_set_pipeline(sprue_encoder *encoder, sprue_pipeline *pipeline);
void sprue_encoder_set_buffer(sprue_encoder *encoder, uint32_t slot, sprue_buffer *buffer,
                              uint64_t offset);
void sprue_encoder_set_buffer_offset(sprue_encoder *encoder, uint32_t slot, uint64_t offset);

/* Binds a copy of a few bytes to a buffer slot. */
void sprue_encoder_set_bytes(sprue_encoder *encoder, uint32_t slot, const void *bytes,
                             uint64_t length);

void sprue_encoder_set_texture(sprue_encoder *encoder, uint32_t slot, sprue_texture *texture);
void sprue_encoder_set_sampler(sprue_encoder *encoder, uint32_t slot, sprue_sampler *sampler);

/* The length in bytes of a `threadgroup` argument. One that is no multiple of 16 is reported and
 * rounded up, and fails nothing. */
void sprue_encoder_set_group_memory(sprue_encoder *encoder, uint32_t slot, uint64_t length);

/* Declares what kernels reach through argument buffers or indirect commands. `usage` is made of
 * sprue_resource_usage bits. */
void sprue_encoder_use_resource(sprue_encoder *encoder, void *resource, uint32_t usage);
void sprue_encoder_use_heap(sprue_encoder *encoder, sprue_heap *heap);

/* A grid with an axis of 0 runs nothing. Groups at the edge of a grid of `threads` are smaller. */
void sprue_encoder_dispatch_threads(sprue_encoder *encoder, sprue_size threads,
                                    sprue_size group_size);
void sprue_encoder_dispatch_groups(sprue_encoder *encoder, sprue_size groups,
                                   sprue_size group_size);

/* The counts of groups are three uint32_t at `offset`, read just before the grid starts. */
void sprue_encoder_dispatch_indirect(sprue_encoder *encoder, sprue_buffer *buffer, uint64_t offset,
                                     sprue_size group_size);

/* Later dispatches see what earlier ones wrote: everywhere, or in the resources listed. */
void sprue_encoder_barrier(sprue_encoder *encoder);
void sprue_encoder_barrier_for(sprue_encoder *encoder, void *const *resources, uint64_t count);

/* Runs indirect commands, as they are when their turn comes. */
void sprue_encoder_execute(sprue_encoder *encoder, sprue_indirect_commands *commands,
                           sprue_range range);

/* The range is two uint32_t at `offset`, start then count, read just before the commands run. */
void sprue_encoder_execute_indirect(sprue_encoder *encoder, sprue_indirect_commands *commands,
                                    sprue_buffer *range, uint64_t offset);

#ifdef __cplusplus
}
#endif
#endif
