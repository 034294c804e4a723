/* Included by kernels and hosts alike. */
#pragma once

#include <simd/simd.h>

typedef struct Transform {
    float scale;
    vector_float3 shift;
    matrix_float3x3 rotation;
    float spare[2];
} Transform;
