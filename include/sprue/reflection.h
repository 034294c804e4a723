/* What the compiler knows about a function and its arguments.
 *
 * The library allocates these structs, and they live as long as the object that returned them.
 * They grow only at the end, so lists hold pointers; never copy or embed one. */
#ifndef SPRUE_REFLECTION_H
#define SPRUE_REFLECTION_H

#include <sprue/error.h>

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum sprue_scalar {
    SPRUE_SCALAR_NONE = 0,
    SPRUE_SCALAR_BOOL = 1,
    SPRUE_SCALAR_CHAR = 2,
    SPRUE_SCALAR_UCHAR = 3,
    SPRUE_SCALAR_SHORT = 4,
    SPRUE_SCALAR_USHORT = 5,
    SPRUE_SCALAR_INT = 6,
    SPRUE_SCALAR_UINT = 7,
    SPRUE_SCALAR_LONG = 8,
    SPRUE_SCALAR_ULONG = 9,
    SPRUE_SCALAR_HALF = 10,
    SPRUE_SCALAR_BFLOAT = 11,
    SPRUE_SCALAR_FLOAT = 12
} sprue_scalar;

typedef enum sprue_type_kind {
    SPRUE_TYPE_OPAQUE = 0, /* void, or a struct that is only declared; its size is 0 */
    SPRUE_TYPE_SCALAR = 1, /* enums and atomics too */
    SPRUE_TYPE_VECTOR = 2,
    SPRUE_TYPE_MATRIX = 3,
    SPRUE_TYPE_ARRAY = 4,
    SPRUE_TYPE_STRUCT = 5, /* unions too: their members overlap */
    /* These take 8 bytes in an argument buffer: a GPU address or a resource id. */
    SPRUE_TYPE_POINTER = 6,
    SPRUE_TYPE_TEXTURE = 7,
    SPRUE_TYPE_SAMPLER = 8,
    SPRUE_TYPE_COMMAND_BUFFER = 9,
    SPRUE_TYPE_PIPELINE = 10
} sprue_type_kind;

/* The numbers are those of MTLTextureType. */
typedef enum sprue_texture_type {
    SPRUE_TEXTURE_1D = 0,
    SPRUE_TEXTURE_1D_ARRAY = 1,
    SPRUE_TEXTURE_2D = 2,
    SPRUE_TEXTURE_2D_ARRAY = 3,
    SPRUE_TEXTURE_2D_MULTISAMPLE = 4,
    SPRUE_TEXTURE_CUBE = 5,
    SPRUE_TEXTURE_CUBE_ARRAY = 6,
    SPRUE_TEXTURE_3D = 7,
    SPRUE_TEXTURE_2D_MULTISAMPLE_ARRAY = 8,
    SPRUE_TEXTURE_BUFFER = 9
} sprue_texture_type;

typedef enum sprue_access {
    SPRUE_ACCESS_READ = 0,
    SPRUE_ACCESS_READ_WRITE = 1,
    SPRUE_ACCESS_WRITE = 2,
    SPRUE_ACCESS_SAMPLE = 3
} sprue_access;

typedef struct sprue_type sprue_type;

typedef struct sprue_member {
    const char *name;
    uint64_t offset; /* bytes */
    const sprue_type *type;
    uint32_t id;        /* [[id(n)]] in an argument buffer, given or implied */
    uint8_t bit_offset; /* a bit-field: from the low bit of the byte at `offset` */
    uint8_t bit_count;  /* 0 unless a bit-field */
} sprue_member;

struct sprue_type {
    sprue_type_kind kind;
    const char *name; /* as MSL spells it: "float3", "Particle" */
    uint64_t size;    /* bytes, padding included */
    uint64_t alignment;
    sprue_scalar scalar; /* of a scalar, vector or matrix, or what a texture's reads give */
    uint64_t count;      /* a vector's scalars, a matrix's columns or an array's elements */
    /* The type of each of those, `element->size` bytes apart, or a pointer's target. A target that
     * would lead back to a type being described is opaque. */
    const sprue_type *element;
    uint32_t member_count;
    const sprue_member *const *members; /* in declaration order, those of base classes first */
    sprue_texture_type texture_type;
    sprue_access access; /* of a texture or a pointer */
    bool is_depth;       /* depth2d and its kin */
};

typedef enum sprue_argument_kind {
    SPRUE_ARGUMENT_BUFFER = 0,
    SPRUE_ARGUMENT_THREADGROUP = 1,
    SPRUE_ARGUMENT_TEXTURE = 2,
    SPRUE_ARGUMENT_SAMPLER = 3
} sprue_argument_kind;

/* A kernel argument that the host binds. Thread positions are not listed. */
typedef struct sprue_argument {
    const char *name;
    sprue_argument_kind kind;
    uint32_t slot;
    uint32_t slot_count;    /* 1, or the length of an array of textures or samplers */
    const sprue_type *type; /* what a pointer or reference points to; one texture or sampler */
    sprue_access access;
    bool is_constant;  /* in the `constant` address space */
    bool is_reference; /* declared with &, so exactly one value */
    /* Function constants can remove an argument or choose its slot. A pipeline's reflection
     * accounts for them, and for arguments that the code never touches; before that, this is true
     * and such a slot is UINT32_MAX. */
    bool is_used;
    sprue_location location;
} sprue_argument;

typedef struct sprue_constant_info {
    const char *name;
    uint32_t index;
    const sprue_type *type; /* a scalar or a vector */
    sprue_location location;
} sprue_constant_info;

/* The numbers are those of MTLFunctionType. */
typedef enum sprue_stage {
    SPRUE_STAGE_VERTEX = 1,
    SPRUE_STAGE_FRAGMENT = 2,
    SPRUE_STAGE_KERNEL = 3,
    SPRUE_STAGE_VISIBLE = 5,
    SPRUE_STAGE_INTERSECTION = 6,
    SPRUE_STAGE_MESH = 7,
    SPRUE_STAGE_OBJECT = 8
} sprue_stage;

/* What a library knows of a function without compiling it. */
typedef struct sprue_function_info {
    const char *name; /* the host_name, if it has one */
    sprue_stage stage;
    sprue_location location;
} sprue_function_info;

typedef struct sprue_kernel_info {
    const char *name;
    sprue_location location;
    uint32_t argument_count;
    const sprue_argument *const *arguments; /* in declaration order */
    uint32_t constant_count;
    const sprue_constant_info *const *constants; /* those that the kernel mentions */
    uint32_t max_threads;                        /* [[max_total_threads_per_threadgroup]], or 0 */
} sprue_kernel_info;

/* Such as "ushort"; NULL for SPRUE_SCALAR_NONE. */
const char *sprue_scalar_name(sprue_scalar scalar);

/* In bytes; 0 for SPRUE_SCALAR_NONE. */
uint32_t sprue_scalar_size(sprue_scalar scalar);

#ifdef __cplusplus
}
#endif
#endif
