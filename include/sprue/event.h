/* Events order work across queues and with the host; fences order encoders within a queue. */
#ifndef SPRUE_EVENT_H
#define SPRUE_EVENT_H

#include <sprue/object.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct sprue_event_desc {
    size_t struct_size;
    const char *label;
} sprue_event_desc;

/* An event holds a value that starts at 0 and only rises. It serves as both MTLEvent and
 * MTLSharedEvent. */
sprue_status sprue_event_create(sprue_device *device, const sprue_event_desc *desc,
                                sprue_event **out, sprue_error **error);

uint64_t sprue_event_value(const sprue_event *event);

/* A lower value is ignored. */
void sprue_event_signal(sprue_event *event, uint64_t value);

/* Whether the event reached `value` in time. A negative limit is none. */
bool sprue_event_wait(sprue_event *event, uint64_t value, double timeout_seconds);

/* `value` is the event's value when the listener fell due. */
typedef void (*sprue_event_listener)(void *context, sprue_event *event, uint64_t value);

/* Calls `listener` once, on a thread of the library's, when the event has reached `value`. An
 * event's listeners run one at a time. */
sprue_status sprue_event_notify(sprue_event *event, uint64_t value, sprue_event_listener listener,
                                void *context, sprue_release_callback release, sprue_error **error);

typedef struct sprue_fence_desc {
    size_t struct_size;
    const char *label;
} sprue_fence_desc;

sprue_status sprue_fence_create(sprue_device *device, const sprue_fence_desc *desc,
                                sprue_fence **out, sprue_error **error);

#ifdef __cplusplus
}
#endif
#endif
