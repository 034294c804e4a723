/* Usage: bench-open FILE INDEX [-D MACRO | -I FOLDER].... Opens FILE, makes machine code for the
 * function at INDEX, and greets the driver with the time that both took. */
#include "require.h"
#include "support.h"

#include <string.h>

/* One, which suits a count or a divisor as well as a flag. */
static const void *plausible_value(sprue_scalar scalar)
{
    static const uint8_t bytes[4] = {1, 1, 1, 1};
    static const uint16_t shorts[4] = {1, 1, 1, 1};
    static const uint32_t words[4] = {1, 1, 1, 1};
    static const uint64_t longs[4] = {1, 1, 1, 1};
    const void *by_size[] = {[1] = bytes, [2] = shorts, [4] = words, [8] = longs};
    return by_size[sprue_scalar_size(scalar)];
}

static void compile(sprue_device *device, sprue_library *library, const char *name)
{
    uint32_t count = sprue_library_constant_count(library);
    sprue_constant *constants = allocate((count + 1) * sizeof *constants);
    for (uint32_t i = 0; i < count; i++) {
        const sprue_constant_info *info = sprue_library_constant_info(library, i);
        constants[i] = (sprue_constant){.index = info->index,
                                        .scalar = info->type->scalar,
                                        .count = (uint32_t)info->type->count,
                                        .value = plausible_value(info->type->scalar)};
    }
    sprue_function_desc function = {.struct_size = sizeof function,
                                    .name = name,
                                    .constants = constants,
                                    .constant_count = count};
    sprue_pipeline *pipeline;
    sprue_pipeline_desc desc = {.struct_size = sizeof desc};
    REQUIRE(sprue_function_create, library, &function, &desc.function);
    REQUIRE(sprue_pipeline_create, device, &desc, &pipeline);
    REQUIRE(sprue_pipeline_compile, pipeline, (sprue_size){0});
    sprue_release(pipeline);
    sprue_release(desc.function);
    free(constants);
}

int main(int argc, char **argv)
{
    if (argc < 3)
        errx(2, "run `bench --open` instead");
    sprue_device *device;
    sprue_device_desc cpu = {.struct_size = sizeof cpu, .id = "cpu"};
    REQUIRE(sprue_device_create, &cpu, &device);

    const char *macros[argc], *folders[argc];
    sprue_library_desc desc = {.struct_size = sizeof desc,
                               .paths = (const char *const *)&argv[1],
                               .path_count = 1,
                               .macros = macros,
                               .include_folders = folders};
    for (int i = 3; i + 1 < argc; i += 2) {
        if (strcmp(argv[i], "-D") == 0)
            macros[desc.macro_count++] = argv[i + 1];
        else
            folders[desc.include_folder_count++] = argv[i + 1];
    }

    double start = now();
    sprue_library *library;
    REQUIRE(sprue_library_create, device, &desc, &library);
    greeting hello = {.seconds = -1, .kernel_count = sprue_library_function_count(library)};
    const sprue_function_info *function =
        sprue_library_function_info(library, (uint32_t)strtoul(argv[2], NULL, 10));
    if (function && function->stage == SPRUE_STAGE_KERNEL) {
        compile(device, library, function->name);
        hello.seconds = now() - start;
        snprintf(hello.description, sizeof hello.description, "%s", function->name);
    }
    send_bytes(stdout, &hello, sizeof hello);
    sprue_release(library);
    sprue_release(device);
    return 0;
}
