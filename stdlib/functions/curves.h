// Positions and derivatives on curves. Each curve is first put in the form of a polynomial in t.
#pragma once

#include "lanewise.h"

namespace metal {

namespace __curves {

// c0 + c1 t + c2 t^2 + c3 t^3
template <class P> struct cubic {
    P c0, c1, c2, c3;

    P position(float t) const { return ((c3 * t + c2) * t + c1) * t + c0; }
    P derivative(float t) const { return (3.0f * c3 * t + 2.0f * c2) * t + c1; }
    P second_derivative(float t) const { return 6.0f * c3 * t + 2.0f * c2; }
};

template <class P> cubic<P> bezier(P p0, P p1, P p2)
{
    return {p0, 2.0f * (p1 - p0), p0 - 2.0f * p1 + p2, P(0.0f)};
}

template <class P> cubic<P> bezier(P p0, P p1, P p2, P p3)
{
    return {p0, 3.0f * (p1 - p0), 3.0f * (p0 - 2.0f * p1 + p2), p3 - p0 + 3.0f * (p1 - p2)};
}

template <class P> cubic<P> bspline(P p0, P p1, P p2)
{
    return {0.5f * (p0 + p1), p1 - p0, 0.5f * (p0 + p2) - p1, P(0.0f)};
}

template <class P> cubic<P> bspline(P p0, P p1, P p2, P p3)
{
    return {(p0 + 4.0f * p1 + p2) / 6.0f, 0.5f * (p2 - p0), 0.5f * (p0 + p2) - p1,
            (p3 - p0) / 6.0f + 0.5f * (p1 - p2)};
}

template <class P> cubic<P> hermite(P p0, P p1, P m0, P m1)
{
    return {p0, m0, 3.0f * (p1 - p0) - 2.0f * m0 - m1, 2.0f * (p0 - p1) + m0 + m1};
}

template <class P> cubic<P> catmull_rom(P p0, P p1, P p2, P p3)
{
    return __curves::hermite(p1, p2, 0.5f * (p2 - p0), 0.5f * (p3 - p1));
}

} // namespace __curves

#define __ON_CURVE(name, curve, quantity)                                                          \
    template <class P, class... Others,                                                            \
              __IF(__is_real<__lane<P>> && (__is_same(P, Others) && ...))>                         \
    auto name(__lane<P> t, P first, Others... others)                                              \
        -> decltype(__curves::curve(first, others...), P())                                        \
    {                                                                                              \
        using Wide = __with_lanes<P, float>;                                                       \
        return P(__curves::curve(Wide(first), Wide(others)...).quantity(t));                       \
    }
#define __CURVE(curve)                                                                             \
    __ON_CURVE(curve, curve, position);                                                            \
    __ON_CURVE(curve##_derivative, curve, derivative);                                             \
    __ON_CURVE(curve##_second_derivative, curve, second_derivative)
__CURVE(bezier);
__CURVE(bspline);
__CURVE(catmull_rom);
__CURVE(hermite);
#undef __CURVE
#undef __ON_CURVE

} // namespace metal
