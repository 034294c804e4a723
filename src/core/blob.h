/* A run of bytes from malloc, freed by whoever holds it. */
#ifndef SPRUE_CORE_BLOB_H
#define SPRUE_CORE_BLOB_H

#include <stddef.h>

typedef struct blob {
    void *data;
    size_t size;
} blob;

#endif
