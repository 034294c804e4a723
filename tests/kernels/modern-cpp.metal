// The C++ that kernel libraries are written in, with values that differ from lane to lane.

// NUMPY: i = np.arange(50)
// NUMPY: want = np.stack([i % 8 + 8 * ((i + 16) % 32 - 16), 126 + np.frexp(i + 1)[1], 6 * i + 4,
// NUMPY:                  (i % 10) ** 2, np.frombuffer(b"sprue", np.uint8)[i % 5], 3 * i + i // 7,
// NUMPY:                  np.choose(i % 3, [i, -i, i * i]), np.where(i % 2, 12, 132),
// NUMPY:                  np.choose(i % 2, [2.5 * 2, 4 * 3])], 1).astype(np.int32)
// RUN: %arrays
// RUN: sprue run %s --threads 50 out=zeros:450 --expect out=want.npy

#include <metal_stdlib>
using namespace metal;

namespace user {

struct Fields {
    uint low : 3;
    int middle : 5;
    uint : 0;
    bool flag : 1;
};

union Bits {
    float number;
    uint word;
};

template <typename T> T sum(T last) { return last; }
template <typename T, typename... Rest>
T sum(T first, Rest... rest) { return first + sum(rest...); }

struct Squares {
    int of[10];
    constexpr Squares() : of()
    {
        for (int k = 0; k < 10; k++)
            of[k] = k * k;
    }
};
constexpr constant Squares squares;

constant char name[] = "sprue";

template <typename Derived> struct Twice {
    int base;
    int twice() const { return 2 * static_cast<const thread Derived *>(this)->once(); }
};

struct Offset : Twice<Offset> {
    static constexpr constant int divisor = 7;
    Offset(int from) { base = from; }
    int once() const { return base; }
    int operator()() const { return twice() + base + base / divisor; }
};

enum class Operation : uchar { keep, negate, square };

int apply(Operation operation, int x)
{
    switch (operation) {
    case Operation::keep:
        return x;
    case Operation::negate:
        return -x;
    case Operation::square:
        return x * x;
    }
}

struct Appender {
    thread int &digits;
    int digit;
    ~Appender() { digits = digits * 10 + digit; }
};

void leave(thread int &digits, bool early)
{
    Appender outer{digits, 2};
    digits = 1;
    if (early)
        return;
    Appender inner{digits, 3};
}

struct Material {
    float3 tint;
    short weight;
};
constant Material materials[] = {{float3(1, 2.5f, 0), 2}, {{0, 4, 1}, 3}};

} // namespace user

kernel void features(device int *out, uint position [[thread_position_in_grid]])
{
    using namespace user;
    const int i = position;
    out += 9 * i;

    Fields fields{};
    fields.low = i;
    fields.middle = i;
    fields.flag = true;
    *out++ = fields.flag * (fields.low + 8 * fields.middle);

    Bits bits;
    bits.number = i + 1;
    *out++ = bits.word >> 23;
    *out++ = sum(i, 2 * i, 4, 3 * i);
    *out++ = squares.of[i % 10];
    *out++ = name[i % (sizeof name - 1)];
    *out++ = Offset(i)();
    *out++ = apply(static_cast<Operation>(i % 3), i);

    int digits;
    leave(digits, i & 1);
    *out++ = digits;

    constant Material &material = materials[i % 2];
    *out = material.tint.g * material.weight;
}
