/* What all of the benchmark's programs use. Any failure ends the program. */
#ifndef BENCH_SUPPORT_H
#define BENCH_SUPPORT_H

#include "core/basics.h"

#include <err.h>
#include <stdio.h>
#include <stdlib.h>

static inline double now(void)
{
    return (double)clock_nanoseconds() * 1e-9;
}

static inline void *allocate(size_t size)
{
    void *memory = calloc(1, size);
    if (!memory)
        errx(1, "out of memory");
    return memory;
}

static inline void send_bytes(FILE *to, const void *bytes, size_t size)
{
    if (fwrite(bytes, size, 1, to) != 1 || fflush(to) != 0)
        err(1, "cannot write to a pipe");
}

/* A worker's first message. `seconds` is negative if its peer lacks what the kernel needs. */
typedef struct greeting {
    double seconds;        /* from source to first result, with the device already open */
    uint32_t kernel_count; /* in the source */
    char description[128]; /* the peer's version and device */
} greeting;

/* What the driver then asks for. A worker answers SEND_OUTPUT with the output's bytes, and the
 * others with the mean seconds that one of `count` dispatches took, as a double. */
typedef enum request_kind {
    SEND_OUTPUT,
    WAIT_FOR_EACH,
    COMMAND_BUFFER_EACH,
    ONE_COMMAND_BUFFER,
    REPLAY_INDIRECT
} request_kind;

typedef struct request {
    request_kind kind;
    uint32_t count;
} request;

#endif
