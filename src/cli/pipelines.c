#include "cli/pipelines.h"

#include "cli/loading.h"
#include "cli/message.h"
#include "cli/source.h"
#include "core/basics.h"

#include <string.h>

/* What numeric constants stand in as, in the order tried. 0 removes loops and 1 divisions, while a
 * kernel that switches on a count of SIMD-groups or a width nearly always has a case for 4. */
static const int stand_ins[] = {4, 1, 2, 3, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 32, 64, 0};

static constant_list empty_list(arena *memory, size_t capacity)
{
    return (constant_list){checked(arena_allocate(memory, capacity + 1, sizeof(sprue_constant))),
                           0};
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

bool read_constants(const options *given, const sprue_library *library, constant_list *out)
{
    *out = empty_list(given->memory, given->constants.count);
    for (uint32_t i = 0; i < given->constants.count; i++) {
        setting typed = given->constants.items[i];
        const sprue_constant_info *constant = choose_constant(given->memory, library, typed.name);
        if (!constant || !source_assign(given->memory, (setting){constant->name, typed.value},
                                        add_constant(given->memory, out, constant)))
            return false;
    }
    return true;
}

static sprue_status create_function(sprue_library *library, const char *name,
                                    constant_list constants, sprue_function **out,
                                    sprue_error **error)
{
    sprue_function_desc desc = {.struct_size = sizeof desc,
                                .name = name,
                                .constants = constants.items,
                                .constant_count = constants.count};
    return sprue_function_create(library, &desc, out, error);
}

static sprue_pipeline *create_pipeline(sprue_library *library, const char *name,
                                       constant_list constants, sprue_error **error)
{
    sprue_pipeline_desc desc = {.struct_size = sizeof desc};
    sprue_pipeline *pipeline = NULL;
    if (create_function(library, name, constants, &desc.function, error) == SPRUE_OK)
        sprue_pipeline_create(sprue_device_of(library), &desc, &pipeline, error);
    sprue_release(desc.function);
    return pipeline;
}

sprue_pipeline *make_pipeline(sprue_library *library, const char *name, constant_list constants)
{
    sprue_error *error;
    sprue_pipeline *pipeline = create_pipeline(library, name, constants, &error);
    if (pipeline)
        print_warnings(sprue_pipeline_get_info(pipeline)->warnings);
    else
        report(error);
    return pipeline;
}

sprue_function *reflect_kernel(sprue_library *library, const char *name,
                               const sprue_kernel_info **out)
{
    sprue_function *function;
    sprue_error *error;
    if (create_function(library, name, (constant_list){0}, &function, &error) == SPRUE_OK &&
        sprue_function_reflect(function, out, &error) == SPRUE_OK)
        return function;
    sprue_release(function);
    report(error);
    return NULL;
}

static constant_list with_stand_ins(arena *memory, const sprue_kernel_info *kernel, int stand_in,
                                    constant_list given)
{
    constant_list all = empty_list(memory, (size_t)kernel->constant_count + given.count);
    for (uint32_t i = 0; i < kernel->constant_count; i++) {
        elements value = add_constant(memory, &all, kernel->constants[i]);
        for (cursor at = first_scalar(value); at.run; next_scalar(&at))
            cursor_store(&at, at.run->type.scalar == SPRUE_SCALAR_BOOL ? 1 : stand_in);
    }
    /* The later of two values counts. */
    for (uint32_t i = 0; i < given.count; i++)
        all.items[all.count++] = given.items[i];
    return all;
}

static bool has_output(const sprue_pipeline *pipeline)
{
    const sprue_kernel_info *kernel = sprue_pipeline_get_info(pipeline)->kernel;
    for (uint32_t i = 0; i < kernel->argument_count; i++) {
        const sprue_argument *argument = kernel->arguments[i];
        if (argument->is_used && argument->kind != SPRUE_ARGUMENT_THREADGROUP &&
            (argument->access == SPRUE_ACCESS_WRITE || argument->access == SPRUE_ACCESS_READ_WRITE))
            return true;
    }
    return false;
}

sprue_pipeline *make_pipeline_with_stand_ins(sprue_library *library,
                                             const sprue_kernel_info *kernel, constant_list given)
{
    arena memory = {0};
    sprue_pipeline *pipeline = NULL;
    for (size_t i = 0; i < COUNT_OF(stand_ins) && kernel->constant_count && !pipeline; i++) {
        constant_list tried = with_stand_ins(&memory, kernel, stand_ins[i], given);
        pipeline = create_pipeline(library, kernel->name, tried, NULL);
        if (pipeline && !has_output(pipeline)) {
            sprue_release(pipeline);
            pipeline = NULL;
        }
    }
    if (pipeline)
        print_warnings(sprue_pipeline_get_info(pipeline)->warnings);
    else
        pipeline = make_pipeline(library, kernel->name,
                                 with_stand_ins(&memory, kernel, stand_ins[0], given));
    arena_free(&memory);
    return pipeline;
}
