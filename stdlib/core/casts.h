// as_type, and what the front end puts around expressions that are valid MSL but not valid C++
// (see src/msl/repairs.h).
#pragma once

template <class T, class U> constexpr T as_type(U value)
{
    static_assert(sizeof(T) == sizeof(U), "as_type needs two types of the same size");
    return __builtin_bit_cast(T, value);
}

namespace metal {

using ::as_type;

// `(__widen, x)` makes a half or a bfloat a float, from which it can be cast to the other. For any
// other type the comma is the built-in one, which changes nothing.
enum __widen_tag { __widen };
template <class T, __IF(__is_short_float<T>)> constexpr float operator,(__widen_tag, T value)
{
    return value;
}

// `(__load, x)` copies an object out of its address space, and unpacks a packed vector.
enum __load_tag { __load };
template <class T, __IF(__is_class(T) || __is_union(T))> constexpr auto operator,(__load_tag, const T &object)
{
    return __with_lanes<T, __lane<T>>(object);
}

} // namespace metal

// A call to this keeps an initializer from being worked out at compile time.
inline void __at_run_time() {}
