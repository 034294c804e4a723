#include "object.h"

#include <mach/mach_time.h>

#include <stdlib.h>

void *_dispatch_object_class[32];

void *object_create(size_t size)
{
    object *self = calloc(1, size);
    if (self)
        *self = (object)OBJECT_INITIALIZER;
    return self;
}

bool object_wait(object *self, dispatch_time_t deadline)
{
    if (deadline == DISPATCH_TIME_FOREVER)
        return pthread_cond_wait(&self->changed, &self->lock) == 0;
    struct timespec end = {(time_t)(deadline / NSEC_PER_SEC), (long)(deadline % NSEC_PER_SEC)};
    return pthread_cond_clockwait(&self->changed, &self->lock, CLOCK_MONOTONIC, &end) == 0;
}

void dispatch_retain(dispatch_object_t any)
{
    atomic_fetch_add(&((object *)any)->references, 1);
}

void dispatch_release(dispatch_object_t any)
{
    object *self = any;
    if (atomic_fetch_sub(&self->references, 1) != 1)
        return;
    pthread_cond_destroy(&self->changed);
    pthread_mutex_destroy(&self->lock);
    free(self);
}

dispatch_time_t dispatch_time(dispatch_time_t start, int64_t nanoseconds)
{
    if (start == DISPATCH_TIME_FOREVER)
        return start;
    dispatch_time_t end;
    if (__builtin_add_overflow(start ? start : mach_absolute_time(), nanoseconds, &end))
        return nanoseconds > 0 ? DISPATCH_TIME_FOREVER : DISPATCH_TIME_NOW;
    return end;
}
