#pragma once

#include "wrapper.hpp"

namespace MTL
{

class Fence : public Private::Wrapping<Fence, sprue_fence>
{
};

class Event : public Private::Wrapping<Event, sprue_event>
{
};

class SharedEventListener : public NS::Referencing<SharedEventListener>
{
public:
    static SharedEventListener *alloc() { return new SharedEventListener; }

    SharedEventListener *init()
    {
        queue_ = dispatch_queue_create("shared event listener", DISPATCH_QUEUE_SERIAL);
        return this;
    }

    SharedEventListener *init(dispatch_queue_t queue)
    {
        dispatch_retain(queue);
        queue_ = queue;
        return this;
    }

    dispatch_queue_t dispatchQueue() const { return queue_; }

protected:
    ~SharedEventListener() override
    {
        if (queue_)
            dispatch_release(queue_);
    }

private:
    dispatch_queue_t queue_ = nullptr;
};

class SharedEvent;

using SharedEventNotificationFunction = std::function<void(SharedEvent *, std::uint64_t)>;
#ifdef __BLOCKS__
using SharedEventNotificationBlock = void (^)(SharedEvent *, std::uint64_t);
#endif

class SharedEvent : public NS::Referencing<SharedEvent, Event>
{
    using Notification = Private::Handler<SharedEvent *, std::uint64_t>;

public:
    std::uint64_t signaledValue() const { return sprue_event_value(handle()); }

    void setSignaledValue(std::uint64_t value) { sprue_event_signal(handle(), value); }

    bool waitUntilSignaledValue(std::uint64_t value, std::uint64_t milliseconds)
    {
        return sprue_event_wait(handle(), value, double(milliseconds) / 1000);
    }

    void notifyListener(const SharedEventListener *listener, std::uint64_t value,
                        Notification notification)
    {
        Notification forward = [listener = Private::hold(listener),
                                notification = std::move(notification)](SharedEvent *event,
                                                                        std::uint64_t reached) {
            Private::runOn(listener ? listener->dispatchQueue()
                                    : dispatch_get_global_queue(QOS_CLASS_DEFAULT, 0),
                           [=, held = NS::RetainPtr(event)] { notification(held.get(), reached); });
        };
        auto call = [](void *context, sprue_event *event, std::uint64_t reached) {
            Notification::of(context)(Private::wrap<SharedEvent>(event), reached);
        };
        sprue_event_notify(handle(), value, call, forward.toContext(), Notification::release,
                           Private::ErrorOut());
    }
};

} // namespace MTL
