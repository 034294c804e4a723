/* Arrays that grow. All zero is an empty one, and free(list.items) frees it. */
#ifndef SPRUE_CORE_LIST_H
#define SPRUE_CORE_LIST_H

#include <stdbool.h>
#include <stddef.h>

#define LIST_OF(type)                                                                              \
    struct {                                                                                       \
        __typeof__(type) *items;                                                                   \
        size_t count, capacity;                                                                    \
    }

/* Makes room for one more item. False if there is no memory. */
#define LIST_RESERVE(list)                                                                         \
    ((list)->count < (list)->capacity ||                                                           \
     list_grow(&(list)->items, &(list)->capacity, sizeof(__typeof__(*(list)->items))))

/* Appends an item. False if there is no memory. */
#define LIST_PUSH(list, ...)                                                                       \
    (LIST_RESERVE(list) && ((list)->items[(list)->count] = (__VA_ARGS__), (list)->count += 1, true))

/* `items` is the address of the list's pointer. */
bool list_grow(void *items, size_t *capacity, size_t item_size);

#endif
