/* Argument encoders fill argument buffers by [[id(n)]], for programs that do not write
 * sprue_resource_id() values into the struct themselves. An argument buffer keeps nothing alive. */
#ifndef SPRUE_ARGUMENTS_H
#define SPRUE_ARGUMENTS_H

#include <sprue/object.h>
#include <sprue/reflection.h>

#ifdef __cplusplus
extern "C" {
#endif

/* One member of an argument buffer, as MTLArgumentDescriptor gives it. This struct never grows. */
typedef struct sprue_argument_member {
    uint32_t id;
    sprue_type_kind kind;  /* any but opaque, array and struct */
    sprue_scalar scalar;   /* of a scalar, vector or matrix */
    uint32_t rows;         /* a vector's scalars, or those of a matrix's column */
    uint32_t columns;      /* of a matrix */
    uint32_t array_length; /* 0: not an array; each element takes an id */
    uint32_t alignment;    /* 0: the type's own */
} sprue_argument_member;

/* The layout comes from exactly one of `function`, `parent` and `members`. */
typedef struct sprue_argument_encoder_desc {
    size_t struct_size;
    const char *label;
    sprue_function *function; /* the struct that its buffer at `slot` points to */
    uint32_t slot;
    sprue_argument_encoder *parent; /* the struct that its pointer with `id` points to */
    uint32_t id;
    const sprue_argument_member *members; /* in rising order of id */
    uint32_t member_count;
} sprue_argument_encoder_desc;

sprue_status sprue_argument_encoder_create(sprue_device *device,
                                           const sprue_argument_encoder_desc *desc,
                                           sprue_argument_encoder **out, sprue_error **error);

/* Of one struct, in bytes. */
uint64_t sprue_argument_encoder_length(const sprue_argument_encoder *encoder);
uint64_t sprue_argument_encoder_alignment(const sprue_argument_encoder *encoder);

/* Chooses the struct to fill: number `element` of an array that starts at `offset`. The buffer must
 * not be private; NULL chooses none. */
sprue_status sprue_argument_encoder_set_target(sprue_argument_encoder *encoder,
                                               sprue_buffer *buffer, uint64_t offset,
                                               uint64_t element, sprue_error **error);

/* `object` is a buffer, texture, sampler, pipeline or indirect command buffer, as the member's type
 * asks, or NULL. `offset` is for a buffer. */
sprue_status sprue_argument_encoder_set(sprue_argument_encoder *encoder, uint32_t id, void *object,
                                        uint64_t offset, sprue_error **error);

/* Where to write the plain data with that id. */
sprue_status sprue_argument_encoder_data(sprue_argument_encoder *encoder, uint32_t id, void **out,
                                         sprue_error **error);

#ifdef __cplusplus
}
#endif
#endif
