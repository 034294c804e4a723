/* What buffers, textures and indirect command buffers share, and the sets that make them resident.
 * `resource` is one of those three. */
#ifndef SPRUE_RESOURCE_H
#define SPRUE_RESOURCE_H

#include <sprue/object.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The numbers of these enums are Metal's. */
typedef enum sprue_storage_mode {
    SPRUE_STORAGE_SHARED = 0,  /* one copy, for host and device */
    SPRUE_STORAGE_MANAGED = 1, /* a copy for each, which the program keeps in step */
    SPRUE_STORAGE_PRIVATE = 2  /* out of the host's reach */
} sprue_storage_mode;

typedef enum sprue_hazard_tracking {
    SPRUE_HAZARDS_DEFAULT = 0, /* tracked, but in a heap as the heap is */
    SPRUE_HAZARDS_UNTRACKED = 1,
    SPRUE_HAZARDS_TRACKED = 2
} sprue_hazard_tracking;

typedef enum sprue_purgeable_state {
    SPRUE_PURGEABLE_KEEP_CURRENT = 1,
    SPRUE_PURGEABLE_NON_VOLATILE = 2,
    SPRUE_PURGEABLE_VOLATILE = 3,
    SPRUE_PURGEABLE_EMPTY = 4
} sprue_purgeable_state;

/* Bits. */
typedef enum sprue_resource_usage { SPRUE_USE_READ = 1, SPRUE_USE_WRITE = 2 } sprue_resource_usage;

/* These four take a heap too. */
sprue_storage_mode sprue_resource_storage(const void *resource);
sprue_hazard_tracking sprue_resource_hazard_tracking(const void *resource); /* never the default */
uint64_t sprue_resource_allocated_size(const void *resource);
/* Returns the previous state. The contents are in fact never discarded. */
sprue_purgeable_state sprue_resource_set_purgeable(void *resource, sprue_purgeable_state state);

/* NULL and 0 for a resource outside any heap. */
sprue_heap *sprue_resource_heap(const void *resource);
uint64_t sprue_resource_heap_offset(const void *resource);

/* Lets an automatic heap give this resource's memory to later ones. */
void sprue_resource_make_aliasable(void *resource);
bool sprue_resource_is_aliasable(const void *resource);

/* The 8 bytes that stand for a buffer, texture, sampler, pipeline or indirect command buffer in an
 * argument buffer: Metal's gpuAddress for a buffer, and its gpuResourceID for the others. */
uint64_t sprue_resource_id(const void *object);

/* A residency set keeps resources and heaps alive, and declares them to the command buffers and
 * queues that it is given to. Additions and removals take effect when the set is committed. */
typedef struct sprue_residency_set_desc {
    size_t struct_size;
    const char *label;
} sprue_residency_set_desc;

sprue_status sprue_residency_set_create(sprue_device *device, const sprue_residency_set_desc *desc,
                                        sprue_residency_set **out, sprue_error **error);

/* `allocation` is a resource or a heap. Adding it twice is adding it once. */
sprue_status sprue_residency_set_add(sprue_residency_set *set, void *allocation,
                                     sprue_error **error);
void sprue_residency_set_remove(sprue_residency_set *set, void *allocation);
void sprue_residency_set_remove_all(sprue_residency_set *set);
void sprue_residency_set_commit(sprue_residency_set *set);

/* These three see changes that are not yet committed. */
bool sprue_residency_set_contains(sprue_residency_set *set, const void *allocation);
uint64_t sprue_residency_set_count(sprue_residency_set *set);
/* Stores up to `capacity` borrowed allocations, and returns how many it stored. */
uint64_t sprue_residency_set_list(sprue_residency_set *set, void **allocations, uint64_t capacity);

/* Bytes, as of the last commit. */
uint64_t sprue_residency_set_allocated_size(sprue_residency_set *set);

#ifdef __cplusplus
}
#endif
#endif
