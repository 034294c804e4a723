/* The on-disk cache of compiler output, shared safely between processes.
 *
 * It only ever saves time: an entry that is missing, damaged or cannot be written is a miss. Keys
 * are private to one build of sprue and of LLVM. */
#ifndef SPRUE_IR_CACHE_H
#define SPRUE_IR_CACHE_H

#include "core/blob.h"

#include <stdbool.h>
#include <stdint.h>

/* All zero to begin with. */
typedef struct cache_key {
    uint64_t low, high;
} cache_key;

/* Safe to use from any thread. NULL is a cache that holds nothing. */
typedef struct cache cache;

/* Opens the folder that SPRUE_CACHE names, else the user's cache folder. NULL if it is off.
 * The folder is held to about SPRUE_CACHE_MB megabytes. */
cache *cache_open(void);
void cache_close(cache *store);

/* Makes `key` depend on these bytes, and on where they begin and end. */
void cache_key_add(cache_key *key, const void *bytes, size_t size);

/* A zero byte that `size` does not count follows the data. */
bool cache_load(cache *store, cache_key key, blob *out);
void cache_save(cache *store, cache_key key, const void *bytes, size_t size);

/* The same for compiler output that comes with a fixed number of bytes about it. */
bool cache_load_with_facts(cache *store, cache_key key, blob *out, void *facts, size_t size);
void cache_save_with_facts(cache *store, cache_key key, blob output, const void *facts,
                           size_t size);

#endif
