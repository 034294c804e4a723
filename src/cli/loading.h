/* From the command line to a device, a library and pipelines. The caller releases what these
 * return. */
#ifndef SPRUE_CLI_LOADING_H
#define SPRUE_CLI_LOADING_H

#include "cli/options.h"

#include <sprue/sprue.h>

/* `id` may be NULL for the default. */
sprue_device *open_device(const options *given, const char *id);

/* One library of all the `files`. Prints the compiler's warnings. */
sprue_library *open_library(const options *given, sprue_device *device, text_list files);

/* NULL, with nothing said, if there is no such function. */
const sprue_function_info *find_function(const sprue_library *library, const char *name);

/* The function called `name`, or for NULL the only kernel. `file` is for messages. */
const sprue_function_info *choose_kernel(const sprue_library *library, const char *file,
                                         const char *name);

typedef struct constant_list {
    sprue_constant *items;
    uint32_t count;
} constant_list;

/* The values of --constant. With `wants_stand_ins`, every other constant gets a value too. */
bool read_constants(const options *given, const sprue_library *library, bool wants_stand_ins,
                    constant_list *out);

sprue_function *make_function(sprue_library *library, const char *name, constant_list constants);

/* Prints the compiler's warnings. */
sprue_pipeline *make_pipeline(sprue_function *function);

#endif
