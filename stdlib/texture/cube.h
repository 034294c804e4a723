// The faces of a cube, in the order +X, -X, +Y, -Y, +Z, -Z.
#pragma once

#include "format.h"

namespace metal::__texture {

enum { CUBE_FACES = 6 };

struct point {
    float x, y, z;
    template <class P> auto &operator[](this P &p, uint axis) { return (&p.x)[axis]; }
};

// Ties go to z, then to y.
inline uint face_towards(point d)
{
    float x = __math::fabs(d.x), y = __math::fabs(d.y), z = __math::fabs(d.z);
    return z >= x & z >= y ? 4 + (d.z < 0.0f) : y >= x ? 2 + (d.y < 0.0f) : d.x < 0.0f;
}

// In a face's own frame x runs along its rows, y down its columns, and z out through its middle.
inline point into_face(uint face, point d)
{
    float sign = face & 1 ? -1.0f : 1.0f;
    return {face < 2   ? -sign * d.z
            : face < 4 ? d.x
                       : sign * d.x,
            face >> 1 == 1 ? sign * d.z : -d.y,
            sign * (face < 2   ? d.x
                    : face < 4 ? d.y
                               : d.z)};
}

inline point out_of_face(uint face, point p)
{
    float sign = face & 1 ? -1.0f : 1.0f;
    return {face < 2   ? sign * p.z
            : face < 4 ? p.x
                       : sign * p.x,
            face >> 1 == 1 ? sign * p.z : -p.y,
            face < 2 ? -sign * p.x : sign * (face < 4 ? p.y : p.z)};
}

// Folds a texel that lies past one edge of its face onto the neighbouring face, and returns the
// face that it is on.
inline uint fold_over_edge(uint face, float size, point &index)
{
    // In half texels from the cube's centre, every coordinate is a whole number.
    float x = 2.0f * index.x + 1.0f - size, y = 2.0f * index.y + 1.0f - size;
    float reach = __math::fmax3(__math::fabs(x), __math::fabs(y), size);
    point d = out_of_face(face, {limit(x, -size, size), limit(y, -size, size),
                                 __math::at_least(2.0f * size - reach, 1.0f - size)});
    uint neighbour = face_towards(d);
    point p = into_face(neighbour, d);
    index = {(p.x + size - 1.0f) * 0.5f, (p.y + size - 1.0f) * 0.5f};
    return neighbour;
}

} // namespace metal::__texture
