"""Which overload a call picks: mixed scalars and vectors, packed vectors, and Apple's built-ins."""

import numpy as np
import pytest
from evaluation import DTYPES, HEADER, evaluate

import sprue

DECLARATIONS = """
packed_float3 p = v;
half3 hv = half3(v);
half h = hv.y;
bfloat b = bfloat(v.y);
enum { seven = 7 };
struct Wrapped { float value; operator float() const { return value; } } wrapped = {v.y};
struct { operator float3() const { return 2; } } colour;
int exponent;
"""

# With v = (1, 4, 9): the call, the type of its result, and its value.
CALLS = {
    "max(v, 2.0f)": ("float3", [2, 4, 9]),
    "max(2, v)": ("float3", [2, 4, 9]),
    "clamp(v, 2, 5)": ("float3", [2, 4, 5]),
    "clamp(5.0f, 0.0f, v)": ("float3", [1, 4, 5]),
    "mix(0.0f, v, 0.5f)": ("float3", [0.5, 2, 4.5]),
    "mix(1.0f, 3.0f, v / 16)": ("float3", [1.125, 1.5, 2.125]),
    "step(4.0, hv)": ("half3", [0, 1, 1]),
    "pow(hv, 2)": ("half3", [1, 16, 81]),
    "ldexp(v, 1)": ("float3", [2, 8, 18]),
    "select(0.0f, v, v > 1)": ("float3", [0, 4, 9]),
    "select(v, 0, true)": ("float3", [0, 0, 0]),
    "select(1, 2, v > 1)": ("int3", [1, 2, 2]),
    "select(0, v.y, true)": ("float", 4),
    "min(int3(v), 3)": ("int3", [1, 3, 3]),
    "sqrt(p)": ("float3", [1, 2, 3]),
    "dot(p, v)": ("float", 98),
    "dot(v, 1)": ("float", 14),
    "dot(v, {1, 0, 1})": ("float", 10),
    "dot({1, 0, 1}, v)": ("float", 10),
    "distance({v.xy, 0}, v)": ("float", 9),
    "max({5, 5}, v)": ("float3", [5, 5, 9]),
    "mix({0, 0, 1}, 1, v)": ("float3", [1, 4, 1]),
    "min(colour, v)": ("float3", [1, 2, 2]),
    "cross(p, v.zyx)": ("float3", [-32, 80, -32]),
    "simd_sum(p)": ("float3", [1, 4, 9]),
    "sqrt(v.zy)": ("float2", [3, 2]),
    "sqrt(h)": ("half", 2),
    "pow(h, 2)": ("half", 16),
    "pow(v.y, 2)": ("float", 16),
    "sqrt(b)": ("float", 2),
    "abs(b)": ("float", 4),
    "max(b, 5.0f)": ("float", 5),
    "sqrt(wrapped)": ("float", 2),
    "min(seven, int(v.z))": ("int", 7),
    "popcount(seven)": ("int", 3),
    "precise::floor(v / 2)": ("float3", [0, 2, 4]),
    "fast::clamp(v.z, 0.0f, 2.0f)": ("float", 2),
    "__metal_exp2(v.y, __METAL_MAYBE_FAST_MATH__)": ("float", 16),
    "__metal_fmax(v.x, v.y, __METAL_FAST_MATH__)": ("float", 4),
    "__metal_ldexp(v.y, 2, __METAL_PRECISE_MATH__)": ("float", 16),
    "__metal_fma(v.x, v.y, v.z)": ("float", 13),
    "__metal_frexp(v.y, &exponent), exponent": ("int", 3),
    "__metal_simd_shuffle(v.y, 0)": ("float", 4),
    "__metal_simd_xor(v.y)": ("float", 4),
    "__metal_get_simdgroup_size(ushort())": ("ushort", 32),
}


def test_accepted_calls():
    types = {call: type_name for call, (type_name, _) in CALLS.items()}
    results = evaluate(
        types, {"v": np.array([[1, 4, 9]], DTYPES["float"])}, declarations=DECLARATIONS
    )
    assert {call: got[0].tolist() for call, got in results.items()} == {
        call: value for call, (_, value) in CALLS.items()
    }


@pytest.mark.parametrize(
    "statement, message",
    [
        ("sqrt(int2(4))", "no matching function"),
        ("max(float2(1), float3(1))", "no matching function"),
        ("max(1, 2u)", "ambiguous"),
        ("simd_sum(true)", "no matching function"),
        ("simd_and(1.0f)", "no matching function"),
        ("atomic_fetch_max_explicit(f, 1.0f, memory_order_relaxed)", "only for int, uint"),
        ("atomic_load_explicit((device atomic_ulong *)f, memory_order_relaxed)", "only for int"),
        ("atomic_load_explicit(f, memory_order_seq_cst)", "only memory_order_relaxed"),
        ("simdgroup_half8x8 m; simdgroup_load(m, (device float *)f)", "no matching function"),
        ("simdgroup_matrix<float, 16> m", "8 columns and 8 rows"),
    ],
)
def test_refused_calls(statement, message):
    source = f"{HEADER}kernel void k(device atomic_float *f) {{\n#line 100\n{statement};\n}}"
    with pytest.raises(sprue.CompileError, match=f":100:.*{message}"):
        sprue.compile(source).k.pipeline()
