#define BINS 256 // and threads in a group
#define PER_THREAD 16

kernel void histogram(global uint *restrict counts, global const uchar *restrict values)
{
    local uint bins[BINS];
    size_t t = get_local_id(0), group = get_group_id(0);
    bins[t] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint k = 0; k < PER_THREAD; k++) {
        uchar value = values[(group * PER_THREAD + k) * BINS + t];
        atomic_inc(&bins[value]);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_add(&counts[t], bins[t]);
}
