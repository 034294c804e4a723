#include "ir/map.h"

#include <string.h>

typedef struct ir_map_entry {
    const void *key;
    void *value;
} ir_map_entry;

static ir_map_entry *find_entry(const ir_map *map, const void *key)
{
    size_t at = ((uintptr_t)key * UINT64_C(0x9e3779b97f4a7c15)) >> 32;
    for (;; at++) {
        ir_map_entry *entry = &map->entries[at & (map->capacity - 1)];
        if (entry->key == key || !entry->key)
            return entry;
    }
}

void *ir_map_get(const ir_map *map, const void *key)
{
    return map->count ? find_entry(map, key)->value : NULL;
}

static void grow(ir_context *ir, ir_map *map)
{
    ir_map old = *map;
    map->capacity = old.capacity ? old.capacity * 4 : 16;
    map->entries = IR_NEW(ir, ir_map_entry, map->capacity);
    for (size_t i = 0; i < old.capacity; i++)
        if (old.entries[i].key)
            *find_entry(map, old.entries[i].key) = old.entries[i];
}

void ir_map_put(ir_context *ir, ir_map *map, const void *key, void *value)
{
    if (2 * map->count >= map->capacity)
        grow(ir, map);
    ir_map_entry *entry = find_entry(map, key);
    map->count += !entry->key;
    *entry = (ir_map_entry){key, value};
}

void ir_list_add(ir_context *ir, ir_list *list, void *item)
{
    if (list->count == list->capacity) {
        list->capacity = list->capacity ? list->capacity * 2 : 8;
        void **items = IR_NEW(ir, void *, list->capacity);
        if (list->count)
            memcpy(items, list->items, list->count * sizeof *items);
        list->items = items;
    }
    list->items[list->count++] = item;
}
