// The mathematical constants, as float, half and bfloat.
#pragma once

#define M_E_F 2.71828182846f
#define M_LOG2E_F 1.44269504089f
#define M_LOG10E_F 0.434294481903f
#define M_LN2_F 0.69314718056f
#define M_LN10_F 2.30258509299f
#define M_PI_F 3.14159265359f
#define M_PI_2_F 1.57079632679f
#define M_PI_4_F 0.785398163397f
#define M_1_PI_F 0.318309886184f
#define M_2_PI_F 0.636619772368f
#define M_2_SQRTPI_F 1.1283791671f
#define M_SQRT2_F 1.41421356237f
#define M_SQRT1_2_F 0.707106781187f

#define M_E_H half(M_E_F)
#define M_LOG2E_H half(M_LOG2E_F)
#define M_LOG10E_H half(M_LOG10E_F)
#define M_LN2_H half(M_LN2_F)
#define M_LN10_H half(M_LN10_F)
#define M_PI_H half(M_PI_F)
#define M_PI_2_H half(M_PI_2_F)
#define M_PI_4_H half(M_PI_4_F)
#define M_1_PI_H half(M_1_PI_F)
#define M_2_PI_H half(M_2_PI_F)
#define M_2_SQRTPI_H half(M_2_SQRTPI_F)
#define M_SQRT2_H half(M_SQRT2_F)
#define M_SQRT1_2_H half(M_SQRT1_2_F)

#define M_E_BF bfloat(M_E_F)
#define M_LOG2E_BF bfloat(M_LOG2E_F)
#define M_LOG10E_BF bfloat(M_LOG10E_F)
#define M_LN2_BF bfloat(M_LN2_F)
#define M_LN10_BF bfloat(M_LN10_F)
#define M_PI_BF bfloat(M_PI_F)
#define M_PI_2_BF bfloat(M_PI_2_F)
#define M_PI_4_BF bfloat(M_PI_4_F)
#define M_1_PI_BF bfloat(M_1_PI_F)
#define M_2_PI_BF bfloat(M_2_PI_F)
#define M_2_SQRTPI_BF bfloat(M_2_SQRTPI_F)
#define M_SQRT2_BF bfloat(M_SQRT2_F)
#define M_SQRT1_2_BF bfloat(M_SQRT1_2_F)
