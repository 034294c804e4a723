/* Libraries of compiled source, and their functions. */
#ifndef SPRUE_LIBRARY_H
#define SPRUE_LIBRARY_H

#include <sprue/object.h>
#include <sprue/reflection.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A library is made of all that is given of `source`, `paths` and `data`: at least one. */
typedef struct sprue_library_desc {
    size_t struct_size;
    const char *label;
    const char *source;
    size_t source_size; /* 0: up to the first zero byte */
    /* Names `source` in messages, and its folder is searched for includes.
     * NULL: "program_source". */
    const char *source_name;
    const char *const *paths; /* source files and compiled libraries, told apart by content */
    uint32_t path_count;
    const void *data; /* the bytes of a compiled library */
    size_t data_size;

    /* These apply to source only. A compiled library keeps the options that it was made with. */
    const char *const *macros; /* as after -D: "NAME" or "NAME=VALUE" */
    uint32_t macro_count;
    const char *const *include_folders;
    uint32_t include_folder_count;
    const char *standard; /* as after -std=, such as "metal3.1"; NULL: the latest */
    bool no_fast_math;
} sprue_library_desc;

/* Reports every error but those inside templates, which wait for a function that uses them or for
 * sprue_library_check(). Fails with SPRUE_ERROR_COMPILE, SPRUE_ERROR_IO, or, for one of Apple's
 * .metallib files, SPRUE_ERROR_UNSUPPORTED. */
sprue_status sprue_library_create(sprue_device *device, const sprue_library_desc *desc,
                                  sprue_library **out, sprue_error **error);

/* One of `library` and `error` is NULL; the other is borrowed. */
typedef void (*sprue_library_callback)(void *context, sprue_library *library, sprue_error *error);

/* Returns at once, and calls `callback` exactly once. */
void sprue_library_create_async(sprue_device *device, const sprue_library_desc *desc,
                                sprue_library_callback callback, void *context,
                                sprue_release_callback release);

/* The library of all .metal files in the folders of SPRUE_PATH or, if that is not set, in the
 * program's folder or else the working directory. A folder with none may hold a compiled
 * default.metallib instead. Fails with SPRUE_ERROR_NOT_FOUND if there is nothing. */
sprue_status sprue_library_create_default(sprue_device *device, sprue_library **out,
                                          sprue_error **error);

/* Finds the errors inside templates too. Takes seconds for a file with hundreds of kernels. */
sprue_status sprue_library_check(sprue_library *library, sprue_error **error);

/* Writes a compiled library, which every later release can open without its source files. The file
 * appears whole or not at all. */
sprue_status sprue_library_save(const sprue_library *library, const char *path,
                                sprue_error **error);

/* What these return lives as long as the library. */

/* The compiler's text, or "". */
const char *sprue_library_warnings(const sprue_library *library);

/* Functions of every stage, in source order. NULL past the last. */
uint32_t sprue_library_function_count(const sprue_library *library);
const sprue_function_info *sprue_library_function_info(const sprue_library *library,
                                                       uint32_t index);

/* The function constants that the source declares. NULL past the last. */
uint32_t sprue_library_constant_count(const sprue_library *library);
const sprue_constant_info *sprue_library_constant_info(const sprue_library *library,
                                                       uint32_t index);

/* The value of a function constant. This struct never grows. */
typedef struct sprue_constant {
    const char *name; /* NULL: by `index` */
    uint32_t index;
    sprue_scalar scalar; /* the declared type; an integer's sign may differ */
    uint32_t count;      /* a vector's scalars; 0 or 1 for a scalar */
    const void *value;   /* `count` scalars */
} sprue_constant;

typedef struct sprue_function_desc {
    size_t struct_size;
    const char *label;
    const char *name; /* required */
    /* A constant that the source does not declare is ignored. Of two values for one constant, the
     * later counts. */
    const sprue_constant *constants;
    uint32_t constant_count;
    const char *specialized_name; /* what the function is then called; NULL: `name` */
} sprue_function_desc;

/* Compiles nothing yet. Fails with SPRUE_ERROR_NOT_FOUND for an unknown name, and with
 * SPRUE_ERROR_INVALID_ARGUMENT for a constant of the wrong type. */
sprue_status sprue_function_create(sprue_library *library, const sprue_function_desc *desc,
                                   sprue_function **out, sprue_error **error);

const sprue_function_info *sprue_function_get_info(const sprue_function *function);

/* Compiles a kernel far enough to know its arguments. *out lives as long as the function. Fails
 * with SPRUE_ERROR_COMPILE, or with SPRUE_ERROR_UNSUPPORTED for a function of another stage. */
sprue_status sprue_function_reflect(sprue_function *function, const sprue_kernel_info **out,
                                    sprue_error **error);

#ifdef __cplusplus
}
#endif
#endif
