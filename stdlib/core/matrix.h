// Matrices, as arrays of columns.
#pragma once

namespace metal {

template <class T, int Columns, int Rows = Columns> struct matrix {
    using __column = vec<T, Rows>;
    using __row = vec<T, Columns>;

    __column columns[Columns];

    matrix() = default;

    constexpr matrix(T diagonal) : columns{}
    {
        for (int i = 0; i < Columns && i < Rows; i++)
            columns[i][i] = diagonal;
    }

    // Not one deduced pack, because columns are often written as bare braces.
    template <int N = Columns, __IF(N == 2)>
    constexpr matrix(__column a, __column b) : columns{a, b}
    {
    }
    template <int N = Columns, __IF(N == 3)>
    constexpr matrix(__column a, __column b, __column c) : columns{a, b, c}
    {
    }
    template <int N = Columns, __IF(N == 4)>
    constexpr matrix(__column a, __column b, __column c, __column d) : columns{a, b, c, d}
    {
    }

    template <class... Scalars, __IF(sizeof...(Scalars) == Columns * Rows)>
    constexpr matrix(Scalars... scalars) : columns{}
    {
        int i = 0;
        ((columns[i / Rows][i % Rows] = __convert<T>(scalars), i++), ...);
    }

    template <class U> constexpr explicit matrix(matrix<U, Columns, Rows> other) : columns{}
    {
        for (int i = 0; i < Columns; i++)
            columns[i] = __column(other[i]);
    }

    template <class M> constexpr auto &operator[](this M &&m, int i) { return m.columns[i]; }

#define __BY_COLUMN(op, Right, right_of_column)                                                    \
    friend constexpr matrix operator op(matrix a, Right b)                                         \
    {                                                                                              \
        for (int i = 0; i < Columns; i++)                                                          \
            a.columns[i] op## = right_of_column;                                                   \
        return a;                                                                                  \
    }                                                                                              \
    template <class M> constexpr M &operator op## = (this M & a, Right b)                          \
    {                                                                                              \
        a = a op b;                                                                                \
        return a;                                                                                  \
    }
    __BY_COLUMN(+, matrix, b.columns[i])
    __BY_COLUMN(-, matrix, b.columns[i])
    __BY_COLUMN(*, T, b)
    __BY_COLUMN(/, T, b)
#undef __BY_COLUMN

    friend constexpr matrix operator*(T scale, matrix m) { return m * scale; }
    friend constexpr matrix operator+(matrix m) { return m; }
    friend constexpr matrix operator-(matrix m) { return m * T(-1); }

    friend constexpr __column operator*(matrix m, __row v)
    {
        __column sum = m.columns[0] * v[0];
        for (int i = 1; i < Columns; i++)
            sum += m.columns[i] * v[i];
        return sum;
    }

    friend constexpr __row operator*(__column v, matrix m)
    {
        __row sums{};
        for (int i = 0; i < Columns; i++) {
            __column products = v * m.columns[i];
            sums[i] = products[0];
            for (int j = 1; j < Rows; j++)
                sums[i] += products[j];
        }
        return sums;
    }

    template <int N>
    friend constexpr matrix<T, N, Rows> operator*(matrix a, matrix<T, N, Columns> b)
    {
        matrix<T, N, Rows> product{};
        for (int i = 0; i < N; i++)
            product.columns[i] = a * b.columns[i];
        return product;
    }
};

template <class T, int Columns, int Rows>
constexpr bool operator==(matrix<T, Columns, Rows> a, matrix<T, Columns, Rows> b)
{
    bool is_equal = true;
    for (int i = 0; i < Columns * Rows; i++)
        is_equal &= a[i / Rows][i % Rows] == b[i / Rows][i % Rows];
    return is_equal;
}

template <class T, int Columns, int Rows>
constexpr bool operator!=(matrix<T, Columns, Rows> a, matrix<T, Columns, Rows> b)
{
    return !(a == b);
}

// A vector or a matrix, times a square matrix.
template <class Left, class T, int N>
constexpr auto operator*=(Left &a, matrix<T, N, N> b) -> decltype(void(a = a * b), a)
{
    a = a * b;
    return a;
}

} // namespace metal
