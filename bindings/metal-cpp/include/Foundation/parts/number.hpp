#pragma once

#include "string.hpp"

namespace NS
{

// A long double holds every 64-bit integer and every double exactly.
class Number : public Copying<Number>
{
    template <class Value>
    using IfNumber =
        std::enable_if_t<std::is_arithmetic_v<Value> || std::is_enum_v<Value>, Number *>;

public:
    template <class Value> static IfNumber<Value> number(Value value)
    {
        return alloc()->init(value)->autorelease();
    }

    template <class Value> IfNumber<Value> init(Value value)
    {
        value_ = value;
        digits_ = std::is_same_v<Value, float> ? 9 : std::is_floating_point_v<Value> ? 17 : 20;
        return this;
    }

    bool boolValue() const { return value_ != 0; }

    char charValue() const { return char(longLongValue()); }

    short shortValue() const { return short(longLongValue()); }

    int intValue() const { return int(longLongValue()); }

    long longValue() const { return longLongValue(); }

    Integer integerValue() const { return longLongValue(); }

    long long longLongValue() const { return (long long)unsignedLongLongValue(); }

    unsigned char unsignedCharValue() const { return (unsigned char)longLongValue(); }

    unsigned short unsignedShortValue() const { return (unsigned short)longLongValue(); }

    unsigned unsignedIntValue() const { return unsigned(longLongValue()); }

    unsigned long unsignedLongValue() const { return unsignedLongLongValue(); }

    UInteger unsignedIntegerValue() const { return unsignedLongLongValue(); }

    float floatValue() const { return float(value_); }

    double doubleValue() const { return double(value_); }

    unsigned long long unsignedLongLongValue() const
    {
        return value_ < 0 ? (unsigned long long)(long long)value_ : (unsigned long long)value_;
    }

    String *stringValue() const
    {
        char text[48];
        std::snprintf(text, sizeof text, "%.*Lg", digits_, value_);
        // The program's locale may have another decimal point.
        for (char *at = text; *at; at++)
            if (*at == ',')
                *at = '.';
        return String::string(text, UTF8StringEncoding);
    }

    bool isEqualToNumber(const Number *other) const { return other && value_ == other->value_; }

    UInteger hash() const override { return std::hash<double>()(doubleValue()); }

    Private::Kind kind() const override { return Private::Kind::Number; }

    bool isEqual(const Object *other) const override
    {
        return other && other->kind() == kind() &&
               isEqualToNumber(static_cast<const Number *>(other));
    }

protected:
    String *describe() const override { return stringValue(); }

private:
    long double value_ = 0;
    int digits_ = 0;
};

} // namespace NS
