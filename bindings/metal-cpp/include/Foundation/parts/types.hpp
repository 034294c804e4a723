#pragma once

#include <cstdint>

using CFTimeInterval = double;

namespace NS
{

using Integer = std::intptr_t;
using UInteger = std::uintptr_t;
using TimeInterval = double;

inline constexpr Integer IntegerMax = INTPTR_MAX;
inline constexpr Integer IntegerMin = INTPTR_MIN;
inline constexpr UInteger UIntegerMax = UINTPTR_MAX;
inline constexpr Integer NotFound = IntegerMax;

struct Range {
    UInteger location;
    UInteger length;

    Range() = default;

    constexpr Range(UInteger start, UInteger count) : location(start), length(count) {}

    static constexpr Range Make(UInteger start, UInteger count) { return {start, count}; }

    bool Equal(const Range &other) const
    {
        return location == other.location && length == other.length;
    }

    bool LocationInRange(UInteger index) const
    {
        return index >= location && index - location < length;
    }

    UInteger Max() const { return location + length; }
};

} // namespace NS
