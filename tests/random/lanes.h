/* SIMD-group functions, from their definitions. Values are extended to 64 bits. */
#ifndef RANDOM_LANES_H
#define RANDOM_LANES_H

#include "fibers.h"

typedef enum operation {
    ADD,
    SUBTRACT,
    MULTIPLY,
    AND,
    OR,
    XOR,
    LEAST,
    GREATEST,
    REPLACE
} operation;

/* Which of the active lanes a reduction takes in. */
typedef enum reach { ALL_LANES, OWN_QUAD, LANES_BELOW, LANES_UP_TO_OWN, FIRST_LANE } reach;

int64_t combine(operation how, int64_t a, int64_t b);
int64_t reduce(const place *at, operation how, reach lanes, int64_t value);
uint32_t ballot(const place *at, bool vote);

/* A lane keeps its own value if `source` is no lane. */
int64_t shuffle(const place *at, int64_t value, int source);

#endif
