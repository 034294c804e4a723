#include "cpu/watchdog.h"

#include "core/basics.h"
#include "core/thread.h"

#define NEVER UINT64_MAX

bool stop_for(atomic_uint *stop, stop_reason reason)
{
    unsigned running = NOT_STOPPED;
    return atomic_compare_exchange_strong(stop, &running, reason);
}

static void stop_overdue(watchdog *dog, uint64_t now)
{
    dog->wake_at = NEVER;
    for (watch *entry = dog->watches; entry; entry = entry->next) {
        if (entry->deadline <= now)
            stop_for(entry->stop, STOPPED_BY_TIMEOUT);
        else
            dog->wake_at = MIN(dog->wake_at, entry->deadline);
    }
}

/* It sleeps until a deadline even if that dispatch has ended. Later ones have later deadlines, so
 * they need not wake it. */
static void *keep_watch(void *data)
{
    watchdog *dog = data;
    pthread_mutex_lock(&dog->lock);
    while (!dog->is_ending) {
        uint64_t now = clock_nanoseconds();
        if (now >= dog->wake_at)
            stop_overdue(dog, now);
        struct timespec until = {(time_t)(dog->wake_at / 1000000000),
                                 (long)(dog->wake_at % 1000000000)};
        pthread_cond_clockwait(&dog->changed, &dog->lock, CLOCK_MONOTONIC, &until);
    }
    pthread_mutex_unlock(&dog->lock);
    return NULL;
}

void watchdog_init(watchdog *dog)
{
    *dog = (watchdog){
        .lock = PTHREAD_MUTEX_INITIALIZER, .changed = PTHREAD_COND_INITIALIZER, .wake_at = NEVER};
}

void watchdog_destroy(watchdog *dog)
{
    pthread_mutex_lock(&dog->lock);
    dog->is_ending = true;
    pthread_cond_signal(&dog->changed);
    pthread_mutex_unlock(&dog->lock);
    if (dog->is_started)
        pthread_join(dog->thread, NULL);
}

bool watchdog_add(watchdog *dog, watch *entry)
{
    pthread_mutex_lock(&dog->lock);
    if (!dog->is_started)
        dog->is_started = thread_start(&dog->thread, "sprue-watchdog", keep_watch, dog);
    bool is_watched = dog->is_started;
    if (is_watched) {
        entry->next = dog->watches;
        dog->watches = entry;
    }
    if (entry->deadline < dog->wake_at) {
        dog->wake_at = entry->deadline;
        pthread_cond_signal(&dog->changed);
    }
    pthread_mutex_unlock(&dog->lock);
    return is_watched;
}

void watchdog_remove(watchdog *dog, watch *entry)
{
    pthread_mutex_lock(&dog->lock);
    watch **link = &dog->watches;
    while (*link != entry)
        link = &(*link)->next;
    *link = entry->next;
    pthread_mutex_unlock(&dog->lock);
}
