/* Small arithmetic that every folder uses. */
#ifndef SPRUE_CORE_BASICS_H
#define SPRUE_CORE_BASICS_H

#include <stddef.h>
#include <stdint.h>
#include <sys/param.h> /* MIN, MAX */
#include <time.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

enum { SIMD_WIDTH = 32, MAX_GROUP_THREADS = 1024 };

static inline uint64_t divide_up(uint64_t value, uint64_t divisor)
{
    return value / divisor + (value % divisor != 0);
}

static inline uint64_t round_up(uint64_t value, uint64_t multiple)
{
    return divide_up(value, multiple) * multiple;
}

static inline uint64_t clock_nanoseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000u + (uint64_t)now.tv_nsec;
}

#endif
