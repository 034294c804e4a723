/* The vector and matrix types of headers that a program shares with its kernels, laid out as in
 * MSL. Clang gives vectors swizzles and arithmetic; GCC, only their members. */
#ifndef SPRUE_SIMD_H
#define SPRUE_SIMD_H

#include <stdint.h>

// clang-format off
#ifdef __clang__
#define SPRUE_VECTOR(T, name, count, room, ...) \
    typedef T simd_##name##count __attribute__((ext_vector_type(count)));
#else
#define SPRUE_VECTOR(T, name, count, room, ...) \
    typedef struct __attribute__((aligned(sizeof(T) * (room)))) { T __VA_ARGS__; } simd_##name##count;
#endif

#ifdef __cplusplus
#define SPRUE_ALIASES(prefix, name) \
    typedef simd_##name prefix##_##name; namespace simd { typedef simd_##name name; }
#else
#define SPRUE_ALIASES(prefix, name) typedef simd_##name prefix##_##name;
#endif

#define SPRUE_VECTORS(T, name) \
    SPRUE_VECTOR(T, name, 2, 2, x, y) SPRUE_ALIASES(vector, name##2) \
    SPRUE_VECTOR(T, name, 3, 4, x, y, z) SPRUE_ALIASES(vector, name##3) \
    SPRUE_VECTOR(T, name, 4, 4, x, y, z, w) SPRUE_ALIASES(vector, name##4) \
    static inline simd_##name##2 simd_make_##name##2(T x, T y) \
        { simd_##name##2 v = {x, y}; return v; } \
    static inline simd_##name##3 simd_make_##name##3(T x, T y, T z) \
        { simd_##name##3 v = {x, y, z}; return v; } \
    static inline simd_##name##4 simd_make_##name##4(T x, T y, T z, T w) \
        { simd_##name##4 v = {x, y, z, w}; return v; }

#define SPRUE_MATRIX(count, rows) \
    typedef struct { simd_float##rows columns[count]; } simd_float##count##x##rows; \
    SPRUE_ALIASES(matrix, float##count##x##rows)

SPRUE_VECTORS(int8_t, char) SPRUE_VECTORS(uint8_t, uchar)
SPRUE_VECTORS(int16_t, short) SPRUE_VECTORS(uint16_t, ushort)
SPRUE_VECTORS(int32_t, int) SPRUE_VECTORS(uint32_t, uint)
SPRUE_VECTORS(int64_t, long) SPRUE_VECTORS(uint64_t, ulong)
SPRUE_VECTORS(float, float)

SPRUE_MATRIX(2, 2) SPRUE_MATRIX(2, 3) SPRUE_MATRIX(2, 4)
SPRUE_MATRIX(3, 2) SPRUE_MATRIX(3, 3) SPRUE_MATRIX(3, 4)
SPRUE_MATRIX(4, 2) SPRUE_MATRIX(4, 3) SPRUE_MATRIX(4, 4)

static const simd_float2x2 matrix_identity_float2x2 = {{{1, 0}, {0, 1}}};
static const simd_float3x3 matrix_identity_float3x3 = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
static const simd_float4x4 matrix_identity_float4x4 =
    {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {0, 0, 0, 1}}};
// clang-format on

#undef SPRUE_ALIASES
#undef SPRUE_MATRIX
#undef SPRUE_VECTOR
#undef SPRUE_VECTORS

#endif
