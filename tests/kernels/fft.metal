// A radix-2 Fourier transform in threadgroup memory, with a complex type of the user's own.

// NUMPY: signal = rng.standard_normal((3, 512, 2), np.float32)
// NUMPY: spectrum = np.fft.fft(signal.astype(float) @ [1, 1j])
// NUMPY: want = np.stack([spectrum.real, spectrum.imag], -1).astype(np.float32)
// RUN: %arrays
// RUN: sprue run %s -fno-fast-math --groups 3 --group-size 256 data=signal.npy \
// RUN:   --expect data=want.npy --atol 1e-4

#include <metal_stdlib>
using namespace metal;

struct Complex {
    float2 parts;
};

Complex operator+(Complex a, Complex b) { return {a.parts + b.parts}; }
Complex operator-(Complex a, Complex b) { return {a.parts - b.parts}; }
Complex operator*(Complex a, Complex b)
{
    return {a.parts.xx * b.parts + a.parts.yy * float2(-1, 1) * b.parts.yx};
}

kernel void fft(device Complex *data, uint t [[thread_position_in_threadgroup]],
                uint row [[threadgroup_position_in_grid]])
{
    constexpr uint N = 512;
    threadgroup Complex staged[N];
    data += row * N;
    for (uint i = t; i < N; i += N / 2)
        staged[reverse_bits(i) >> (32 - ctz(N))] = data[i];
    for (uint span = 1; span < N; span <<= 1) {
        threadgroup_barrier(mem_flags::mem_threadgroup);
        uint k = t & (span - 1), low = 2 * (t - k) + k;
        float cosine, sine = sincos(-M_PI_F * k / span, cosine);
        Complex even = staged[low], odd = staged[low + span] * Complex{{cosine, sine}};
        staged[low] = even + odd;
        staged[low + span] = even - odd;
    }
    threadgroup_barrier(mem_flags::mem_threadgroup);
    data[t] = staged[t];
    data[t + N / 2] = staged[t + N / 2];
}
