/* Method lookup and C++ exceptions, under the names that Clang calls in its GNUstep mode. */
#include <objc/message.h>

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <unwind.h>

enum { BUCKET_COUNT = 1021 };

/* Compiled code reads only `method`, but may do so after later lookups. So each implementation has
 * a slot of its own, which never changes. */
typedef struct slot {
    struct slot *next;
    void *unused[3];
    IMP method;
} slot;

static const slot *slot_for(IMP method)
{
    static _Atomic(slot *) buckets[BUCKET_COUNT];
    _Atomic(slot *) *bucket = &buckets[(uintptr_t)method % BUCKET_COUNT];
    slot *first = atomic_load_explicit(bucket, memory_order_acquire);
    for (const slot *known = first; known; known = known->next)
        if (known->method == method)
            return known;

    slot *added = malloc(sizeof *added);
    if (!added) {
        static _Thread_local slot spare;
        spare.method = method;
        return &spare;
    }
    *added = (slot){.next = first, .method = method};
    while (!atomic_compare_exchange_weak(bucket, &added->next, added)) {
    }
    return added;
}

void *objc_autoreleasePoolPush(void);

/* On a Mac, what a thread autoreleases outside any pool lives until the thread ends. GNUstep would
 * print a warning for each such object. */
static void open_outermost_pool(void)
{
    static _Thread_local bool is_open;
    if (!is_open) {
        is_open = true;
        objc_autoreleasePoolPush();
    }
}

const slot *objc_msg_lookup_sender(id *receiver, SEL selector, id sender)
{
    (void)sender;
    open_outermost_pool();
    return slot_for(objc_msg_lookup(*receiver, selector));
}

const slot *objc_slot_lookup_super(struct objc_super *receiver, SEL selector)
{
    return slot_for(objc_msg_lookup_super(receiver, selector));
}

typedef _Unwind_Reason_Code personality(int version, _Unwind_Action actions, uint64_t kind,
                                        struct _Unwind_Exception *exception,
                                        struct _Unwind_Context *context);
personality __gxx_personality_v0, __gnustep_objcxx_personality_v0;

/* Objective-C++ functions catch and clean up as C++ functions do. */
_Unwind_Reason_Code __gnustep_objcxx_personality_v0(int version, _Unwind_Action actions,
                                                    uint64_t kind,
                                                    struct _Unwind_Exception *exception,
                                                    struct _Unwind_Context *context)
{
    return __gxx_personality_v0(version, actions, kind, exception, context);
}
