/* The C face of the Clang shim. One thread at a time may use a compiler.
 *
 * Results are JSON, the form in which the cache holds them, so that a unit reads them in one way
 * wherever they come from. */
#ifndef SPRUE_MSL_COMPILER_H
#define SPRUE_MSL_COMPILER_H

#include "msl/sources.h"

#include <jansson.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct msl_compiler msl_compiler;

/* Only copies the path and the options: Clang first runs when a result is asked for. `files` is
 * borrowed. */
sprue_status msl_compiler_create(const msl_request *request, sources *files, msl_compiler **out,
                                 sprue_error **error);
void msl_compiler_destroy(msl_compiler *compiler);

/* {"functions": [...], "constants": [...], "exports": [symbols], "warnings": "..."} */
sprue_status msl_compiler_describe(msl_compiler *compiler, json_t **out, sprue_error **error);

/* {"info": {...}, "imports": [symbols], "warnings": "..."}. `name` must be a kernel's or an
 * exported symbol, whose info has only its function constants. */
sprue_status msl_compiler_compile(msl_compiler *compiler, const char *name, json_t **out,
                                  blob *bitcode, sprue_error **error);

sprue_status msl_compiler_check(msl_compiler *compiler, sprue_error **error);

/* Frees the syntax tree, which is made again if it is needed. */
void msl_compiler_rest(msl_compiler *compiler);

#ifdef __cplusplus
}
#endif
#endif
