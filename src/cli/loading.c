#include "cli/loading.h"

#include "cli/message.h"
#include "cli/source.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The same errors come back from the calls, and are printed there. */
static void ignore_finding(void *context, sprue_error *finding)
{
    (void)context;
    (void)finding;
}

sprue_device *open_device(const options *given, const char *id)
{
    sprue_device_desc desc = {.struct_size = sizeof desc,
                              .id = id,
                              .family = given->family,
                              .timeout_seconds = given->timeout_seconds,
                              .finding_handler = ignore_finding};
    sprue_device *device;
    sprue_error *error;
    if (sprue_device_create(&desc, &device, &error) != SPRUE_OK)
        report(error);
    return device;
}

void print_warnings(const char *text)
{
    size_t length = strlen(text);
    if (length)
        fprintf(stderr, "%s%s", text, text[length - 1] == '\n' ? "" : "\n");
}

sprue_library *open_library(const options *given, sprue_device *device, text_list files)
{
    for (uint32_t i = 0; i < files.count; i++) {
        if (has_suffix(files.items[i], ".compute")) {
            complain("'%s': this version of sprue cannot read Unity's shaders", files.items[i]);
            return NULL;
        }
    }
    sprue_library_desc desc = {.struct_size = sizeof desc,
                               .paths = files.items,
                               .path_count = files.count,
                               .macros = given->macros.items,
                               .macro_count = given->macros.count,
                               .include_folders = given->include_folders.items,
                               .include_folder_count = given->include_folders.count,
                               .standard = given->standard,
                               .no_fast_math = given->no_fast_math};
    sprue_library *library;
    sprue_error *error;
    if (sprue_library_create(device, &desc, &library, &error) != SPRUE_OK)
        report(error);
    else
        print_warnings(sprue_library_warnings(library));
    return library;
}

const sprue_function_info *find_function(const sprue_library *library, const char *name)
{
    const sprue_function_info *function;
    for (uint32_t i = 0; (function = sprue_library_function_info(library, i)); i++)
        if (strcmp(function->name, name) == 0)
            break;
    return function;
}

const sprue_function_info *choose_kernel(const sprue_library *library, const char *file,
                                         const char *name)
{
    const sprue_function_info *chosen = name ? find_function(library, name) : NULL;
    if (chosen)
        return chosen;

    const char **kernels =
        checked(calloc(sprue_library_function_count(library) + 1, sizeof(char *)));
    size_t count = 0;
    for (uint32_t i = 0; (chosen = sprue_library_function_info(library, i)); i++)
        if (chosen->stage == SPRUE_STAGE_KERNEL)
            kernels[count++] = chosen->name;

    if (name)
        complain("'%s' has no kernel named '%s'", file, name);
    else if (count == 1)
        chosen = find_function(library, kernels[0]);
    else if (count)
        complain("'%s' has %zu kernels: choose one with -k", file, count);
    else
        complain("'%s' has no kernel to run", file);
    if (!chosen && (name || count))
        list_names("kernels", kernels, count, name);
    free(kernels);
    return chosen;
}
