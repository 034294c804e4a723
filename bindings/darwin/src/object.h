/* What every dispatch object starts with. */
#ifndef SPRUE_DARWIN_OBJECT_H
#define SPRUE_DARWIN_OBJECT_H

#include <dispatch/dispatch.h>

#include <pthread.h>
#include <stdatomic.h>

/* Room for a class, which the Objective-C layer fills in if it is loaded. */
extern void *_dispatch_object_class[32];

typedef struct object {
    void *isa;
    atomic_long references;
    pthread_mutex_t lock;
    pthread_cond_t changed;
} object;

#define OBJECT_INITIALIZER                                                                         \
    {_dispatch_object_class, 1, PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER}

#pragma GCC visibility push(hidden)

/* Zeroed memory that starts with an `object`, or NULL. */
void *object_create(size_t size);

/* Waits for `changed`, with the lock held. False once the deadline has passed. */
bool object_wait(object *self, dispatch_time_t deadline);

#pragma GCC visibility pop

#endif
