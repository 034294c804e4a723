// 8 by 8 matrices shared by a SIMD-group. Programs rely on Apple's layout, in which each lane holds
// two neighbours in a row: with lane bits b4..b0, row 4 b4 + 2 b2 + b1, from column 4 b3 + 2 b0.
#pragma once

#include "lanes.h"

namespace metal {

namespace __group {

inline uint matrix_row() { return ((lane() >> 2) & 4) | ((lane() >> 1) & 3); }
inline uint matrix_column() { return ((lane() >> 1) & 4) | ((lane() << 1) & 2); }

float multiply_add(float a0, float a1, float b, float c) __BUILTIN("sprue.matrix_multiply");

// Where in memory this lane's first (0) or second (1) element is.
template <class T>
T *matrix_element(T *start, ulong stride, ulong2 origin, bool is_transposed, uint element)
{
    T *corner = start + origin.y * stride + origin.x;
    ulong row = matrix_row(), column = matrix_column();
    if (is_transposed)
        return corner + element * stride + column * stride + row;
    return corner + row * stride + column + element;
}

} // namespace __group

template <class T, int Columns, int Rows = Columns> struct simdgroup_matrix {
    static_assert(__is_floating_point(T), "a simdgroup_matrix holds half, bfloat or float");
    static_assert(Columns == 8 && Rows == 8, "a simdgroup_matrix has 8 columns and 8 rows");

    using storage_type = vec<T, 2>;
    storage_type __elements;

    simdgroup_matrix() = default;

    simdgroup_matrix(T diagonal)
    {
        uint row = __group::matrix_row(), column = __group::matrix_column();
        __elements.x = row == column ? diagonal : T(0);
        __elements.y = row == column + 1 ? diagonal : T(0);
    }

    storage_type &thread_elements() { return __elements; }
    const storage_type &thread_elements() const { return __elements; }
};

using simdgroup_bfloat8x8 = simdgroup_matrix<bfloat, 8>;
using simdgroup_float8x8 = simdgroup_matrix<float, 8>;
using simdgroup_half8x8 = simdgroup_matrix<half, 8>;

template <class T, int Columns, int Rows = Columns, class U = T>
simdgroup_matrix<T, Columns, Rows> make_filled_simdgroup_matrix(U value)
{
    simdgroup_matrix<T, Columns, Rows> filled;
    filled.__elements.x = filled.__elements.y = __convert<T>(value);
    return filled;
}

template <class T, class Stored, __IF(__is_same(__plain<Stored>, T))>
void simdgroup_load(simdgroup_matrix<T, 8> &matrix, Stored *source, ulong stride = 8,
                    ulong2 origin = 0, bool is_transposed = false)
{
    matrix.__elements.x = *__group::matrix_element(source, stride, origin, is_transposed, 0);
    matrix.__elements.y = *__group::matrix_element(source, stride, origin, is_transposed, 1);
}

template <class T, class Stored, __IF(__is_same(__plain<Stored>, T))>
void simdgroup_store(simdgroup_matrix<T, 8> matrix, Stored *target, ulong stride = 8,
                     ulong2 origin = 0, bool is_transposed = false)
{
    *__group::matrix_element(target, stride, origin, is_transposed, 0) = matrix.__elements.x;
    *__group::matrix_element(target, stride, origin, is_transposed, 1) = matrix.__elements.y;
}

// d = a b + c. The types may differ: the sums are kept in float and rounded once.
template <class D, class A, class B, class C>
void simdgroup_multiply_accumulate(simdgroup_matrix<D, 8> &d, simdgroup_matrix<A, 8> a,
                                   simdgroup_matrix<B, 8> b, simdgroup_matrix<C, 8> c)
{
    float a0 = a.__elements.x, a1 = a.__elements.y;
    d.__elements.x = D(__group::multiply_add(a0, a1, b.__elements.x, c.__elements.x));
    d.__elements.y = D(__group::multiply_add(a0, a1, b.__elements.y, c.__elements.y));
}

template <class D, class A, class B>
void simdgroup_multiply(simdgroup_matrix<D, 8> &d, simdgroup_matrix<A, 8> a,
                        simdgroup_matrix<B, 8> b)
{
    simdgroup_multiply_accumulate(d, a, b, make_filled_simdgroup_matrix<float, 8>(0.0f));
}

template <class T>
simdgroup_matrix<T, 8> operator*(simdgroup_matrix<T, 8> a, simdgroup_matrix<T, 8> b)
{
    simdgroup_matrix<T, 8> product;
    simdgroup_multiply(product, a, b);
    return product;
}

} // namespace metal
