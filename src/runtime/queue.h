#ifndef SPRUE_RUNTIME_QUEUE_H
#define SPRUE_RUNTIME_QUEUE_H

#include "core/list.h"
#include "runtime/object.h"
#include "runtime/scheduler.h"

struct sprue_queue {
    object base;
    scheduler *scheduler;
    LIST_OF(sprue_residency_set *) residency_sets; /* under the device's lock */
};

#endif
