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

// Each of these is used as `(__repair<Tag>(), x)`. For an x that it is not meant for, the comma is
// the built-in one, which changes nothing.
enum class __widening {};
enum class __loading {};
enum class __converting {};
template <class Tag> constexpr Tag __repair() { return {}; }

// Makes a half or a bfloat a float, from which it can be cast to the other.
template <class T, __IF(__is_short_float<T>)> constexpr float operator,(__widening, T value)
{
    return value;
}

// Copies an object out of its address space, and unpacks a packed vector. The copy is const, so
// that a write to it is an error rather than lost.
template <class T, __IF(__is_class(T) || __is_union(T))>
constexpr const auto operator,(__loading, const T &object)
{
    return __with_lanes<T, __lane<T>>(object);
}

// Calls the conversion operator of a class that stands for a scalar or a vector.
#define __AS_VECTOR(T, N) vec<T, N> __as_built_in(vec<T, N>);
#define __AS_SCALAR(T) T __as_built_in(T);
__FOR_EACH_VECTOR(__AS_VECTOR)
__FOR_EACH_SCALAR(__AS_SCALAR)
#undef __AS_VECTOR
#undef __AS_SCALAR

template <class T, __IF(__is_class(T) && !__is_vector<T>)>
constexpr auto operator,(__converting, const T &object) -> decltype(__as_built_in(object))
{
    return object;
}

} // namespace metal

// A call to this keeps an initializer from being worked out at compile time.
inline void __at_run_time() {}
