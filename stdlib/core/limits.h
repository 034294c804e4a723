// The ranges of the scalar types, as macros and as numeric_limits.
#pragma once

#define CHAR_BIT 8
#define CHAR_MAX 127
#define CHAR_MIN (-128)
#define SCHAR_MAX 127
#define SCHAR_MIN (-128)
#define UCHAR_MAX 255
#define SHRT_MAX 32767
#define SHRT_MIN (-32768)
#define USHRT_MAX 65535
#define INT_MAX 2147483647
#define INT_MIN (-INT_MAX - 1)
#define UINT_MAX 4294967295u
#define LONG_MAX 9223372036854775807l
#define LONG_MIN (-LONG_MAX - 1)
#define ULONG_MAX 18446744073709551615ul

#define FLT_DIG 6
#define FLT_DECIMAL_DIG 9
#define FLT_MANT_DIG 24
#define FLT_MAX_10_EXP 38
#define FLT_MAX_EXP 128
#define FLT_MIN_10_EXP (-37)
#define FLT_MIN_EXP (-125)
#define FLT_RADIX 2
#define FLT_MAX 0x1.fffffep127f
#define FLT_MIN 0x1p-126f
#define FLT_EPSILON 0x1p-23f

#define HALF_DIG 3
#define HALF_DECIMAL_DIG 5
#define HALF_MANT_DIG 11
#define HALF_MAX_10_EXP 4
#define HALF_MAX_EXP 16
#define HALF_MIN_10_EXP (-4)
#define HALF_MIN_EXP (-13)
#define HALF_RADIX 2
#define HALF_MAX half(0x1.ffcp15f)
#define HALF_MIN half(0x1p-14f)
#define HALF_EPSILON half(0x1p-10f)

#define BFLT_DIG 2
#define BFLT_DECIMAL_DIG 4
#define BFLT_MANT_DIG 8
#define BFLT_MAX_10_EXP 38
#define BFLT_MAX_EXP 128
#define BFLT_MIN_10_EXP (-37)
#define BFLT_MIN_EXP (-125)
#define BFLT_RADIX 2
#define BFLT_MAX bfloat(0x1.fep127f)
#define BFLT_MIN bfloat(0x1p-126f)
#define BFLT_EPSILON bfloat(0x1p-7f)

#define INFINITY __builtin_inff()
#define NAN __builtin_nanf("")
#define HUGE_VALF INFINITY
#define HUGE_VALH half(INFINITY)
#define HUGE_VALBF bfloat(INFINITY)
#define MAXFLOAT FLT_MAX
#define MAXHALF HALF_MAX
#define MAXBFLOAT BFLT_MAX

namespace metal {

enum float_denorm_style { denorm_indeterminate = -1, denorm_absent, denorm_present };

enum float_round_style {
    round_indeterminate = -1,
    round_toward_zero,
    round_to_nearest,
    round_toward_infinity,
    round_toward_neg_infinity
};

// Libraries specialise this private name of Apple's, second parameter and all, for their own types.
template <class T, class = void> struct _numeric_limits_impl {
    static constexpr bool is_specialized = false;
};

template <class T> struct __common_limits {
    static constexpr bool is_specialized = true;
    static constexpr bool is_signed = __is_signed(T);
    static constexpr bool is_integer = __is_integral(T);
    static constexpr bool is_exact = is_integer;
    static constexpr bool is_bounded = true;
    static constexpr bool is_modulo = __is_unsigned(T) && !__is_same(T, bool);
    static constexpr bool is_iec559 = false;
    static constexpr bool has_infinity = !is_integer;
    static constexpr bool has_quiet_NaN = !is_integer;
    static constexpr bool has_signaling_NaN = false;
    static constexpr bool has_denorm_loss = false;
    static constexpr bool traps = false;
    static constexpr bool tinyness_before = false;
    static constexpr float_denorm_style has_denorm = is_integer ? denorm_absent : denorm_present;
    static constexpr float_round_style round_style =
        is_integer ? round_toward_zero : round_to_nearest;
    static constexpr int radix = 2;

    static constexpr T infinity() { return T(is_integer ? 0 : INFINITY); }
    static constexpr T quiet_NaN() { return T(is_integer ? 0 : NAN); }
    static constexpr T signaling_NaN() { return quiet_NaN(); }
    static constexpr T round_error() { return T(is_integer ? 0 : 0.5f); }
};

template <class T>
struct _numeric_limits_impl<T, enable_if_t<__is_integral(T)>> : __common_limits<T> {
    static constexpr int digits = __is_same(T, bool) ? 1 : 8 * sizeof(T) - __is_signed(T);
    static constexpr int digits10 = digits * 3 / 10;
    static constexpr int max_digits10 = 0;
    static constexpr int min_exponent = 0, min_exponent10 = 0, max_exponent = 0, max_exponent10 = 0;

    static constexpr T max() { return T(ULONG_MAX >> (64 - digits)); }
    static constexpr T min() { return T(__is_signed(T) ? -long(max()) - 1 : 0); }
    static constexpr T lowest() { return min(); }
    static constexpr T epsilon() { return 0; }
    static constexpr T denorm_min() { return 0; }
};

#define __FLOAT_LIMITS(T, PREFIX)                                                                  \
    template <> struct _numeric_limits_impl<T> : __common_limits<T> {                              \
        static constexpr int digits = PREFIX##_MANT_DIG;                                           \
        static constexpr int digits10 = PREFIX##_DIG;                                              \
        static constexpr int max_digits10 = PREFIX##_DECIMAL_DIG;                                  \
        static constexpr int min_exponent = PREFIX##_MIN_EXP;                                      \
        static constexpr int min_exponent10 = PREFIX##_MIN_10_EXP;                                 \
        static constexpr int max_exponent = PREFIX##_MAX_EXP;                                      \
        static constexpr int max_exponent10 = PREFIX##_MAX_10_EXP;                                 \
                                                                                                   \
        static constexpr T max() { return PREFIX##_MAX; }                                          \
        static constexpr T min() { return PREFIX##_MIN; }                                          \
        static constexpr T lowest() { return -max(); }                                             \
        static constexpr T epsilon() { return PREFIX##_EPSILON; }                                  \
        static constexpr T denorm_min() { return min() * epsilon(); }                              \
    };
__FLOAT_LIMITS(float, FLT)
__FLOAT_LIMITS(half, HALF)
__FLOAT_LIMITS(bfloat, BFLT)
#undef __FLOAT_LIMITS

template <class T, int N> struct _numeric_limits_impl<vec<T, N>> : _numeric_limits_impl<T> {
#define __IN_EVERY_LANE(name)                                                                      \
    static constexpr vec<T, N> name() { return _numeric_limits_impl<T>::name(); }
    __IN_EVERY_LANE(denorm_min)
    __IN_EVERY_LANE(epsilon)
    __IN_EVERY_LANE(infinity)
    __IN_EVERY_LANE(lowest)
    __IN_EVERY_LANE(max)
    __IN_EVERY_LANE(min)
    __IN_EVERY_LANE(quiet_NaN)
#undef __IN_EVERY_LANE
};

template <class T> struct numeric_limits : _numeric_limits_impl<__plain<T>> {};

} // namespace metal
