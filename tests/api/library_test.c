/* Libraries, their files, functions and pipelines. */
#include "fixture.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* `sprue compile -DFACTOR=3 first.metal second.metal` in Inputs/default, by release 0.1. */
static const char *const old_library = "Inputs/version-1.metallib";

/* Expects a failure whose message has `words` in it. */
static void assert_not_made(const sprue_library_desc *desc, sprue_status status, const char *words)
{
    sprue_library *library;
    sprue_error *error = NULL;
    assert_int_equal(sprue_library_create(device, desc, &library, &error), status);
    if (!strstr(sprue_error_message(error), words))
        fail_msg("%s", sprue_error_message(error));
    sprue_error_release(error);
}

static void assert_has_both_files(sprue_library *library, int factor)
{
    assert_int_equal(sprue_library_function_count(library), 2);
    assert_string_equal(sprue_library_function_info(library, 1)->name, "second");
    assert_null(sprue_library_function_info(library, 2));
    sprue_buffer *values = BUFFER(1, 2);
    run_each(pipeline_for(function_in(library, "first")), values);
    run_each(pipeline_for(function_in(library, "second")), values);
    assert_ints(values, -100 - factor, -100 - 2 * factor);
}

TEST(source_errors_and_warnings_have_places)
{
    assert_not_made(DESC(library, .source = "\nkernel void f() { x; }"), SPRUE_ERROR_COMPILE,
                    "program_source:2:19: error");
    sprue_library *library;
    assert_ok(sprue_library_create(device,
                                   DESC(library, .source = "#warning mind the gap\nand no more",
                                        .source_size = 22, .source_name = "gap.metal"),
                                   &library, NULL));
    assert_non_null(strstr(sprue_library_warnings(release_later(library)), "gap.metal:1:2"));
}

TEST(a_name_may_be_defined_once)
{
    const char *path = "Inputs/default/second.metal";
    assert_not_made(
        DESC(library, .source = "kernel void second() {}", .paths = &path, .path_count = 1),
        SPRUE_ERROR_COMPILE, "already has a function 'second'");
}

TEST(the_default_library_is_found_through_the_environment)
{
    sprue_library *library;
    setenv("SPRUE_PATH", "absent:Inputs/default", true);
    assert_ok(sprue_library_create_default(device, &library, NULL));
    assert_has_both_files(release_later(library), 1);
    setenv("SPRUE_PATH", "absent", true);
    assert_int_equal(sprue_library_create_default(device, &library, NULL), SPRUE_ERROR_NOT_FOUND);
    unsetenv("SPRUE_PATH");
}

TEST(a_saved_library_keeps_its_options_and_includes)
{
    const char *paths[] = {"Inputs/default/first.metal", "Inputs/default/second.metal"};
    const char *macro = "FACTOR=7";
    sprue_library *library;
    assert_ok(sprue_library_create(
        device, DESC(library, .paths = paths, .path_count = 2, .macros = &macro, .macro_count = 1),
        &library, NULL));
    char folder[] = "/tmp/sprue-test-XXXXXX", path[64];
    snprintf(path, sizeof path, "%s/default.metallib", mkdtemp(folder));
    assert_ok(sprue_library_save(release_later(library), path, NULL));
    assert_int_equal(sprue_library_save(library, "absent/out", NULL), SPRUE_ERROR_IO);

    setenv("SPRUE_PATH", folder, true);
    assert_ok(sprue_library_create_default(device, &library, NULL));
    unsetenv("SPRUE_PATH");
    assert_int_equal(unlink(path) | rmdir(folder), 0);
    assert_has_both_files(release_later(library), 7);
}

TEST(a_library_of_version_1_opens)
{
    assert_has_both_files(library_at(old_library), 3);
}

TEST(damaged_and_foreign_libraries_are_refused)
{
    char bytes[4096];
    FILE *file = fopen(old_library, "rb");
    assert_non_null(file);
    size_t size = fread(bytes, 1, sizeof bytes, file);
    fclose(file);
    for (size_t cut = 8; cut < size; cut++)
        assert_not_made(DESC(library, .data = bytes, .data_size = cut), SPRUE_ERROR_IO, "damaged");
    const sprue_library_desc *whole = DESC(library, .data = bytes, .data_size = size);
    bytes[size / 2] ^= 1;
    assert_not_made(whole, SPRUE_ERROR_IO, "damaged");
    bytes[8] = 99;
    assert_not_made(whole, SPRUE_ERROR_UNSUPPORTED, "needs a later sprue");
    memcpy(bytes, "MTLB", 4);
    assert_not_made(whole, SPRUE_ERROR_UNSUPPORTED, "compile the .metal source");
    const char *absent = "absent.metallib";
    assert_not_made(DESC(library, .paths = &absent, .path_count = 1), SPRUE_ERROR_IO, absent);
}

static sprue_status specialise(const sprue_constant *constants, uint32_t count,
                               sprue_function **out)
{
    return sprue_function_create(library_at("Inputs/kernels.metal"),
                                 DESC(function, .name = "affine", .constants = constants,
                                      .constant_count = count, .specialized_name = "special"),
                                 out, NULL);
}

TEST(constants_go_by_name_or_index)
{
    const sprue_constant constants[] = {
        {NULL, 7, SPRUE_SCALAR_BOOL, 1, &(bool){false}},
        {NULL, 3, SPRUE_SCALAR_INT, 1, &(int){2}},
        {"pair", 0, SPRUE_SCALAR_SHORT, 2, (short[]){10, -10}},
        {"scale", 0, SPRUE_SCALAR_UINT, 1, &(unsigned){5}},
        {"undeclared", 0, SPRUE_SCALAR_FLOAT, 1, &(float){1}},
    };
    sprue_function *function;
    assert_ok(specialise(constants, 5, &function));
    sprue_pipeline *pipeline = pipeline_for(release_later(function));
    const sprue_kernel_info *info = sprue_pipeline_get_info(pipeline)->kernel;
    assert_string_equal(info->name, "special");
    assert_false(info->arguments[1]->is_used);
    sprue_buffer *values = BUFFER(1, 2);
    run_each(pipeline, values);
    assert_ints(values, -95, -90);
}

TEST(a_constant_must_be_set_and_have_its_type)
{
    sprue_function *function;
    assert_int_equal(
        specialise(&(sprue_constant){"scale", 0, SPRUE_SCALAR_FLOAT, 1, &(float){2}}, 1, &function),
        SPRUE_ERROR_INVALID_ARGUMENT);
    assert_ok(specialise(NULL, 0, &function));
    sprue_pipeline *pipeline;
    assert_int_equal(sprue_pipeline_create(device,
                                           DESC(pipeline, .function = release_later(function)),
                                           &pipeline, NULL),
                     SPRUE_ERROR_COMPILE);
}

TEST(a_constant_reaches_a_function_in_another_file)
{
    const char *source = "int scaled(int);\nkernel void call(device int *v) { *v = scaled(*v); }";
    const char *path = "Inputs/scaled.metal";
    sprue_library *library;
    assert_ok(sprue_library_create(
        device, DESC(library, .source = source, .paths = &path, .path_count = 1), &library, NULL));
    const sprue_constant factor = {"factor", 0, SPRUE_SCALAR_INT, 1, &(int){6}};
    sprue_function *function;
    assert_ok(sprue_function_create(
        release_later(library),
        DESC(function, .name = "call", .constants = &factor, .constant_count = 1), &function,
        NULL));
    sprue_buffer *value = BUFFER(7);
    run_each(pipeline_for(release_later(function)), value);
    assert_ints(value, 42);
}

TEST(only_kernels_make_pipelines)
{
    sprue_library *library = library_at("Inputs/kernels.metal");
    assert_int_equal(sprue_library_constant_count(library), 3);
    sprue_function *function;
    assert_int_equal(
        sprue_function_create(library, DESC(function, .name = "thrice"), &function, NULL),
        SPRUE_ERROR_NOT_FOUND);
    function = function_in(library, "paint");
    assert_int_equal(sprue_function_get_info(function)->stage, SPRUE_STAGE_FRAGMENT);
    sprue_pipeline *pipeline;
    assert_int_equal(
        sprue_pipeline_create(device, DESC(pipeline, .function = function), &pipeline, NULL),
        SPRUE_ERROR_UNSUPPORTED);
}

TEST(a_pipeline_knows_its_limits_and_its_code)
{
    sprue_pipeline *pipeline = kernel("count_groups");
    assert_int_equal(sprue_pipeline_get_info(pipeline)->max_threads, 64);
    assert_int_equal(sprue_pipeline_get_info(pipeline)->simd_width, 32);
    assert_int_equal(sprue_pipeline_get_info(kernel("hoard"))->group_memory, 20000);
    assert_ok(sprue_pipeline_compile(pipeline, (sprue_size){0}, NULL));
    char *text;
    assert_ok(sprue_pipeline_listing(pipeline, line(64), "llvm", &text, NULL));
    assert_non_null(strstr(text, "define "));
    sprue_free(text);
    assert_int_equal(sprue_pipeline_listing(pipeline, line(64), "prose", &text, NULL),
                     SPRUE_ERROR_UNSUPPORTED);
}

#define assert_suggests(pipeline, threads, ...)                                                    \
    do {                                                                                           \
        sprue_size size = sprue_pipeline_suggest_group_size(pipeline, threads);                    \
        assert_memory_equal(&size, (&(sprue_size){__VA_ARGS__}), sizeof size);                     \
    } while (0)

TEST(suggested_groups_suit_the_grid)
{
    const sprue_size image = {1920, 1080, 1};
    assert_suggests(kernel("twice"), line(1000), 256, 1, 1);
    assert_suggests(kernel("twice"), line(5), 5, 1, 1);
    assert_suggests(kernel("twice"), image, 32, 8, 1);
    assert_suggests(kernel("count_groups"), image, 32, 2, 1);
    use_device("apple3", 0);
    assert_suggests(kernel("twice"), line(1000), 250, 1, 1);
}

typedef struct outcome {
    atomic_int released;
    void *made;
    sprue_status status;
} outcome;

static void note_library(void *context, sprue_library *library, sprue_error *error)
{
    outcome *result = context;
    result->made = sprue_retain(library);
    result->status = error ? sprue_error_status(error) : SPRUE_OK;
}

static void note_pipeline(void *context, sprue_pipeline *pipeline, sprue_error *error)
{
    note_library(context, (void *)pipeline, error);
}

TEST(libraries_and_pipelines_are_made_in_the_background)
{
    outcome good = {0}, bad = {0}, pipelines[12] = {0};
    char source[] = "kernel void seven(device int *values) { *values = 7; }";
    sprue_library_create_async(device, DESC(library, .source = source), note_library, &good,
                               count_call);
    source[0] = '?';
    sprue_library_create_async(device, DESC(library, .source = source), note_library, &bad,
                               count_call);
    assert_true(reaches(&good.released, 1) && reaches(&bad.released, 1));
    assert_int_equal(bad.status, SPRUE_ERROR_COMPILE);
    assert_null(bad.made);

    sprue_function *seven = function_in(release_later(good.made), "seven");
    for (int i = 0; i < 12; i++)
        sprue_pipeline_create_async(device, DESC(pipeline, .function = seven), note_pipeline,
                                    &pipelines[i], count_call);
    for (int i = 0; i < 12; i++) {
        assert_true(reaches(&pipelines[i].released, 1));
        sprue_buffer *value = BUFFER(0);
        run_each(release_later(pipelines[i].made), value);
        assert_ints(value, 7);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CASE(source_errors_and_warnings_have_places),
        CASE(a_name_may_be_defined_once),
        CASE(the_default_library_is_found_through_the_environment),
        CASE(a_saved_library_keeps_its_options_and_includes),
        CASE(a_library_of_version_1_opens),
        CASE(damaged_and_foreign_libraries_are_refused),
        CASE(constants_go_by_name_or_index),
        CASE(a_constant_must_be_set_and_have_its_type),
        CASE(a_constant_reaches_a_function_in_another_file),
        CASE(only_kernels_make_pipelines),
        CASE(a_pipeline_knows_its_limits_and_its_code),
        CASE(suggested_groups_suit_the_grid),
        CASE(libraries_and_pipelines_are_made_in_the_background),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
