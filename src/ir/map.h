/* Containers in a pass's scratch memory. All zero is an empty one. */
#ifndef SPRUE_IR_MAP_H
#define SPRUE_IR_MAP_H

#include "ir/context.h"

/* From one pointer, never NULL, to another. */
typedef struct ir_map {
    struct ir_map_entry *entries;
    size_t count, capacity;
} ir_map;

/* NULL if the key is absent. */
void *ir_map_get(const ir_map *map, const void *key);
void ir_map_put(ir_context *ir, ir_map *map, const void *key, void *value);

typedef struct ir_list {
    void **items;
    size_t count, capacity;
} ir_list;

void ir_list_add(ir_context *ir, ir_list *list, void *item);

#endif
