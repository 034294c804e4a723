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

static void print_warnings(const char *text)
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

static const sprue_constant_info *choose_constant(arena *memory, const sprue_library *library,
                                                  const char *typed)
{
    const char *rest = typed;
    uint64_t index;
    bool is_index = parse_count(&rest, &index) && !*rest;
    uint32_t count = sprue_library_constant_count(library);
    const char **names = checked(arena_allocate(memory, count + 1, sizeof *names));
    for (uint32_t i = 0; i < count; i++) {
        const sprue_constant_info *constant = sprue_library_constant_info(library, i);
        if (is_index ? constant->index == index : strcmp(constant->name, typed) == 0)
            return constant;
        names[i] = constant->name;
    }
    complain("the source has no function constant %s '%s'", is_index ? "with index" : "named",
             typed);
    list_names("function constants", names, count, typed);
    return NULL;
}

/* Appends a constant, and returns the place for its scalars. */
static elements add_constant(arena *memory, constant_list *list,
                             const sprue_constant_info *constant)
{
    const layout *element = layout_of_type(memory, constant->type);
    elements value = {element, checked(arena_allocate(memory, 1, element->size)), 1};
    list->items[list->count++] = (sprue_constant){.name = constant->name,
                                                  .scalar = constant->type->scalar,
                                                  .count = (uint32_t)element->scalar_count,
                                                  .value = value.bytes};
    return value;
}

/* Zero would remove loops and optional arguments, and 1 divisions. Kernels that switch on a count
 * of SIMD-groups or a vector's width nearly always have a case for 4. */
static number stand_in_for(sprue_scalar scalar)
{
    return scalar == SPRUE_SCALAR_BOOL ? 1 : 4;
}

bool read_constants(const options *given, const sprue_library *library, bool wants_stand_ins,
                    constant_list *out)
{
    uint32_t stand_in_count = wants_stand_ins ? sprue_library_constant_count(library) : 0;
    size_t capacity = (size_t)stand_in_count + given->constants.count + 1;
    *out = (constant_list){checked(arena_allocate(given->memory, capacity, sizeof *out->items)), 0};

    /* These come first, since the later of two values counts. */
    for (uint32_t i = 0; i < stand_in_count; i++) {
        const sprue_constant_info *constant = sprue_library_constant_info(library, i);
        elements value = add_constant(given->memory, out, constant);
        for (cursor at = first_scalar(value); at.run; next_scalar(&at))
            cursor_store(&at, stand_in_for(constant->type->scalar));
    }
    for (uint32_t i = 0; i < given->constants.count; i++) {
        setting typed = given->constants.items[i];
        const sprue_constant_info *constant = choose_constant(given->memory, library, typed.name);
        if (!constant || !source_assign(given->memory, (setting){constant->name, typed.value},
                                        add_constant(given->memory, out, constant)))
            return false;
    }
    return true;
}

sprue_function *make_function(sprue_library *library, const char *name, constant_list constants)
{
    sprue_function_desc desc = {.struct_size = sizeof desc,
                                .name = name,
                                .constants = constants.items,
                                .constant_count = constants.count};
    sprue_function *function;
    sprue_error *error;
    if (sprue_function_create(library, &desc, &function, &error) != SPRUE_OK)
        report(error);
    return function;
}

sprue_pipeline *make_pipeline(sprue_function *function)
{
    sprue_pipeline_desc desc = {.struct_size = sizeof desc, .function = function};
    sprue_pipeline *pipeline;
    sprue_error *error;
    if (sprue_pipeline_create(sprue_device_of(function), &desc, &pipeline, &error) != SPRUE_OK)
        report(error);
    else
        print_warnings(sprue_pipeline_get_info(pipeline)->warnings);
    return pipeline;
}
