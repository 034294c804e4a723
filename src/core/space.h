/* Hands out stretches of a span of offsets, the lowest that fits first. */
#ifndef SPRUE_CORE_SPACE_H
#define SPRUE_CORE_SPACE_H

#include "core/list.h"

#include <sprue/object.h>

/* Set `size` and zero the rest; free `taken.items` at the end. */
typedef struct space {
    uint64_t size;
    LIST_OF(sprue_range) taken; /* in rising order */
} space;

/* False if nothing fits, or there is no memory. `size` is not 0. */
bool space_take(space *whole, uint64_t size, uint64_t *start);
void space_give_back(space *whole, uint64_t start);

/* The longest free stretch that starts at a multiple of `alignment`. */
uint64_t space_largest_gap(const space *whole, uint64_t alignment);

#endif
