/* Mach's page allocator, from which Metal programs get memory for no-copy buffers. */
#ifndef SPRUE_MACH_H
#define SPRUE_MACH_H

#include <mach/mach_time.h>

#include <stdint.h>
#include <unistd.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef unsigned int mach_port_t;
typedef mach_port_t vm_map_t;
typedef uintptr_t vm_address_t;
typedef uintptr_t vm_offset_t;
typedef uintptr_t vm_size_t;

#define VM_FLAGS_ANYWHERE 1
#define mach_task_self() ((mach_port_t)1)
#define vm_page_size ((vm_size_t)sysconf(_SC_PAGESIZE))
#define trunc_page(bytes) ((bytes) & ~(vm_page_size - 1))
#define round_page(bytes) trunc_page((bytes) + vm_page_size - 1)

/* Zeroed pages. `flags` must have VM_FLAGS_ANYWHERE. */
kern_return_t vm_allocate(vm_map_t task, vm_address_t *address, vm_size_t size, int flags);
kern_return_t vm_deallocate(vm_map_t task, vm_address_t address, vm_size_t size);

#ifdef __cplusplus
}
#endif
#endif
