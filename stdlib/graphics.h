// Enough of the graphics stages that an app's shader file loads whole. The functions have no
// bodies, so a kernel that calls one is refused.
#pragma once

struct MTLQuadTessellationFactorsHalf {
    half edgeTessellationFactor[4];
    half insideTessellationFactor[2];
};

struct MTLTriangleTessellationFactorsHalf {
    half edgeTessellationFactor[3];
    half insideTessellationFactor;
};

namespace metal {

template <class T> T dfdx(T);
template <class T> T dfdy(T);
template <class T> T fwidth(T);
void discard_fragment();
uint get_num_samples();
float2 get_sample_position(uint index);

template <class T> struct patch_control_point {
    size_t size() const;
    T operator[](size_t index) const;
};

namespace interpolation {
struct perspective {};
struct no_perspective {};
} // namespace interpolation

template <class T, class Interpolation> struct interpolant {
    T interpolate_at_center() const;
    T interpolate_at_centroid() const;
    T interpolate_at_offset(float2 offset) const;
    T interpolate_at_sample(uint sample) const;
};

enum class topology { point, line, triangle };

template <class Vertex, class Primitive, size_t MaxVertices, size_t MaxPrimitives, topology>
struct mesh {
    void set_vertex(uint index, Vertex);
    void set_primitive(uint index, conditional_t<__is_void(Primitive), int, Primitive>);
    void set_primitive_count(uint count);
    void set_index(uint index, uchar value);
    void set_indices(uint index, uchar2 values);
    void set_indices(uint index, uchar4 values);
};

struct mesh_grid_properties {
    void set_threadgroups_per_grid(uint3 size);
};

} // namespace metal
