#pragma once

#include "shared_ptr.hpp"

#include <cstdio>
#include <cstdlib>
#include <functional>
#include <string>

// A string that lives for ever.
#define MTLSTR(literal)                                                                            \
    ([] {                                                                                          \
        static NS::String *const constant = NS::String::immortal("" literal);                      \
        return constant;                                                                           \
    }())

namespace NS
{

// Text is kept as UTF-8, of which ASCII is a part.
enum StringEncoding : UInteger { ASCIIStringEncoding = 1, UTF8StringEncoding = 4 };

class String : public Copying<String>
{
public:
    static String *string() { return alloc()->autorelease(); }

    static String *string(const String *other) { return other->copy()->autorelease(); }

    static String *string(const char *text, StringEncoding encoding)
    {
        return alloc()->init(text, encoding)->autorelease();
    }

    using Copying::init;

    String *init(const String *other) { return init(other->utf8String(), UTF8StringEncoding); }

    String *init(const char *text, StringEncoding)
    {
        if (!text) {
            release();
            return nullptr;
        }
        text_ = text;
        return this;
    }

    String *init(void *bytes, UInteger size, StringEncoding, bool freeWhenDone)
    {
        text_.assign(static_cast<const char *>(bytes), size);
        if (freeWhenDone)
            std::free(bytes);
        return this;
    }

    const char *utf8String() const { return Private::isNull(this) ? nullptr : text_.c_str(); }

    const char *cString(StringEncoding) const { return utf8String(); }

    const char *fileSystemRepresentation() const { return utf8String(); }

    UInteger lengthOfBytes(StringEncoding) const { return text_.size(); }

    // In UTF-16 units: one for each first byte, and another for a character of four bytes.
    UInteger length() const
    {
        UInteger units = 0;
        for (unsigned char byte : text_)
            units += ((byte & 0xc0) != 0x80) + (byte >= 0xf0);
        return units;
    }

    String *stringByAppendingString(const String *other) const
    {
        return from(text_ + other->text_)->autorelease();
    }

    bool isEqualToString(const String *other) const { return other && text_ == other->text_; }

    UInteger hash() const override { return std::hash<std::string>()(text_); }

    bool isEqual(const Object *other) const override
    {
        return other && other->kind() == kind() &&
               isEqualToString(static_cast<const String *>(other));
    }

    // The rest is not part of metal-cpp. The caller owns what from() returns.
    Private::Kind kind() const override { return Private::Kind::String; }

    static String *from(std::string text)
    {
        String *made = alloc();
        made->text_ = std::move(text);
        return made;
    }

    static String *immortal(const char *text);

protected:
    String *describe() const override { return const_cast<String *>(this); }

private:
    std::string text_;
};

inline String *String::immortal(const char *text)
{
    struct Immortal : String {
        void dropReference() override {}
    };

    return (new Immortal)->init(text, UTF8StringEncoding);
}

inline String *Object::describe() const
{
    char text[32];
    std::snprintf(text, sizeof text, "<object: %p>", static_cast<const void *>(this));
    return String::string(text, UTF8StringEncoding);
}

} // namespace NS
