#include "core/list.h"

#include <stdlib.h>
#include <string.h>

bool list_grow(void *items, size_t *capacity, size_t item_size)
{
    void *old;
    memcpy(&old, items, sizeof old);
    size_t larger = *capacity ? *capacity * 2 : 8;
    void *grown = reallocarray(old, larger, item_size);
    if (!grown)
        return false;
    memcpy(items, &grown, sizeof grown);
    *capacity = larger;
    return true;
}
