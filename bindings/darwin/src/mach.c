#include <mach/mach.h>

#include "core/basics.h"

#include <sys/mman.h>

kern_return_t vm_allocate(vm_map_t task, vm_address_t *address, vm_size_t size, int flags)
{
    if (task != mach_task_self() || !(flags & VM_FLAGS_ANYWHERE))
        return KERN_INVALID_ARGUMENT;
    void *pages = NULL;
    if (size > 0)
        pages = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED)
        return KERN_NO_SPACE;
    *address = (vm_address_t)pages;
    return KERN_SUCCESS;
}

kern_return_t vm_deallocate(vm_map_t task, vm_address_t address, vm_size_t size)
{
    if (task != mach_task_self())
        return KERN_INVALID_ARGUMENT;
    return size == 0 || munmap((void *)address, size) == 0 ? KERN_SUCCESS : KERN_INVALID_ADDRESS;
}

uint64_t mach_absolute_time(void)
{
    return clock_nanoseconds();
}

kern_return_t mach_timebase_info(mach_timebase_info_t info)
{
    *info = (mach_timebase_info_data_t){1, 1};
    return KERN_SUCCESS;
}
