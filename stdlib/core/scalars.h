// The scalar types that C++ lacks or spells otherwise.
#pragma once

typedef unsigned char uchar;
typedef unsigned short ushort;
typedef unsigned int uint;
typedef unsigned long ulong;
typedef _Float16 half;
typedef __bf16 bfloat;

typedef signed char int8_t;
typedef short int16_t;
typedef int int32_t;
typedef long int64_t;
typedef uchar uint8_t;
typedef ushort uint16_t;
typedef uint uint32_t;
typedef ulong uint64_t;

typedef long intptr_t;
typedef long ptrdiff_t;
typedef ulong size_t;
typedef ulong uintptr_t;

namespace metal {

using ::bfloat, ::half, ::uchar, ::uint, ::ulong, ::ushort;
using ::int16_t, ::int32_t, ::int64_t, ::int8_t, ::uint16_t, ::uint32_t, ::uint64_t, ::uint8_t;
using ::intptr_t, ::ptrdiff_t, ::size_t, ::uintptr_t;
using nullptr_t = decltype(nullptr);

// The back ends find uniform values for themselves.
template <class T> using uniform = T;
template <class T> constexpr T make_uniform(T value) { return value; }

} // namespace metal
