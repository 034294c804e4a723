// Programs keep their capture code behind a switch, so it must compile. As on a Mac where capture
// is not enabled, no destination is supported and starting fails.
#pragma once

#include "device.hpp"

namespace MTL
{

class CaptureDescriptor : public NS::Copying<CaptureDescriptor>
{
public:
    SPRUE_OBJECT_PROPERTY(NS::Object, captureObject, CaptureObject)
    SPRUE_OBJECT_PROPERTY(NS::URL, outputURL, OutputURL)
    SPRUE_PROPERTY(CaptureDestination, destination, Destination, CaptureDestinationDeveloperTools)
};

class CaptureScope : public NS::Referencing<CaptureScope>
{
public:
    SPRUE_OBJECT_PROPERTY(NS::String, label, Label)

    CaptureScope(const Device *device, const CommandQueue *queue)
        : device_(Private::hold(device)), queue_(Private::hold(queue))
    {
    }

    Device *device() const { return device_.get(); }

    CommandQueue *commandQueue() const { return queue_.get(); }

    void beginScope() {}

    void endScope() {}

private:
    NS::SharedPtr<Device> device_;
    NS::SharedPtr<CommandQueue> queue_;
};

class CaptureManager : public NS::Referencing<CaptureManager>
{
public:
    SPRUE_OBJECT_PROPERTY(CaptureScope, defaultCaptureScope, DefaultCaptureScope)

    static CaptureManager *sharedCaptureManager()
    {
        static CaptureManager *const shared = new CaptureManager;
        return shared;
    }

    CaptureScope *newCaptureScope(const Device *device)
    {
        return new CaptureScope(device, nullptr);
    }

    CaptureScope *newCaptureScope(const CommandQueue *queue)
    {
        return new CaptureScope(queue->device(), queue);
    }

    bool supportsDestination(CaptureDestination) { return false; }

    bool isCapturing() const { return false; }

    void stopCapture() {}

    bool startCapture(const CaptureDescriptor *, NS::Error **error)
    {
        if (error)
            *error = Private::newError(CaptureErrorDomain, CaptureErrorNotSupported,
                                       "sprue cannot capture GPU work")
                         ->autorelease();
        return false;
    }
};

} // namespace MTL
