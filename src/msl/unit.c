/* A unit answers from the cache where it can, and only otherwise wakes Clang. */
#include "msl/unit.h"

#include "core/error.h"
#include "core/reflection_json.h"
#include "msl/records.h"

#include <stdlib.h>
#include <string.h>

static const char *read_warnings(arena *memory, json_t *json)
{
    const char *text = json_string_value(json_object_get(json, "warnings"));
    return text ? arena_copy_string(memory, text) : NULL;
}

static bool read_functions(msl_unit *unit, json_t *list)
{
    size_t count = json_array_size(list);
    const sprue_function_info **functions = arena_allocate(&unit->memory, count, sizeof(void *));
    unit->kernels = arena_allocate(&unit->memory, count, sizeof *unit->kernels);
    if (!functions || !unit->kernels)
        return false;
    for (size_t i = 0; i < count; i++) {
        functions[i] = function_info_from_json(&unit->memory, json_array_get(list, i));
        if (!functions[i])
            return false;
        unit->kernels_left += functions[i]->stage == SPRUE_STAGE_KERNEL;
    }
    unit->summary.functions = functions;
    unit->summary.function_count = (uint32_t)count;
    return true;
}

static bool list_files(msl_unit *unit)
{
    msl_file *found = arena_allocate(&unit->memory, unit->files.count, sizeof *found);
    for (uint32_t i = 0; found && i < unit->files.count; i++)
        if (unit->files.files[i].text)
            found[unit->summary.file_count++] = unit->files.files[i];
    return (unit->summary.files = found);
}

static bool read_summary(msl_unit *unit, json_t *json)
{
    msl_summary *summary = &unit->summary;
    unit->exports = json_incref(json_object_get(json, "exports"));
    summary->warnings = read_warnings(&unit->memory, json);
    summary->constants = constant_infos_from_json(&unit->memory, json_object_get(json, "constants"),
                                                  &summary->constant_count);
    return summary->warnings && summary->constants && list_files(unit) &&
           read_functions(unit, json_object_get(json, "functions"));
}

static sprue_status describe(msl_unit *unit, const msl_request *request, sprue_error **error)
{
    sources *files = &unit->files;
    *files = (sources){.stand_ins = request->files, .stand_in_count = request->file_count};
    if (request->source &&
        !sources_add(files, request->path, request->source, request->source_size))
        return fail_out_of_memory(error);
    msl_file main_file = sources_find(files, request->path);
    if (!main_file.text)
        return fail_with(error, SPRUE_ERROR_IO, "cannot read '%s': %m", request->path);

    cache_key request_key = record_key_of_request(request, main_file);
    json_t *description = record_load_description(unit->cache, request_key, files);
    if (!description) {
        sprue_status status = msl_compiler_describe(unit->compiler, &description, error);
        if (status != SPRUE_OK)
            return status;
        record_save_description(unit->cache, request_key, files, description);
    }
    files->is_sealed = true;
    unit->key = record_key_of_sources(request_key, files);
    bool is_read = read_summary(unit, description);
    json_decref(description);
    return is_read && !files->is_out_of_memory ? SPRUE_OK : fail_out_of_memory(error);
}

sprue_status msl_unit_open(const msl_request *request, msl_unit **out, sprue_error **error)
{
    *out = NULL;
    msl_unit *unit = calloc(1, sizeof *unit);
    if (!unit)
        return fail_out_of_memory(error);
    pthread_mutex_init(&unit->lock, NULL);
    unit->cache = request->cache;
    unit->next = unit;

    sprue_status status = msl_compiler_create(request, &unit->files, &unit->compiler, error);
    if (status == SPRUE_OK)
        status = describe(unit, request, error);
    if (status == SPRUE_OK)
        *out = unit;
    else
        msl_unit_close(unit);
    return status;
}

void msl_unit_close(msl_unit *unit)
{
    if (!unit)
        return;
    for (uint32_t i = 0; i < unit->summary.function_count; i++)
        free(unit->kernels[i].bitcode.data);
    msl_compiler_destroy(unit->compiler);
    json_decref(unit->exports);
    sources_free(&unit->files);
    arena_free(&unit->memory);
    pthread_mutex_destroy(&unit->lock);
    free(unit);
}

void msl_unit_link(msl_unit *unit, msl_unit *added)
{
    added->next = unit->next;
    unit->next = added;
}

const msl_summary *msl_unit_summary(const msl_unit *unit)
{
    return &unit->summary;
}

/* The count of functions if none has that name. */
static uint32_t index_of(const msl_summary *summary, const char *name)
{
    uint32_t i = 0;
    while (i < summary->function_count && strcmp(summary->functions[i]->name, name) != 0)
        i++;
    return i;
}

const sprue_function_info *msl_unit_find(const msl_unit *unit, const char *name)
{
    uint32_t i = index_of(&unit->summary, name);
    return i < unit->summary.function_count ? unit->summary.functions[i] : NULL;
}

sprue_status unit_make_piece(msl_unit *unit, const char *name, piece *out, sprue_error **error)
{
    *out = (piece){0};
    sprue_status status = SPRUE_OK;
    pthread_mutex_lock(&unit->lock);
    out->json = record_load_kernel(unit->cache, unit->key, name, &out->bitcode);
    if (!out->json) {
        status = msl_compiler_compile(unit->compiler, name, &out->json, &out->bitcode, error);
        if (status == SPRUE_OK)
            record_save_kernel(unit->cache, unit->key, name, out->json, out->bitcode);
    }
    pthread_mutex_unlock(&unit->lock);
    return status;
}

void piece_free(piece *code)
{
    json_decref(code->json);
    free(code->bitcode.data);
}

/* Takes the bitcode, unless another thread has made the same kernel meanwhile. */
static bool keep_kernel(msl_unit *unit, piece *code, msl_kernel *kernel)
{
    if (kernel->info)
        return true;
    kernel->warnings = read_warnings(&unit->memory, code->json);
    if (kernel->warnings)
        kernel->info = kernel_info_from_json(&unit->memory, json_object_get(code->json, "info"));
    if (!kernel->info)
        return false;
    kernel->bitcode = code->bitcode;
    code->bitcode = (blob){0};
    if (--unit->kernels_left == 0)
        msl_compiler_rest(unit->compiler);
    return true;
}

/* Linking takes other units' locks, so this one's is not held throughout. */
static sprue_status make_kernel(msl_unit *unit, const char *name, msl_kernel *kernel,
                                sprue_error **error)
{
    piece code;
    sprue_status status = unit_make_piece(unit, name, &code, error);
    if (status == SPRUE_OK)
        status = link_imports(unit, &code, error);
    pthread_mutex_lock(&unit->lock);
    if (status == SPRUE_OK && !keep_kernel(unit, &code, kernel))
        status = fail_out_of_memory(error);
    pthread_mutex_unlock(&unit->lock);
    piece_free(&code);
    return status;
}

sprue_status msl_unit_compile(msl_unit *unit, const char *name, const msl_kernel **out,
                              sprue_error **error)
{
    *out = NULL;
    uint32_t i = index_of(&unit->summary, name);
    if (i == unit->summary.function_count)
        return fail_with(error, SPRUE_ERROR_NOT_FOUND, "'%s' has no function named '%s'",
                         unit->summary.files[0].path, name);
    const sprue_function_info *function = unit->summary.functions[i];
    if (function->stage != SPRUE_STAGE_KERNEL)
        return fail_at(error, SPRUE_ERROR_UNSUPPORTED, SPRUE_RULE_NONE, function->location,
                       "'%s' is a %s function, and sprue runs only kernels", name,
                       stage_name(function->stage));

    msl_kernel *kernel = &unit->kernels[i];
    pthread_mutex_lock(&unit->lock);
    bool is_made = kernel->info;
    pthread_mutex_unlock(&unit->lock);
    sprue_status status = is_made ? SPRUE_OK : make_kernel(unit, name, kernel, error);
    if (status == SPRUE_OK)
        *out = kernel;
    return status;
}

sprue_status msl_unit_check(msl_unit *unit, sprue_error **error)
{
    pthread_mutex_lock(&unit->lock);
    sprue_status status = msl_compiler_check(unit->compiler, error);
    pthread_mutex_unlock(&unit->lock);
    return status;
}
