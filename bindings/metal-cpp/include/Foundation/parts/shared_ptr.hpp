#pragma once

#include "object.hpp"

#include <type_traits>
#include <utility>

namespace NS
{

template <class Class> class SharedPtr
{
    template <class Other>
    using IfConvertible = std::enable_if_t<std::is_convertible_v<Other *, Class *>>;

public:
    SharedPtr() = default;

    SharedPtr(std::nullptr_t) noexcept {}

    SharedPtr(const SharedPtr &other) noexcept : object_(retained(other.get())) {}

    SharedPtr(SharedPtr &&other) noexcept : object_(std::exchange(other.object_, nullptr)) {}

    template <class Other, class = IfConvertible<Other>>
    SharedPtr(SharedPtr<Other> other) noexcept : object_(other.get())
    {
        other.detach();
    }

    ~SharedPtr() { reset(); }

    SharedPtr &operator=(SharedPtr other) noexcept
    {
        std::swap(object_, other.object_);
        return *this;
    }

    Class *get() const { return object_; }

    Class *operator->() const { return object_; }

    explicit operator bool() const { return object_ != nullptr; }

    void reset()
    {
        if (object_)
            std::exchange(object_, nullptr)->release();
    }

    // Lets go of the object without releasing it.
    void detach() { object_ = nullptr; }

private:
    static Class *retained(Class *object)
    {
        if (object)
            object->retain();
        return object;
    }

    template <class Other> friend SharedPtr<Other> TransferPtr(Other *object);
    template <class Other> friend SharedPtr<Other> RetainPtr(Other *object);

    Class *object_ = nullptr;
};

// Takes over the caller's reference.
template <class Class> SharedPtr<Class> TransferPtr(Class *object)
{
    SharedPtr<Class> pointer;
    pointer.object_ = object;
    return pointer;
}

template <class Class> SharedPtr<Class> RetainPtr(Class *object)
{
    return TransferPtr(SharedPtr<Class>::retained(object));
}

template <class Left, class Right>
bool operator==(const SharedPtr<Left> &left, const SharedPtr<Right> &right)
{
    return left.get() == right.get();
}

template <class Left, class Right>
bool operator!=(const SharedPtr<Left> &left, const SharedPtr<Right> &right)
{
    return left.get() != right.get();
}

template <class Class> bool operator==(const SharedPtr<Class> &left, std::nullptr_t)
{
    return !left;
}

template <class Class> bool operator!=(const SharedPtr<Class> &left, std::nullptr_t)
{
    return bool(left);
}

namespace Private
{

// metal-cpp passes const pointers to objects that the callee keeps.
template <class Class> SharedPtr<Class> hold(const Class *object)
{
    return RetainPtr(const_cast<Class *>(object));
}

// A property that is made when first read, on any thread, and lives as long as its owner.
template <class Class> class Lazy
{
public:
    ~Lazy() { reset(); }

    // `make` returns an object that it owns, or null to be asked again.
    template <class Make> Class *get(Make make) const
    {
        Class *known = object_;
        Class *made = known ? nullptr : make();
        if (!made)
            return known;
        if (object_.compare_exchange_strong(known, made))
            return made;
        made->release();
        return known;
    }

    void reset()
    {
        if (Class *old = object_.exchange(nullptr))
            old->release();
    }

private:
    mutable std::atomic<Class *> object_{nullptr};
};

} // namespace Private
} // namespace NS
