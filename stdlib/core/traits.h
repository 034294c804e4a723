// Type traits. Programs add to namespace metal the ones that Apple's library lacks, such as void_t
// and is_empty, so those must stay missing here too.
#pragma once

namespace metal {

// The width is an array's bound because that, like the width of Apple's vectors, can be deduced as
// a template parameter of any integer type.
template <class Lanes> struct __vec;
template <class Lanes> struct __packed_vec;
template <class T, int N> using vec = __vec<T[N]>;
template <class T, int N> using packed_vec = __packed_vec<T[N]>;

template <class T, T Value> struct integral_constant {
    using value_type = T;
    using type = integral_constant;
    static constexpr T value = Value;
    constexpr operator T() const { return Value; }
    constexpr T operator()() const { return Value; }
};
template <bool Value> using bool_constant = integral_constant<bool, Value>;
using true_type = bool_constant<true>;
using false_type = bool_constant<false>;

template <class T> struct __identity {
    using type = T;
};

// T, in a parameter that takes no part in deduction and so accepts whatever converts.
template <class T> using __same = typename __identity<T>::type;

template <bool, class T = void> struct enable_if {};
template <class T> struct enable_if<true, T> : __identity<T> {};
template <bool Condition, class T = void>
using enable_if_t = typename enable_if<Condition, T>::type;

template <bool, class A, class B> struct conditional : __identity<A> {};
template <class A, class B> struct conditional<false, A, B> : __identity<B> {};
template <bool Condition, class A, class B>
using conditional_t = typename conditional<Condition, A, B>::type;

template <class T> __add_rvalue_reference(T) declval();

template <class T> struct remove_addrspace : __identity<T> {};
template <class T> struct remove_addrspace<device T> : __identity<T> {};
template <class T> struct remove_addrspace<threadgroup T> : __identity<T> {};
template <class T> struct remove_addrspace<constant T> : __identity<T> {};
template <class T> using remove_addrspace_t = typename remove_addrspace<T>::type;

// T with no reference, qualifier or address space.
template <class T> using __plain = __typeof_unqual__(remove_addrspace_t<__remove_reference_t(T)>);

// A scalar counts as one lane of itself.
template <class T> struct __shape {
    using lane = T;
    template <class U> using with_lanes = U;
    static constexpr int width = 1;
};
template <class T, int N> struct __shape<vec<T, N>> {
    using lane = T;
    template <class U> using with_lanes = vec<U, N>;
    static constexpr int width = N;
};
template <class T, int N> struct __shape<packed_vec<T, N>> : __shape<vec<T, N>> {};

// For float4 these are float, 4 and, with U as int, int4.
template <class T> using __lane = typename __shape<__plain<T>>::lane;
template <class T> constexpr int __width = __shape<__plain<T>>::width;
template <class T, class U>
using __with_lanes = typename __shape<__plain<T>>::template with_lanes<U>;

template <class T> constexpr bool __is_vector = !__is_same(__lane<T>, __plain<T>);
template <class T> struct vec_elements : integral_constant<int, __width<T>> {};

#define __TRANSFORM(name, ...)                                                                     \
    template <class T> struct name : __identity<__VA_ARGS__> {};                                   \
    template <class T> using name##_t = typename name<T>::type;
__TRANSFORM(add_const, const T)
__TRANSFORM(add_cv, const volatile T)
__TRANSFORM(add_lvalue_reference, __add_lvalue_reference(T))
__TRANSFORM(add_pointer, __add_pointer(T))
__TRANSFORM(add_rvalue_reference, __add_rvalue_reference(T))
__TRANSFORM(add_volatile, volatile T)
__TRANSFORM(decay, __decay(T))
__TRANSFORM(make_scalar, __lane<T>)
__TRANSFORM(make_signed, __with_lanes<T, __make_signed(__lane<T>)>)
__TRANSFORM(make_unsigned, __with_lanes<T, __make_unsigned(__lane<T>)>)
__TRANSFORM(remove_all_extents, __remove_all_extents(T))
__TRANSFORM(remove_const, __remove_const(T))
__TRANSFORM(remove_cv, __remove_cv(T))
__TRANSFORM(remove_extent, __remove_extent(T))
__TRANSFORM(remove_pointer, __remove_pointer(T))
__TRANSFORM(remove_reference, __remove_reference_t(T))
__TRANSFORM(remove_volatile, __remove_volatile(T))
__TRANSFORM(underlying_type, __underlying_type(T))
#undef __TRANSFORM

#define __PREDICATE(name, ...)                                                                     \
    template <class T> struct name : bool_constant<__VA_ARGS__> {};                                \
    template <class T> constexpr bool name##_v = name<T>::value;
__PREDICATE(is_array, __is_array(T))
__PREDICATE(is_class, __is_class(T) && !__is_vector<T>)
__PREDICATE(is_const, __is_const(T))
__PREDICATE(is_enum, __is_enum(T))
__PREDICATE(is_function, __is_function(T))
__PREDICATE(is_lvalue_reference, __is_lvalue_reference(T))
__PREDICATE(is_pointer, __is_pointer(T))
__PREDICATE(is_reference, __is_reference(T))
__PREDICATE(is_rvalue_reference, __is_rvalue_reference(T))
__PREDICATE(is_scalar, __is_scalar(T))
__PREDICATE(is_union, __is_union(T))
__PREDICATE(is_vector, !__is_reference(T) && __is_vector<T>)
__PREDICATE(is_void, __is_void(T))
__PREDICATE(is_volatile, __is_volatile(T))
__PREDICATE(negation, !T::value)

// A vector answers these for its lanes.
__PREDICATE(is_arithmetic, !__is_reference(T) && __is_arithmetic(__lane<T>))
__PREDICATE(is_floating_point, !__is_reference(T) && __is_floating_point(__lane<T>))
__PREDICATE(is_integral, !__is_reference(T) && __is_integral(__lane<T>))
__PREDICATE(is_signed, !__is_reference(T) && __is_signed(__lane<T>))
__PREDICATE(is_unsigned, !__is_reference(T) && __is_unsigned(__lane<T>))
#undef __PREDICATE

#define __RELATION(name)                                                                           \
    template <class A, class B> struct name : bool_constant<__##name(A, B)> {};                    \
    template <class A, class B> constexpr bool name##_v = __##name(A, B);
__RELATION(is_base_of)
__RELATION(is_convertible)
__RELATION(is_same)
#undef __RELATION

template <class... Traits> struct conjunction : bool_constant<(Traits::value && ...)> {};
template <class... Traits> struct disjunction : bool_constant<(Traits::value || ...)> {};
template <class... Traits> constexpr bool conjunction_v = conjunction<Traits...>::value;
template <class... Traits> constexpr bool disjunction_v = disjunction<Traits...>::value;

// A private name of Apple's that libraries use.
template <class... Traits> using _disjunction = disjunction<Traits...>;

template <class T, class... Others> struct common_type : decay<T> {};
template <class A, class B, class... Others>
struct common_type<A, B, Others...>
    : common_type<decltype(true ? declval<A>() : declval<B>()), Others...> {};
template <class... Types> using common_type_t = typename common_type<Types...>::type;

} // namespace metal
