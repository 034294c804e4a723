/* Semaphores, groups and dispatch_once. */
#include "object.h"

#include <stdlib.h>

struct dispatch_semaphore {
    object base;
    intptr_t value;
    intptr_t waiters;
};

dispatch_semaphore_t dispatch_semaphore_create(intptr_t value)
{
    dispatch_semaphore_t semaphore = value < 0 ? NULL : object_create(sizeof *semaphore);
    if (semaphore)
        semaphore->value = value;
    return semaphore;
}

intptr_t dispatch_semaphore_signal(dispatch_semaphore_t semaphore)
{
    pthread_mutex_lock(&semaphore->base.lock);
    bool wakes_a_thread = semaphore->waiters > semaphore->value++;
    pthread_cond_signal(&semaphore->base.changed);
    pthread_mutex_unlock(&semaphore->base.lock);
    return wakes_a_thread;
}

intptr_t dispatch_semaphore_wait(dispatch_semaphore_t semaphore, dispatch_time_t deadline)
{
    pthread_mutex_lock(&semaphore->base.lock);
    semaphore->waiters++;
    while (semaphore->value == 0 && object_wait(&semaphore->base, deadline)) {
    }
    semaphore->waiters--;
    bool timed_out = semaphore->value == 0;
    semaphore->value -= !timed_out;
    pthread_mutex_unlock(&semaphore->base.lock);
    return timed_out;
}

/* Work that belongs to a group, or that follows it. */
typedef struct group_task {
    struct group_task *next;
    dispatch_group_t group;
    dispatch_queue_t queue;
    dispatch_function_t work;
    void *context;
} group_task;

/* While it has members, a group holds a reference to itself. */
struct dispatch_group {
    object base;
    size_t members;
    size_t times_emptied;
    group_task *followers;
};

dispatch_group_t dispatch_group_create(void)
{
    return object_create(sizeof(struct dispatch_group));
}

void dispatch_group_enter(dispatch_group_t group)
{
    dispatch_retain(group);
    pthread_mutex_lock(&group->base.lock);
    group->members++;
    pthread_mutex_unlock(&group->base.lock);
}

void dispatch_group_leave(dispatch_group_t group)
{
    group_task *followers = NULL;
    pthread_mutex_lock(&group->base.lock);
    if (--group->members == 0) {
        group->times_emptied++;
        followers = group->followers;
        group->followers = NULL;
        pthread_cond_broadcast(&group->base.changed);
    }
    pthread_mutex_unlock(&group->base.lock);
    dispatch_release(group);

    for (group_task *next; followers; followers = next) {
        next = followers->next;
        dispatch_async_f(followers->queue, followers->context, followers->work);
        dispatch_release(followers->queue);
        free(followers);
    }
}

intptr_t dispatch_group_wait(dispatch_group_t group, dispatch_time_t deadline)
{
    pthread_mutex_lock(&group->base.lock);
    size_t wanted = group->times_emptied + (group->members > 0);
    while (group->times_emptied < wanted && object_wait(&group->base, deadline)) {
    }
    bool timed_out = group->times_emptied < wanted;
    pthread_mutex_unlock(&group->base.lock);
    return timed_out;
}

static void run_member(void *argument)
{
    group_task *member = argument;
    member->work(member->context);
    dispatch_group_leave(member->group);
    free(member);
}

void dispatch_group_async_f(dispatch_group_t group, dispatch_queue_t queue, void *context,
                            dispatch_function_t work)
{
    group_task *member = malloc(sizeof *member);
    if (!member) {
        dispatch_sync_f(queue, context, work);
        return;
    }
    *member = (group_task){.group = group, .work = work, .context = context};
    dispatch_group_enter(group);
    dispatch_async_f(queue, member, run_member);
}

void dispatch_group_notify_f(dispatch_group_t group, dispatch_queue_t queue, void *context,
                             dispatch_function_t work)
{
    group_task *follower = malloc(sizeof *follower);
    if (!follower) {
        dispatch_group_wait(group, DISPATCH_TIME_FOREVER);
        dispatch_async_f(queue, context, work);
        return;
    }
    *follower = (group_task){.queue = queue, .work = work, .context = context};
    dispatch_retain(queue);

    /* Joining for a moment makes an empty group start its followers too. */
    dispatch_group_enter(group);
    pthread_mutex_lock(&group->base.lock);
    group_task **end = &group->followers;
    while (*end)
        end = &(*end)->next;
    *end = follower;
    pthread_mutex_unlock(&group->base.lock);
    dispatch_group_leave(group);
}

void dispatch_once_f(dispatch_once_t *state, void *context, dispatch_function_t work)
{
    enum { NEW, RUNNING, DONE };

    static object all = OBJECT_INITIALIZER;
    if (__atomic_load_n(state, __ATOMIC_ACQUIRE) == DONE)
        return;

    pthread_mutex_lock(&all.lock);
    if (*state == NEW) {
        __atomic_store_n(state, RUNNING, __ATOMIC_RELAXED);
        pthread_mutex_unlock(&all.lock);
        work(context);
        pthread_mutex_lock(&all.lock);
        __atomic_store_n(state, DONE, __ATOMIC_RELEASE);
        pthread_cond_broadcast(&all.changed);
    }
    while (*state != DONE)
        object_wait(&all, DISPATCH_TIME_FOREVER);
    pthread_mutex_unlock(&all.lock);
}
