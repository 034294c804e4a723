// The names that headers shared with C, C++, Objective-C and Swift use for vectors and matrices.
#ifndef __SPRUE_SIMD_H
#define __SPRUE_SIMD_H

namespace simd {
using namespace metal;
}

#define __NAME_VECTOR(T, N)                                                                        \
    typedef T##N vector_##T##N, simd_##T##N;                                                       \
    typedef packed_##T##N simd_packed_##T##N;                                                      \
    namespace simd::packed {                                                                       \
    typedef ::packed_##T##N T##N;                                                                  \
    }
__FOR_EACH_VECTOR(__NAME_VECTOR)
#undef __NAME_VECTOR

#define __NAME_MATRIX(T, Columns, Rows)                                                            \
    typedef metal::T##Columns##x##Rows matrix_##T##Columns##x##Rows, simd_##T##Columns##x##Rows;
__FOR_EACH_MATRIX(__NAME_MATRIX)
#undef __NAME_MATRIX

typedef bool simd_bool;

#endif
