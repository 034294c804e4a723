#pragma once

#include "shared_ptr.hpp"

namespace NS
{

template <class Item> class Enumerator;

class Array : public Copying<Array>
{
public:
    static Array *array() { return alloc()->autorelease(); }

    static Array *array(const Object *object) { return array(&object, 1); }

    static Array *array(const Object *const *objects, UInteger count)
    {
        return alloc()->init(objects, count)->autorelease();
    }

    using Copying::init;

    Array *init(const Object *const *objects, UInteger count)
    {
        for (UInteger i = 0; i < count; i++)
            objects_.push_back(Private::hold(objects[i]));
        return this;
    }

    UInteger count() const { return Private::isNull(this) ? 0 : objects_.size(); }

    template <class Item = Object> Item *object(UInteger index) const
    {
        return index < count() ? static_cast<Item *>(objects_[index].get()) : nullptr;
    }

    template <class Item = Object> Enumerator<Item> *objectEnumerator() const
    {
        return (new Enumerator<Item>(this))->autorelease();
    }

    // Not part of metal-cpp: takes over the caller's reference, while the array is being made.
    void adopt(Object *object) { objects_.push_back(TransferPtr(object)); }

private:
    std::vector<SharedPtr<Object>> objects_;
};

template <class Item> class Enumerator : public Referencing<Enumerator<Item>>
{
public:
    explicit Enumerator(const Array *items) : items_(Private::hold(items)) {}

    Item *nextObject() { return items_->template object<Item>(next_++); }

private:
    SharedPtr<Array> items_;
    UInteger next_ = 0;
};

// Searched from end to end: Metal's dictionaries hold a few macros or constants.
class Dictionary : public Copying<Dictionary>
{
public:
    static Dictionary *dictionary() { return alloc()->autorelease(); }

    static Dictionary *dictionary(const Object *object, const Object *key)
    {
        return dictionary(&object, &key, 1);
    }

    static Dictionary *dictionary(const Object *const *objects, const Object *const *keys,
                                  UInteger count)
    {
        return alloc()->init(objects, keys, count)->autorelease();
    }

    using Copying::init;

    Dictionary *init(const Object *const *objects, const Object *const *keys, UInteger count)
    {
        for (UInteger i = 0; i < count; i++)
            put(keys[i], objects[i]);
        return this;
    }

    UInteger count() const { return Private::isNull(this) ? 0 : entries_.size(); }

    template <class Item = Object> Item *object(const Object *key) const
    {
        UInteger index = find(key);
        return index < count() ? static_cast<Item *>(entries_[index].second.get()) : nullptr;
    }

    template <class Key = Object> Enumerator<Key> *keyEnumerator() const
    {
        auto keys = TransferPtr(Array::alloc());
        for (UInteger i = 0; i < count(); i++)
            keys->adopt(entries_[i].first->retain());
        return keys->template objectEnumerator<Key>();
    }

    // Not part of metal-cpp: for while the dictionary is being made.
    void put(const Object *key, const Object *object)
    {
        UInteger index = find(key);
        if (index == count())
            entries_.emplace_back(Private::hold(key), nullptr);
        entries_[index].second = Private::hold(object);
    }

private:
    UInteger find(const Object *key) const
    {
        UInteger index = 0;
        while (index < count() && !entries_[index].first->isEqual(key))
            index++;
        return index;
    }

    std::vector<std::pair<SharedPtr<Object>, SharedPtr<Object>>> entries_;
};

} // namespace NS
