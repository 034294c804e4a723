/* One dispatch as a back end sees it: validated, with every binding resolved. */
#ifndef SPRUE_CORE_LAUNCH_H
#define SPRUE_CORE_LAUNCH_H

#include <stdbool.h>
#include <stdint.h>

/* Kernels that can reach a larger allocation must not compute offsets in 32 bits. */
#define NEAR_MEMORY_LIMIT (UINT64_C(1) << 30)

typedef struct launch {
    /* One word for each slot of each argument, in the order of the kernel's reflection: a buffer's
     * address, a texture's or a sampler's resource id, or for a threadgroup argument a byte offset
     * into the group's memory, a multiple of 16 past the kernel's own variables. */
    const uint64_t *words;
    uint64_t grid[3];      /* threads on each axis, each from 1 to 2^32 - 1 */
    uint32_t group[3];     /* the group size that was asked for */
    uint32_t group_memory; /* bytes: the kernel's own variables and its arguments */
    bool has_far_memory;   /* the kernel may reach an allocation over NEAR_MEMORY_LIMIT */
    uint64_t timeout_ns;   /* 0: no limit */
} launch;

#endif
