/* The Metal Shading Language front end: source text in, reflection and kernel IR out.
 * docs/kernel-ir.md describes the IR. Any thread may call these, on one unit or on several. */
#ifndef SPRUE_MSL_MSL_H
#define SPRUE_MSL_MSL_H

#include "core/blob.h"
#include "ir/cache.h"

#include <sprue/reflection.h>

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A source file. Its text need not be UTF-8, nor end in a zero byte. */
typedef struct msl_file {
    const char *path;
    const char *text;
    size_t size;
} msl_file;

/* Only `path` is required. Everything but `cache` is copied. */
typedef struct msl_request {
    /* The main file. With `source` it is not read: it names the text in messages, and its folder is
     * searched for includes. */
    const char *path;
    const char *source;
    size_t source_size;

    const char *const *macros; /* as after -D: "NAME" or "NAME=VALUE" */
    uint32_t macro_count;
    const char *const *include_folders;
    uint32_t include_folder_count;
    const char *standard; /* as after -std=: "metal3.1", "ios-metal2.4"; NULL for the default */
    bool no_fast_math;

    /* If there are any, these stand in for the disk, which is not touched. Passing a unit's `files`
     * with the same path and options opens it again, anywhere and from any working folder. */
    const msl_file *files;
    uint32_t file_count;

    cache *cache; /* may be NULL; must outlive the unit */
} msl_request;

/* What is known of a unit without compiling a kernel. */
typedef struct msl_summary {
    const sprue_function_info *const *functions; /* of every stage, in source order */
    uint32_t function_count;
    const sprue_constant_info *const *constants; /* every function constant, in source order */
    uint32_t constant_count;
    const msl_file *files; /* all that were read, the main one first; not the standard library */
    uint32_t file_count;
    const char *warnings; /* the compiler's text, or "" */
} msl_summary;

typedef struct msl_kernel {
    const sprue_kernel_info *info;
    blob bitcode;
    const char *warnings; /* from the templates that it instantiates, or "" */
} msl_kernel;

/* One main file with what it includes, as they were when it was opened. Whatever a unit returns
 * lives, unchanged, until it is closed. */
typedef struct msl_unit msl_unit;

/* Checks everything but the bodies of templates, which wait for a kernel that uses them. Fails with
 * SPRUE_ERROR_COMPILE and the compiler's text, SPRUE_ERROR_IO if the main file cannot be read, or
 * SPRUE_ERROR_INVALID_ARGUMENT for an unknown standard. */
sprue_status msl_unit_open(const msl_request *request, msl_unit **out, sprue_error **error);

/* Accepts NULL. */
void msl_unit_close(msl_unit *unit);

/* Lets the kernels of each use the functions and variables that the other defines, or that any unit
 * linked with it does. `added` must be linked with none yet. Link units before compiling from any
 * of them, and use none once one is closed. */
void msl_unit_link(msl_unit *unit, msl_unit *added);

const msl_summary *msl_unit_summary(const msl_unit *unit);

/* NULL if no function has that name. */
const sprue_function_info *msl_unit_find(const msl_unit *unit, const char *name);

/* Compiles one kernel, or returns it again. Fails with SPRUE_ERROR_NOT_FOUND, with
 * SPRUE_ERROR_UNSUPPORTED for a function of another stage, or with SPRUE_ERROR_COMPILE. A failure
 * does not spoil the unit. */
sprue_status msl_unit_compile(msl_unit *unit, const char *name, const msl_kernel **out,
                              sprue_error **error);

/* Instantiates every template that any function uses, as Apple's compiler would, and fails with the
 * errors in them. Makes no code, but takes seconds for a file with hundreds of kernels. */
sprue_status msl_unit_check(msl_unit *unit, sprue_error **error);

#ifdef __cplusplus
}
#endif
#endif
