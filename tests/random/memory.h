/* The reference's memory. It refuses a kernel that races, strays or reads what nothing wrote. */
#ifndef RANDOM_MEMORY_H
#define RANDOM_MEMORY_H

#include <stdbool.h>
#include <stddef.h>

/* Reads NAME.bin into the next slot. */
void load_buffer(const char *name, bool writable);
/* Writes NAME.expected.bin for each writable buffer. */
void save_buffers(void);
void *buffer(int slot);

void *group_memory(int slot, size_t size);
void drop_group_memory(void);

typedef enum access_kind { READING, WRITING, ATOMIC, ACCESS_KINDS } access_kind;

/* Records an access by the running thread, and returns `address`. */
void *touch(const void *address, size_t size, access_kind kind);

#endif
