/* Heaps: memory that buffers and textures are carved from, by naming it in their descriptors. */
#ifndef SPRUE_HEAP_H
#define SPRUE_HEAP_H

#include <sprue/resource.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The numbers are those of MTLHeapType. */
typedef enum sprue_heap_type {
    SPRUE_HEAP_AUTOMATIC = 0, /* the heap finds a free place, or fails as out of memory */
    SPRUE_HEAP_PLACEMENT = 1  /* the caller gives the offset; resources may overlap */
} sprue_heap_type;

/* Every resource in a heap starts at a multiple of this, and takes a multiple of it. */
enum { SPRUE_HEAP_ALIGNMENT = 256 };

typedef struct sprue_heap_desc {
    size_t struct_size;
    const char *label;
    uint64_t size; /* bytes; required */
    sprue_heap_type type;
    sprue_storage_mode storage;            /* shared or private */
    sprue_hazard_tracking hazard_tracking; /* the default is untracked */
} sprue_heap_desc;

sprue_status sprue_heap_create(sprue_device *device, const sprue_heap_desc *desc, sprue_heap **out,
                               sprue_error **error);

sprue_heap_type sprue_heap_get_type(const sprue_heap *heap);

/* In bytes. */
uint64_t sprue_heap_size(const sprue_heap *heap);
uint64_t sprue_heap_used_size(sprue_heap *heap);

/* The largest resource that would fit. `alignment` is 0 or a power of two. */
uint64_t sprue_heap_available_size(sprue_heap *heap, uint64_t alignment);

/* What a buffer of `length` bytes takes in a heap. */
uint64_t sprue_heap_buffer_size(const sprue_device *device, uint64_t length);

#ifdef __cplusplus
}
#endif
#endif
