// Sizes, alignments, literals, traits and limits, all known at compile time.

// RUN: sprue compile %s 2>&1 | count 0

#include <metal_stdlib>
#include <simd/simd.h>
using namespace metal;

#define LAYOUT(T, size, alignment) static_assert(sizeof(T) == size && alignof(T) == alignment, #T)
LAYOUT(bool3, 4, 4);
LAYOUT(char2, 2, 2);
LAYOUT(half3, 8, 8);
LAYOUT(bfloat4, 8, 8);
LAYOUT(float3, 16, 16);
LAYOUT(long3, 32, 32);
LAYOUT(packed_half3, 6, 2);
LAYOUT(packed_float3, 12, 4);
LAYOUT(half2x3, 16, 8);
LAYOUT(float3x3, 48, 16);
LAYOUT(float4x2, 32, 8);
LAYOUT(atomic_uint, 4, 4);
LAYOUT(size_t, 8, 8);

// These three go wrong unless vectors count as plain data.
struct __attribute__((packed)) Tight {
    float a;
    float4 v;
};
#pragma pack(push, 4)
struct Snug {
    float a;
    float4 v;
};
#pragma pack(pop)
struct Base {
    float4 v;
    float a;
};
struct Derived : Base {
    float b;
};
LAYOUT(Tight, 20, 1);
LAYOUT(Snug, 20, 4);
LAYOUT(Derived, 48, 16);

#define TYPE(expression, T) static_assert(is_same_v<decltype(expression), T>, #expression)
TYPE(1.0, float);
TYPE(1e3, float);
TYPE(0x1p-3, float);
TYPE(1.0h, half);
TYPE(2h, half);
TYPE(1.5bf, bfloat);
TYPE(1ULL, ulong);
TYPE(0xE, int);
TYPE(1.0h * 2, half);
TYPE(1.0h * 2.0, float);
TYPE(half2() * 2.0, half2);
TYPE(float3() < 1, bool3);
TYPE(packed_float3() + packed_float3(), float3);
TYPE(float4().zyx, float3);
TYPE(float2x3() * float4x2(), float4x3);
TYPE(vector_uint2(), uint2);
TYPE(simd::float3(), float3);
TYPE(matrix_half3x2(), half3x2);

typedef float Native __attribute__((ext_vector_type(4)));
template <class T, int N> using NativeOf = T __attribute__((ext_vector_type(N)));
static_assert(is_same_v<Native, float4> && is_same_v<NativeOf<int, 2>, int2>);

template <class T, size_t N> constexpr size_t width(vec<T, N>) { return N; }
static_assert(width(short3()) == 3);

static_assert(is_floating_point_v<half4> && !is_scalar_v<half4> && is_signed_v<char>);
static_assert(is_same_v<make_unsigned_t<int2>, uint2> && is_same_v<make_scalar_t<half3>, half>);
static_assert(is_same_v<remove_addrspace_t<device float>, float>);

static_assert(numeric_limits<short>::min() == -32768 && numeric_limits<ulong>::max() == ~0ul);
static_assert(numeric_limits<half>::max() == 65504 && numeric_limits<half>::epsilon() == 0x1p-10);
static_assert(as_type<ushort>(numeric_limits<half>::denorm_min()) == 1);
static_assert(as_type<ushort>(numeric_limits<bfloat>::max()) == 0x7f7f);
static_assert(as_type<uint>(numeric_limits<float>::lowest()) == 0xff7fffff);
static_assert(numeric_limits<int>::digits10 == 9 && numeric_limits<uchar>::digits == 8);

constexpr float3 worked_out(float3 v)
{
    v.x += 1;
    v.zy *= 2;
    v[2] += 1;
    return v * v;
}
static_assert(worked_out(1).r == 4 && worked_out(1).g == 4 && worked_out(1).zx.x == 9);
static_assert((float2x2(1, 2, 3, 4) * float2(1, 10)).y == 42);
