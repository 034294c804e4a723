/* Function constants, and pipelines made with them. The caller releases what these return. */
#ifndef SPRUE_CLI_PIPELINES_H
#define SPRUE_CLI_PIPELINES_H

#include "cli/options.h"

#include <sprue/sprue.h>

typedef struct constant_list {
    sprue_constant *items;
    uint32_t count;
} constant_list;

/* The values of --constant. */
bool read_constants(const options *given, const sprue_library *library, constant_list *out);

sprue_pipeline *make_pipeline(sprue_library *library, const char *name, constant_list constants);

/* *out lives as long as the function. */
sprue_function *reflect_kernel(sprue_library *library, const char *name,
                               const sprue_kernel_info **out);

/* For a kernel that will not run: makes up values for the constants that are not `given`, if it
 * can, such that the kernel still writes to an argument. */
sprue_pipeline *make_pipeline_with_stand_ins(sprue_library *library,
                                             const sprue_kernel_info *kernel, constant_list given);

#endif
