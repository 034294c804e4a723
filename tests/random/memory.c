#include "memory.h"
#include "fibers.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

enum { BUFFER_SLOTS = 8, GROUP_SLOTS = 2, AREAS = BUFFER_SLOTS + GROUP_SLOTS };
enum { NOBODY = 0, SEVERAL = UINT16_MAX };

/* Who last made one kind of access to a byte. Groups, SIMD-groups and threads count from 1. */
typedef struct visit {
    uint16_t group;
    uint16_t barriers;
    uint16_t simdgroup;
    uint16_t simd_barriers;
    uint16_t thread;
} visit;

typedef struct area {
    const char *name;
    char *bytes;
    size_t size;
    visit (*visits)[ACCESS_KINDS]; /* NULL if it is only read */
} area;

static area areas[AREAS];
static int buffer_count;

static area make_area(const char *name, size_t size, bool writable)
{
    area made = {.name = name, .bytes = calloc(size, 1), .size = size};
    if (writable)
        made.visits = calloc(size, sizeof *made.visits);
    if (!made.bytes || (writable && !made.visits))
        refuse("out of memory");
    return made;
}

static FILE *open_file(const char *name, const char *suffix, const char *mode)
{
    char path[FILENAME_MAX];
    snprintf(path, sizeof path, "%s%s", name, suffix);
    FILE *file = fopen(path, mode);
    if (!file)
        refuse("cannot open a buffer's file");
    return file;
}

void load_buffer(const char *name, bool writable)
{
    FILE *file = open_file(name, ".bin", "rb");
    struct stat status;
    if (buffer_count == BUFFER_SLOTS || fstat(fileno(file), &status) != 0)
        refuse("cannot load a buffer");
    area *loaded = &areas[buffer_count++];
    *loaded = make_area(name, (size_t)status.st_size, writable);
    if (fread(loaded->bytes, loaded->size, 1, file) != 1)
        refuse("cannot read a buffer's file");
    fclose(file);
}

void save_buffers(void)
{
    for (const area *saved = areas; saved < areas + buffer_count; saved++) {
        if (!saved->visits)
            continue;
        FILE *file = open_file(saved->name, ".expected.bin", "wb");
        if (fwrite(saved->bytes, saved->size, 1, file) != 1 || fclose(file) != 0)
            refuse("cannot write a buffer's file");
    }
}

void *buffer(int slot)
{
    return areas[slot].bytes;
}

void *group_memory(int slot, size_t size)
{
    area *memory = &areas[BUFFER_SLOTS + slot];
    if (!memory->bytes)
        *memory = make_area(NULL, size, true);
    return memory->bytes;
}

void drop_group_memory(void)
{
    for (area *memory = areas + BUFFER_SLOTS; memory < areas + AREAS; memory++) {
        free(memory->bytes);
        free(memory->visits);
        *memory = (area){0};
    }
}

/* What is left of `past` and `now` together. A level at which they are unordered reads SEVERAL. */
static visit merge(visit past, visit now)
{
    if (past.group == NOBODY)
        return now;
    if (past.group != now.group)
        now.group = SEVERAL;
    else if (past.barriers != now.barriers)
        return now;
    else if (past.simdgroup != now.simdgroup)
        now.simdgroup = SEVERAL;
    else if (past.simd_barriers == now.simd_barriers && past.thread != now.thread)
        now.thread = SEVERAL;
    return now;
}

static bool unordered(visit past, visit now)
{
    visit both = merge(past, now);
    return both.group == SEVERAL || both.simdgroup == SEVERAL || both.thread == SEVERAL;
}

static void visit_byte(const area *within, size_t offset, access_kind kind)
{
    visit now = {self->group + 1, self->barriers, self->index / LANES + 1, self->simd_barriers,
                 self->index + 1};
    visit *past = within->visits[offset];
    if (!within->name && kind != WRITING && past[WRITING].group == NOBODY)
        refuse("read of threadgroup memory that nothing wrote");
    for (access_kind other = 0; other < ACCESS_KINDS; other++)
        if ((other != kind || kind == WRITING) && unordered(past[other], now))
            refuse("data race");
    past[kind] = merge(past[kind], now);
}

void *touch(const void *address, size_t size, access_kind kind)
{
    for (const area *within = areas; within < areas + AREAS; within++) {
        size_t offset = (uintptr_t)address - (uintptr_t)within->bytes;
        if (offset >= within->size || size > within->size - offset)
            continue;
        for (size_t i = 0; within->visits && i < size; i++)
            visit_byte(within, offset + i, kind);
        return within->bytes + offset;
    }
    refuse("access out of bounds");
}
