#include <mach/mach.h>

#include "core/basics.h"

#include <pthread.h>
#include <search.h>
#include <stdbool.h>
#include <sys/mman.h>

/* These pages become no-copy buffers, and real kernels read a little past their buffers. So each
 * allocation is followed by readable zeros, as the library's own buffers are. */
enum { SLACK = 64 << 10 };

static pthread_mutex_t slack_lock = PTHREAD_MUTEX_INITIALIZER;
static void *slack_starts; /* a tsearch() tree */

static int compare_addresses(const void *left, const void *right)
{
    return ((uintptr_t)left > (uintptr_t)right) - ((uintptr_t)left < (uintptr_t)right);
}

static bool remember_slack(void *start)
{
    pthread_mutex_lock(&slack_lock);
    bool is_stored = tsearch(start, &slack_starts, compare_addresses);
    pthread_mutex_unlock(&slack_lock);
    return is_stored;
}

/* False if no slack starts there: a program may free an allocation piece by piece. */
static bool forget_slack(const void *start)
{
    pthread_mutex_lock(&slack_lock);
    bool was_stored = tdelete(start, &slack_starts, compare_addresses);
    pthread_mutex_unlock(&slack_lock);
    return was_stored;
}

kern_return_t vm_allocate(vm_map_t task, vm_address_t *address, vm_size_t size, int flags)
{
    if (task != mach_task_self() || !(flags & VM_FLAGS_ANYWHERE) || size > SIZE_MAX / 2)
        return KERN_INVALID_ARGUMENT;
    *address = 0;
    if (size == 0)
        return KERN_SUCCESS;

    size = round_page(size);
    char *pages = mmap(NULL, size + SLACK, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED)
        return KERN_NO_SPACE;
    if (mprotect(pages, size, PROT_READ | PROT_WRITE) != 0 || !remember_slack(pages + size)) {
        munmap(pages, size + SLACK);
        return KERN_NO_SPACE;
    }
    *address = (vm_address_t)pages;
    return KERN_SUCCESS;
}

kern_return_t vm_deallocate(vm_map_t task, vm_address_t address, vm_size_t size)
{
    if (task != mach_task_self())
        return KERN_INVALID_ARGUMENT;
    if (size == 0)
        return KERN_SUCCESS;
    vm_address_t start = trunc_page(address);
    vm_address_t end = round_page(address + size);
    if (forget_slack((void *)end))
        end += SLACK;
    return munmap((void *)start, end - start) == 0 ? KERN_SUCCESS : KERN_INVALID_ADDRESS;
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
