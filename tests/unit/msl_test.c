#include "core/reflection_json.h"
#include "msl/msl.h"

#include <pthread.h>
#include <setjmp.h>
#include <string.h>

#include <cmocka.h>

static const char kernels[] =
    "#include \"cell.h\"\n"
    "constant half2 gain [[function_constant(4)]];\n"
    "constant int unmentioned [[function_constant(5)]];\n"
    "template <class T> kernel void scale(device Cell<T> *cells, depth2d<float> t)\n"
    "{ cells->value.x *= gain.y; }\n"
    "template [[host_name(\"good\")]] kernel decltype(scale<half2>) scale<half2>;\n"
    "template [[host_name(\"other\")]] kernel decltype(scale<half4>) scale<half4>;\n"
    "template [[host_name(\"bad\")]] kernel decltype(scale<half>) scale<half>;\n";
static const char header[] =
    "using namespace metal;\n"
    "template <class T> struct Cell { T value; float3x2 m[2]; device int *p; uint bits : 5; };\n";

static int open_from_memory(void **state)
{
    const msl_file files[] = {{"nowhere/cell.h", header, strlen(header)},
                              {"nowhere/unread.h", "", 0},
                              {"nowhere/main.metal", kernels, strlen(kernels)}};
    msl_request request = {.path = "nowhere/main.metal", .files = files, .file_count = 3};
    return msl_unit_open(&request, (msl_unit **)state, NULL) != SPRUE_OK;
}

static int close_unit(void **state)
{
    msl_unit_close(*state);
    return 0;
}

static void lists_what_it_has_and_what_it_read(void **state)
{
    const msl_summary *summary = msl_unit_summary(*state);
    assert_int_equal(summary->function_count, 3);
    assert_string_equal(summary->functions[2]->name, "bad");
    assert_int_equal(summary->functions[2]->location.line, 8);
    assert_int_equal(summary->constant_count, 2);
    assert_int_equal(summary->file_count, 2);
    assert_string_equal(summary->files[0].path, "nowhere/main.metal");
    assert_string_equal(summary->files[1].text, header);
}

static void a_failure_spoils_no_other_kernel(void **state)
{
    const msl_kernel *kernel;
    for (int round = 0; round < 2; round++) {
        sprue_error *error;
        assert_int_equal(msl_unit_compile(*state, "bad", &kernel, &error), SPRUE_ERROR_COMPILE);
        assert_int_equal(sprue_error_location(error).line, 5);
        sprue_error_release(error);
        assert_int_equal(msl_unit_compile(*state, round ? "other" : "good", &kernel, NULL),
                         SPRUE_OK);
    }
    assert_int_equal(msl_unit_check(*state, NULL), SPRUE_ERROR_COMPILE);
    assert_int_equal(msl_unit_compile(*state, "absent", &kernel, NULL), SPRUE_ERROR_NOT_FOUND);
}

static void *compile_good(void *unit)
{
    const msl_kernel *kernel;
    msl_unit_compile(unit, "good", &kernel, NULL);
    return (void *)kernel;
}

static void threads_get_the_same_kernel(void **state)
{
    enum { COUNT = 4 };
    pthread_t threads[COUNT];
    for (int i = 0; i < COUNT; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, compile_good, *state), 0);
    for (int i = 0; i < COUNT; i++) {
        void *kernel;
        pthread_join(threads[i], &kernel);
        assert_non_null(kernel);
        assert_ptr_equal(kernel, compile_good(*state));
    }
}

static void reflection_survives_json(void **state)
{
    const msl_kernel *kernel = compile_good(*state);
    arena memory = {0};
    json_t *json = kernel_info_to_json(kernel->info);
    const sprue_kernel_info *info = kernel_info_from_json(&memory, json);

    assert_int_equal(info->constant_count, 1);
    assert_string_equal(info->constants[0]->type->name, "half2");
    assert_true(info->arguments[1]->type->is_depth);
    const sprue_type *cell = info->arguments[0]->type;
    assert_string_equal(cell->name, "Cell<half2>");
    assert_int_equal(cell->size, 72);
    assert_int_equal(cell->members[1]->type->element->count, 3);
    assert_string_equal(cell->members[1]->type->element->element->name, "float2");
    assert_int_equal(cell->members[2]->id, 3);
    assert_int_equal(cell->members[3]->bit_count, 5);

    json_object_del(json_array_get(json_object_get(json, "arguments"), 0), "type");
    assert_null(kernel_info_from_json(&memory, json));
    json_decref(json);
    arena_free(&memory);
}

#define UNIT_TEST(test) cmocka_unit_test_setup_teardown(test, open_from_memory, close_unit)

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT_TEST(lists_what_it_has_and_what_it_read),
        UNIT_TEST(a_failure_spoils_no_other_kernel),
        UNIT_TEST(threads_get_the_same_kernel),
        UNIT_TEST(reflection_survives_json),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
