#include "core/arena.h"

#include "core/basics.h"

#include <stdalign.h>
#include <stdlib.h>
#include <string.h>

enum { FIRST_BLOCK_SIZE = 1 << 10, LARGEST_BLOCK_SIZE = 1 << 20 };

typedef struct arena_block {
    struct arena_block *previous;
    size_t capacity;
    alignas(max_align_t) unsigned char bytes[];
} arena_block;

void *arena_allocate(arena *memory, size_t count, size_t size)
{
    size_t length;
    if (__builtin_mul_overflow(count, size, &length) || length > SIZE_MAX / 2)
        return NULL;
    length = round_up(length, alignof(max_align_t));

    arena_block *last = memory->last;
    if (!last || length > last->capacity - memory->used) {
        size_t capacity = last ? MIN(last->capacity, LARGEST_BLOCK_SIZE / 2) * 2 : FIRST_BLOCK_SIZE;
        capacity = MAX(capacity, length);
        arena_block *block = calloc(1, sizeof *block + capacity);
        if (!block)
            return NULL;
        block->previous = last;
        block->capacity = capacity;
        *memory = (arena){block, 0};
    }
    void *start = memory->last->bytes + memory->used;
    memory->used += length;
    return start;
}

char *arena_copy_string(arena *memory, const char *text)
{
    size_t size = strlen(text) + 1;
    char *copy = arena_allocate(memory, size, 1);
    return copy ? memcpy(copy, text, size) : NULL;
}

void arena_free(arena *memory)
{
    while (memory->last) {
        arena_block *previous = memory->last->previous;
        free(memory->last);
        memory->last = previous;
    }
    memory->used = 0;
}
