// array and array_ref. An element is in the address space of its array.
#pragma once

namespace metal {

template <class T, size_t N> struct array {
    using value_type = T;
    using size_type = size_t;

    T __elements[N ? N : 1];

    constexpr size_t size() const { return N; }
    constexpr size_t max_size() const { return N; }
    constexpr bool empty() const { return N == 0; }

    template <class A> constexpr auto &operator[](this A &&a, size_t i) { return a.__elements[i]; }
    template <class A> constexpr auto &at(this A &&a, size_t i) { return a.__elements[i]; }
    template <class A> constexpr auto &front(this A &&a) { return a.__elements[0]; }
    template <class A> constexpr auto &back(this A &&a) { return a.__elements[N - 1]; }
    template <class A> constexpr auto *data(this A &&a) { return a.__elements; }
    template <class A> constexpr auto *begin(this A &&a) { return a.__elements; }
    template <class A> constexpr auto *end(this A &&a) { return a.__elements + N; }

    constexpr void fill(const T &value)
    {
        for (size_t i = 0; i < N; i++)
            __elements[i] = value;
    }
};

template <class T> struct array_ref {
    constexpr array_ref() = default;
    constexpr array_ref(const T *first, size_t size) : __first(first), __size(size) {}
    template <size_t N> constexpr array_ref(const T (&all)[N]) : __first(all), __size(N) {}
    template <size_t N> constexpr array_ref(const array<T, N> &all) : array_ref(all.data(), N) {}

    constexpr size_t size() const { return __size; }
    constexpr bool empty() const { return __size == 0; }
    constexpr const T &operator[](size_t i) const { return __first[i]; }
    constexpr const T *data() const { return __first; }
    constexpr const T *begin() const { return __first; }
    constexpr const T *end() const { return __first + __size; }

private:
    const T *__first = nullptr;
    size_t __size = 0;
};

template <class T> constexpr array_ref<T> make_array_ref(const T *first, size_t size)
{
    return {first, size};
}
template <class T, size_t N> constexpr array_ref<T> make_array_ref(const T (&all)[N])
{
    return all;
}
template <class T, size_t N> constexpr array_ref<T> make_array_ref(const array<T, N> &all)
{
    return all;
}

} // namespace metal
