"""simdgroup_matrix against NumPy, with the lane layout that programs rely on."""

import numpy as np
import pytest
from evaluation import DTYPES, HEADER

import sprue

SOURCE = """
kernel void move(device const T *in, device T *out, device T *elements, constant uint4 &how,
                 ushort lane [[thread_index_in_simdgroup]])
{
    threadgroup T staged[64];
    simdgroup_matrix<T, 8, 8> m;
    simdgroup_load(m, in, 24, ulong2(how.xy), how.z);
    elements[2 * lane] = m.thread_elements()[0];
    elements[2 * lane + 1] = m.thread_elements()[1];
    simdgroup_store(m, staged);
    simdgroup_barrier(mem_flags::mem_threadgroup);
    simdgroup_load(m, staged);
    simdgroup_store(m, out, 24, ulong2(how.yx), how.w);
}

kernel void multiply(device const T *a, device const T *b, device const Sum *c, device Sum *out,
                     device T *same_type, uint simdgroup [[simdgroup_index_in_threadgroup]])
{
    simdgroup_matrix<T, 8> left, right;
    simdgroup_matrix<Sum, 8> sum, result;
    simdgroup_load(left, a + 64 * simdgroup);
    simdgroup_load(right, b + 64 * simdgroup);
    simdgroup_load(sum, c + 64 * simdgroup);
    simdgroup_store(left * right, same_type + 64 * simdgroup);

    out += 4 * 64 * simdgroup;
    simdgroup_multiply(result, left, right);
    simdgroup_store(result, out);
    simdgroup_multiply_accumulate(sum, left, right, sum);
    simdgroup_store(sum, out + 64);
    simdgroup_store(simdgroup_matrix<Sum, 8>(Sum(3)), out + 128);
    simdgroup_store(make_filled_simdgroup_matrix<Sum, 8>(Sum(5)), out + 192);
}
"""
TESTED = [SOURCE]


def compile_for(scalar, sum_scalar):
    return sprue.compile(HEADER + SOURCE, macros={"T": scalar, "Sum": sum_scalar})


@pytest.mark.parametrize("scalar", ["float", "half", "bfloat"])
def test_loads_and_stores(scalar):
    library = compile_for(scalar, scalar)
    source = (np.arange(24 * 20) % 251).astype(DTYPES[scalar]).reshape(20, 24)
    for load_turned, store_turned in [(0, 0), (0, 1), (1, 0), (1, 1)]:
        out, elements = np.zeros_like(source), np.zeros((32, 2), source.dtype)
        how = np.uint32([11, 3, load_turned, store_turned])
        library.move(source, out, elements, how, groups=1, group_size=32)

        tile = source[3:11, 11:19].T if load_turned else source[3:11, 11:19]
        expected = np.zeros_like(source)
        expected[11:19, 3:11] = tile.T if store_turned else tile
        assert (out == expected).all()
        for lane in range(32):
            b4, b3, b2, b1, b0 = map(int, f"{lane:05b}")
            row, column = 4 * b4 + 2 * b2 + b1, 4 * b3 + 2 * b0
            assert (elements[lane] == tile[row, column : column + 2]).all()


@pytest.mark.parametrize(
    "scalar, sum_scalar",
    [("float", "float"), ("half", "half"), ("half", "float"), ("bfloat", "float")],
)
def test_products(scalar, sum_scalar, rng):
    a, b, c = rng.integers(-5, 6, (3, 3, 8, 8))
    out = np.zeros((3, 4, 8, 8), DTYPES[sum_scalar])
    same_type = np.zeros((3, 8, 8), DTYPES[scalar])
    arrays = [a.astype(same_type.dtype), b.astype(same_type.dtype), c.astype(out.dtype)]
    compile_for(scalar, sum_scalar).multiply(*arrays, out, same_type, groups=1, group_size=96)
    assert (same_type.astype(np.float64) == a @ b).all()
    assert (out[:, 0] == a @ b).all()
    assert (out[:, 1] == a @ b + c).all()
    assert (out[:, 2] == 3 * np.eye(8)).all()
    assert (out[:, 3] == 5).all()
