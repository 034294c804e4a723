/* Usage: reference KERNEL BACKWARDS GRID_X GRID_Y GRID_Z GROUP_X GROUP_Y GROUP_Z (r:NAME |
 * w:NAME)...
 *
 * Within a SIMD-group the lanes at the earliest place go first. So by the time that a lane
 * operation is carried out, every lane that will get to it has done so. Where
 * nothing orders threads they run by rising index, or by falling index if BACKWARDS is 1. */
#include "fibers.h"
#include "memory.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <ucontext.h>

enum { MAX_THREADS = 1024, MAX_NESTING = 32, STACK_BYTES = 64 << 10 };

/* A place from the outside in, which orders places by time. */
typedef struct path {
    size_t length;
    uint64_t steps[MAX_NESTING];
} path;

typedef enum fiber_status { AT_MEETING, AT_BARRIER, ENDED } fiber_status;

typedef struct fiber {
    thread_state thread;
    ucontext_t context;
    fiber_status status;
    path at;
    int64_t value;
} fiber;

thread_state *self;
static fiber fibers[MAX_THREADS];
static char stacks[MAX_THREADS][STACK_BYTES];
static ucontext_t scheduler;
static meeting current_meeting;
static kernel_function *kernel;
static bool backwards;

void refuse(const char *reason)
{
    fprintf(stderr, "%s\n", reason);
    exit(1);
}

static uint32_t in_order(uint32_t turn, uint32_t count)
{
    return backwards ? count - 1 - turn : turn;
}

static void append_steps(path *to, const place *at)
{
    if (at->outer)
        append_steps(to, at->outer);
    if (to->length == MAX_NESTING)
        refuse("loops and calls nest too deeply");
    to->steps[to->length++] = (uint64_t)at->site << 32 | at->turn;
}

static int compare_paths(const path *a, const path *b)
{
    for (size_t i = 0; i < MIN(a->length, b->length); i++)
        if (a->steps[i] != b->steps[i])
            return a->steps[i] < b->steps[i] ? -1 : 1;
    return 0;
}

static void suspend(fiber_status status, const place *at, int64_t value)
{
    fiber *running = &fibers[self->index];
    running->status = status;
    running->value = value;
    running->at.length = 0;
    append_steps(&running->at, at);
    swapcontext(&running->context, &scheduler);
}

static void resume(fiber *waiting)
{
    self = &waiting->thread;
    swapcontext(&scheduler, &waiting->context);
}

const meeting *meet(const place *at, int64_t value)
{
    suspend(AT_MEETING, at, value);
    return &current_meeting;
}

void wait_for_group(const place *at)
{
    suspend(AT_BARRIER, at, 0);
    self->barriers++;
}

static void run_thread(void)
{
    kernel(NULL);
    fibers[self->index].status = ENDED;
}

/* Returns false once every lane has ended or waits at a barrier. */
static bool hold_next_meeting(fiber *lanes, uint32_t count)
{
    const path *earliest = NULL;
    for (uint32_t i = 0; i < count; i++)
        if (lanes[i].status == AT_MEETING &&
            (!earliest || compare_paths(&lanes[i].at, earliest) < 0))
            earliest = &lanes[i].at;
    if (!earliest)
        return false;

    current_meeting = (meeting){0};
    for (uint32_t i = 0; i < count; i++) {
        if (lanes[i].status == AT_MEETING && compare_paths(&lanes[i].at, earliest) == 0) {
            current_meeting.active |= 1u << i;
            current_meeting.values[i] = lanes[i].value;
        }
    }
    for (uint32_t i = 0; i < count; i++)
        if (current_meeting.active >> in_order(i, count) & 1)
            resume(&lanes[in_order(i, count)]);
    return true;
}

/* Takes every thread to its next barrier or its end. Returns whether any is still alive. */
static bool run_to_barrier(uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        if (fibers[in_order(i, count)].status == AT_BARRIER)
            resume(&fibers[in_order(i, count)]);
    for (uint32_t first = 0; first < count; first += LANES)
        while (hold_next_meeting(&fibers[first], MIN(LANES, count - first))) {
        }

    const path *barrier = NULL;
    for (uint32_t i = 0; i < count; i++) {
        if (fibers[i].status == ENDED)
            continue;
        if (barrier && compare_paths(barrier, &fibers[i].at) != 0)
            refuse("threads wait at different barriers");
        barrier = &fibers[i].at;
    }
    return barrier != NULL;
}

static void unflatten(uint32_t index, const uint32_t size[3], uint32_t position[3])
{
    for (int axis = 0; axis < 3; axis++) {
        position[axis] = index % size[axis];
        index /= size[axis];
    }
}

static void start_fiber(fiber *fresh, char *stack)
{
    fresh->status = AT_BARRIER;
    getcontext(&fresh->context);
    fresh->context.uc_stack = (stack_t){.ss_sp = stack, .ss_size = STACK_BYTES};
    fresh->context.uc_link = &scheduler;
    makecontext(&fresh->context, run_thread, 0);
}

static void run_group(thread_state thread, const uint32_t asked_size[3])
{
    uint32_t origin[3], count = 1;
    unflatten(thread.group, thread.threadgroups_per_grid, thread.threadgroup_position_in_grid);
    for (int axis = 0; axis < 3; axis++) {
        origin[axis] = thread.threadgroup_position_in_grid[axis] * asked_size[axis];
        thread.threads_per_threadgroup[axis] =
            MIN(asked_size[axis], thread.threads_per_grid[axis] - origin[axis]);
        count *= thread.threads_per_threadgroup[axis];
    }
    for (thread.index = 0; thread.index < count; thread.index++) {
        uint32_t *position = thread.thread_position_in_threadgroup;
        unflatten(thread.index, thread.threads_per_threadgroup, position);
        for (int axis = 0; axis < 3; axis++)
            thread.thread_position_in_grid[axis] = origin[axis] + position[axis];
        fibers[thread.index].thread = thread;
        start_fiber(&fibers[thread.index], stacks[thread.index]);
    }
    while (run_to_barrier(count)) {
    }
    drop_group_memory();
}

static uint32_t number(const char *text)
{
    return (uint32_t)strtoul(text, NULL, 10);
}

int main(int argc, char **argv)
{
    enum { KERNEL = 1, BACKWARDS = 2, GRID = 3, GROUP = 6, BUFFERS = 9 };
    if (argc < BUFFERS)
        refuse("too few arguments");
    kernel = kernels[number(argv[KERNEL])];
    backwards = number(argv[BACKWARDS]);
    for (int i = BUFFERS; i < argc; i++)
        load_buffer(argv[i] + strlen("w:"), argv[i][0] == 'w');

    thread_state thread = {0};
    uint32_t size[3], groups = 1;
    for (int axis = 0; axis < 3; axis++) {
        size[axis] = number(argv[GROUP + axis]);
        thread.threads_per_grid[axis] = number(argv[GRID + axis]);
        thread.threadgroups_per_grid[axis] = howmany(thread.threads_per_grid[axis], size[axis]);
        groups *= thread.threadgroups_per_grid[axis];
    }
    for (uint32_t turn = 0; turn < groups; turn++) {
        thread.group = in_order(turn, groups);
        run_group(thread, size);
    }
    save_buffers();
    return 0;
}
