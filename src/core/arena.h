/* Many allocations that are freed together. */
#ifndef SPRUE_CORE_ARENA_H
#define SPRUE_CORE_ARENA_H

#include <stddef.h>

/* All zero is an empty arena. */
typedef struct arena {
    struct arena_block *last;
    size_t used;
} arena;

/* Zeroed memory for `count` items, aligned for any type. NULL if there is none. */
void *arena_allocate(arena *memory, size_t count, size_t size);

/* NULL if there is no memory. */
char *arena_copy_string(arena *memory, const char *text);

/* Leaves the arena empty and usable. */
void arena_free(arena *memory);

#endif
