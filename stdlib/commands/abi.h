/* An indirect command buffer in device memory, as the host and kernels both write it. Both C and
 * MSL include this file. The resource id is the address of a header, which records follow. */
#ifndef SPRUE_COMMANDS_ABI_H
#define SPRUE_COMMANDS_ABI_H

#ifndef __METAL_VERSION__
#include <stdint.h>
#endif

typedef struct indirect_header {
    uint32_t count;        /* one more record follows, to absorb writes past the end */
    uint32_t record_size;  /* bytes, with the buffers' addresses */
    uint32_t buffer_slots; /* addresses after each record */
    uint32_t has_changes;  /* a kernel has set `is_changed` on some record */
    uint32_t has_overrun;  /* a kernel has used an index or a slot that is not there */
    uint32_t padding;
} indirect_header;

enum { INDIRECT_GROUP_SLOTS = 31, INDIRECT_BY_GROUPS = 1 << 5, INDIRECT_BY_THREADS = 1 << 6 };

/* All zero is a command that has been reset. */
typedef struct indirect_record {
    uint64_t pipeline;
    uint64_t extent[3];
    uint64_t group[3];
    uint32_t dispatch; /* INDIRECT_BY_GROUPS, INDIRECT_BY_THREADS or 0 */
    uint32_t has_barrier;
    uint32_t group_memory[INDIRECT_GROUP_SLOTS];
    uint32_t is_changed; /* by a kernel, since the runtime last looked */
} indirect_record;

#endif
