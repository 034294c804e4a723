/* Runs a kernel that was compiled as plain C, one fiber to a thread. */
#ifndef RANDOM_FIBERS_H
#define RANDOM_FIBERS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { LANES = 32 };

/* A point in a thread's run: a site in the source, inside a chain of loop turns and calls. Sites
 * are numbered in source order. Lanes are converged exactly when their places are equal. */
typedef struct place {
    const struct place *outer;
    uint32_t site;
    uint32_t turn;
} place;

typedef struct thread_state {
    uint32_t thread_position_in_grid[3];
    uint32_t thread_position_in_threadgroup[3];
    uint32_t threadgroup_position_in_grid[3];
    uint32_t threads_per_grid[3];
    uint32_t threads_per_threadgroup[3];
    uint32_t threadgroups_per_grid[3];
    uint32_t index;
    uint32_t group;
    uint32_t barriers;      /* threadgroup barriers passed */
    uint32_t simd_barriers; /* SIMD-group barriers passed */
} thread_state;

/* The thread that is running. */
extern thread_state *self;

typedef void kernel_function(place *here);
extern kernel_function *const kernels[];

/* What the lanes that met at one place brought there. */
typedef struct meeting {
    uint32_t active;
    int64_t values[LANES];
} meeting;

/* Waits for the other lanes that get to `at`. The result is good until this thread next waits. */
const meeting *meet(const place *at, int64_t value);
void wait_for_group(const place *at);

/* Ends the process: the kernel has done something whose result is not defined. */
_Noreturn void refuse(const char *reason);

#endif
