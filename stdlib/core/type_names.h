// The names of vectors and matrices. The static_asserts instantiate each type while the library is
// being precompiled, which saves every source file from doing so.
#pragma once

#define __FOR_2_TO_4(F, ...) F(__VA_ARGS__, 2) F(__VA_ARGS__, 3) F(__VA_ARGS__, 4)

#define __FOR_EACH_SCALAR(F, ...)                                                                  \
    F(bool, ##__VA_ARGS__)                                                                         \
    F(char, ##__VA_ARGS__)                                                                         \
    F(uchar, ##__VA_ARGS__)                                                                        \
    F(short, ##__VA_ARGS__)                                                                        \
    F(ushort, ##__VA_ARGS__)                                                                       \
    F(int, ##__VA_ARGS__)                                                                          \
    F(uint, ##__VA_ARGS__)                                                                         \
    F(long, ##__VA_ARGS__)                                                                         \
    F(ulong, ##__VA_ARGS__)                                                                        \
    F(half, ##__VA_ARGS__)                                                                         \
    F(bfloat, ##__VA_ARGS__)                                                                       \
    F(float, ##__VA_ARGS__)

#define __VECTORS_OF(T, F) __FOR_2_TO_4(F, T)
#define __FOR_EACH_VECTOR(F) __FOR_EACH_SCALAR(__VECTORS_OF, F)

// There are no names for matrices of bfloat: programs define their own.
#define __FOR_EACH_MATRIX(F)                                                                       \
    __FOR_2_TO_4(F, half, 2)                                                                       \
    __FOR_2_TO_4(F, half, 3)                                                                       \
    __FOR_2_TO_4(F, half, 4)                                                                       \
    __FOR_2_TO_4(F, float, 2)                                                                      \
    __FOR_2_TO_4(F, float, 3)                                                                      \
    __FOR_2_TO_4(F, float, 4)

#define __NAME_VECTOR(T, N)                                                                        \
    typedef metal::vec<T, N> T##N;                                                                 \
    typedef metal::packed_vec<T, N> packed_##T##N;                                                 \
    static_assert(sizeof(T##N) == alignof(T##N) && sizeof(packed_##T##N) == N * sizeof(T));        \
    namespace metal {                                                                              \
    using ::packed_##T##N, ::T##N;                                                                 \
    }
__FOR_EACH_VECTOR(__NAME_VECTOR)
#undef __NAME_VECTOR

#define __NAME_MATRIX(T, Columns, Rows)                                                            \
    namespace metal {                                                                              \
    typedef matrix<T, Columns, Rows> T##Columns##x##Rows;                                          \
    static_assert(sizeof(T##Columns##x##Rows) == Columns * sizeof(T##Rows));                       \
    }
__FOR_EACH_MATRIX(__NAME_MATRIX)
#undef __NAME_MATRIX
