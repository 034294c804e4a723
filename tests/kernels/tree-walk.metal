// Each thread walks a tree with a private stack of structs, to sum the leaves in a range of its
// own.

// NUMPY: leaves = rng.integers(-50, 50, 256, np.int32)
// NUMPY: sums = np.concatenate([[0], *(leaves.reshape(1 << d, -1).sum(1) for d in range(9))])
// NUMPY: sums = sums.astype(np.int32)
// NUMPY: ranges = np.sort(rng.integers(0, 257, (777, 2), np.uint16))
// NUMPY: want = np.array([leaves[a:b].sum() for a, b in ranges], np.int32)
// RUN: %arrays
// RUN: sprue run %s --threads 777 sums=sums.npy ranges=ranges.npy out=zeros:777 \
// RUN:   --expect out=want.npy

#include <metal_stdlib>
using namespace metal;

template <typename T, int Capacity> class Stack {
  public:
    void push(const thread T &item) { items[count++] = item; }
    T pop() { return items[--count]; }
    explicit operator bool() const { return count > 0; }

  private:
    array<T, Capacity> items;
    uchar count = 0;
};

struct Visit {
    ushort2 span;
    uint node;
    bool root = false;
};

kernel void range_sums(device const int *sums, device const ushort2 *ranges, device int *out,
                       uint i [[thread_position_in_grid]])
{
    const ushort2 wanted = ranges[i];
    Stack<Visit, 12> pending;
    pending.push({{0, 256}, 1, true});
    int sum = 0;
    while (pending) {
        Visit at = pending.pop();
        if (at.root != (at.node == 1))
            sum += 100000;
        if (at.span.y <= wanted.x || at.span.x >= wanted.y)
            continue;
        if (at.span.x >= wanted.x && at.span.y <= wanted.y) {
            sum += sums[at.node];
            continue;
        }
        ushort middle = hadd(at.span.x, at.span.y);
        pending.push({ushort2(at.span.x, middle), 2 * at.node});
        pending.push({ushort2(middle, at.span.y), 2 * at.node + 1});
    }
    out[i] = sum;
}
