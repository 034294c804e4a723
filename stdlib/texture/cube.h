// The faces of a cube, in the order +X, -X, +Y, -Y, +Z, -Z.
#pragma once

namespace metal::__texture
{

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

// Folds a texel that lies past an edge of its face onto the neighbouring face, and returns that
// face. One that lies past a corner is folded along its row.
inline uint fold_over_edge(uint face, float size, float &column, float &row)
{
    // In half texels from the cube's centre, every coordinate is a whole number.
    float x = 2.0f * column + 1.0f - size, y = 2.0f * row + 1.0f - size;
    bool is_past_x = __math::fabs(x) > size;
    float excess = __math::at_least(__math::fabs(is_past_x ? x : y) - size, 0.0f);
    float y_limit = is_past_x ? size - 1.0f : size;
    point d = out_of_face(face, {limit(x, -size, size), limit(y, -y_limit, y_limit),
                                 __math::at_least(size - excess, 1.0f - size)});
    uint neighbour = face_towards(d);
    point p = into_face(neighbour, d);
    column = (p.x + size - 1.0f) * 0.5f;
    row = (p.y + size - 1.0f) * 0.5f;
    return neighbour;
}

} // namespace metal::__texture
