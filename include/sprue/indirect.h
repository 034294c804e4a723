/* Indirect command buffers: dispatches that are encoded once, by the host or by a kernel, and
 * executed any number of times. The commands of one execution are concurrent, apart from their
 * barriers. */
#ifndef SPRUE_INDIRECT_H
#define SPRUE_INDIRECT_H

#include <sprue/resource.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Bits, with the numbers of MTLIndirectCommandType. */
typedef enum sprue_indirect_type {
    SPRUE_INDIRECT_DISPATCH_GROUPS = 1 << 5,
    SPRUE_INDIRECT_DISPATCH_THREADS = 1 << 6
} sprue_indirect_type;

typedef struct sprue_indirect_commands_desc {
    size_t struct_size;
    const char *label;
    uint64_t count; /* required */
    uint32_t types; /* sprue_indirect_type bits; 0: both */
    /* What is inherited comes from the executing encoder, and must not be set on commands. */
    bool inherits_pipeline;
    bool inherits_buffers;
    uint32_t buffer_slots; /* commands may bind the slots below this */
    sprue_storage_mode storage;
    sprue_hazard_tracking hazard_tracking;
} sprue_indirect_commands_desc;

/* Every command starts out reset, and does nothing. */
sprue_status sprue_indirect_commands_create(sprue_device *device,
                                            const sprue_indirect_commands_desc *desc,
                                            sprue_indirect_commands **out, sprue_error **error);

uint64_t sprue_indirect_commands_count(const sprue_indirect_commands *commands);

/* These change the command at `index`, which keeps its pipeline and buffers alive until it is
 * reset. A mistake goes to the finding handler, and fails the command buffers that execute that
 * command. Each waits if the commands are running. */

/* The pipeline must have been made with `supports_indirect_commands`. */
void sprue_indirect_set_pipeline(sprue_indirect_commands *commands, uint64_t index,
                                 sprue_pipeline *pipeline);
void sprue_indirect_set_buffer(sprue_indirect_commands *commands, uint64_t index, uint32_t slot,
                               sprue_buffer *buffer, uint64_t offset);
void sprue_indirect_set_group_memory(sprue_indirect_commands *commands, uint64_t index,
                                     uint32_t slot, uint64_t length);

/* With a barrier, the command waits for those before it. */
void sprue_indirect_set_barrier(sprue_indirect_commands *commands, uint64_t index, bool barrier);

/* A command's last dispatch counts. */
void sprue_indirect_dispatch_groups(sprue_indirect_commands *commands, uint64_t index,
                                    sprue_size groups, sprue_size group_size);
void sprue_indirect_dispatch_threads(sprue_indirect_commands *commands, uint64_t index,
                                     sprue_size threads, sprue_size group_size);

void sprue_indirect_reset(sprue_indirect_commands *commands, sprue_range range);

#ifdef __cplusplus
}
#endif
#endif
