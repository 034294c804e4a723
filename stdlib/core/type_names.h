// The names of vectors and matrices. The static_asserts instantiate each type while the library is
// being precompiled, which saves every source file from doing so.
#pragma once

#define __FOR_2_TO_4(F, ...) F(__VA_ARGS__, 2) F(__VA_ARGS__, 3) F(__VA_ARGS__, 4)

#define __FOR_EACH_VECTOR(F)                                                                       \
    __FOR_2_TO_4(F, bool)                                                                          \
    __FOR_2_TO_4(F, char)                                                                          \
    __FOR_2_TO_4(F, uchar)                                                                         \
    __FOR_2_TO_4(F, short)                                                                         \
    __FOR_2_TO_4(F, ushort)                                                                        \
    __FOR_2_TO_4(F, int)                                                                           \
    __FOR_2_TO_4(F, uint)                                                                          \
    __FOR_2_TO_4(F, long)                                                                          \
    __FOR_2_TO_4(F, ulong)                                                                         \
    __FOR_2_TO_4(F, half)                                                                          \
    __FOR_2_TO_4(F, bfloat)                                                                        \
    __FOR_2_TO_4(F, float)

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
