#define SOFTENING 0.01f

kernel void nbody(global float4 *restrict accelerations, global const float4 *restrict bodies,
                  uint n)
{
    size_t i = get_global_id(0);
    float3 position = bodies[i].xyz, sum = 0;
    for (uint j = 0; j < n; j++) {
        float4 other = bodies[j];
        float3 d = other.xyz - position;
        float inverse = rsqrt(dot(d, d) + SOFTENING);
        sum += d * (other.w * inverse * inverse * inverse);
    }
    accelerations[i] = (float4)(sum, 0);
}
