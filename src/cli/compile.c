#include "cli/commands.h"
#include "cli/loading.h"
#include "cli/message.h"
#include "cli/pipelines.h"
#include "core/basics.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

/* Each thread holds a kernel's worth of the compiler's memory. */
enum { MOST_THREADS = 8 };

typedef struct tally {
    atomic_uint tried, compiled;
} tally;

/* The kernels of one library, which threads take in turn. */
typedef struct batch {
    const options *given;
    sprue_library *library;
    constant_list constants;
    atomic_uint next_function;
    tally *kernels;
} batch;

static bool generate(const options *given, sprue_pipeline *pipeline)
{
    sprue_error *error;
    if (given->emit) {
        char *listing;
        if (sprue_pipeline_listing(pipeline, given->group_size, given->emit, &listing, &error) !=
            SPRUE_OK)
            return report(error);
        fputs(listing, stdout);
        sprue_free(listing);
    }
    return !given->wants_pipelines ||
           sprue_pipeline_compile(pipeline, given->group_size, &error) == SPRUE_OK || report(error);
}

static bool compile_kernel(const batch *work, const char *name)
{
    const sprue_kernel_info *kernel;
    sprue_function *function = reflect_kernel(work->library, name, &kernel);
    sprue_pipeline *pipeline =
        function ? make_pipeline_with_stand_ins(work->library, kernel, work->constants) : NULL;
    bool succeeded = pipeline && generate(work->given, pipeline);
    if (!succeeded)
        fprintf(stderr, "note: kernel '%s' did not compile\n", name);
    sprue_release(pipeline);
    sprue_release(function);
    return succeeded;
}

static void *compile_in_turn(void *context)
{
    batch *work = context;
    const char *only = work->given->kernel;
    const sprue_function_info *function;
    while ((function = sprue_library_function_info(work->library, work->next_function++))) {
        if (only ? strcmp(function->name, only) != 0 : function->stage != SPRUE_STAGE_KERNEL)
            continue;
        work->kernels->tried++;
        work->kernels->compiled += compile_kernel(work, function->name);
    }
    return NULL;
}

static bool compile_kernels(const options *given, sprue_library *library, tally *kernels)
{
    batch work = {.given = given, .library = library, .kernels = kernels};
    if ((given->kernel && !choose_kernel(library, given->files.items[0], given->kernel)) ||
        !read_constants(given, library, &work.constants))
        return false;

    /* Listings must come in source order. */
    uint32_t cores = sprue_device_get_info(sprue_device_of(library))->thread_count;
    uint32_t wanted = given->emit || given->kernel ? 1 : MIN(cores, MOST_THREADS);
    pthread_t helpers[MOST_THREADS];
    uint32_t count = 0;
    while (count + 1 < wanted && pthread_create(&helpers[count], NULL, compile_in_turn, &work) == 0)
        count++;
    compile_in_turn(&work);
    while (count)
        pthread_join(helpers[--count], NULL);
    return kernels->compiled == kernels->tried;
}

static bool compile_library(const options *given, sprue_device *device, text_list files,
                            tally *kernels)
{
    sprue_library *library = open_library(given, device, files);
    if (!library)
        return false;
    sprue_error *error;
    bool wants_kernels = given->wants_pipelines || given->emit || given->kernel;
    bool succeeded = wants_kernels
                         ? compile_kernels(given, library, kernels)
                         : sprue_library_check(library, &error) == SPRUE_OK || report(error);
    if (succeeded && given->output)
        succeeded = sprue_library_save(library, given->output, &error) == SPRUE_OK || report(error);
    sprue_release(library);
    return succeeded;
}

static bool check_options(const options *given)
{
    const char *emit = given->emit;
    if (emit && strcmp(emit, "ptx") == 0)
        return complain("--emit ptx is not available in this version of sprue");
    if (emit && strcmp(emit, "llvm") != 0 && strcmp(emit, "asm") != 0)
        return complain("--emit takes llvm or asm, not '%s'", emit);
    if (given->output && (emit || given->kernel))
        return complain("-o writes a library of all kernels, so it cannot go with --emit or -k");
    if ((given->constants.count || given->group_size.width) && !emit && !given->wants_pipelines)
        return complain("--constant and --group-size apply only to --pipelines and --emit");
    return true;
}

exit_status compile_command(const options *given)
{
    sprue_device *device = check_options(given) ? open_device(given, given->device) : NULL;
    if (!device)
        return EXIT_NOTHING_RAN;

    /* Where the files need not be one library, an error in one should not hide the others'. */
    bool is_one_library = given->output || given->kernel || given->constants.count;
    uint32_t step = is_one_library ? given->files.count : 1;
    tally kernels = {0};
    bool succeeded = true;
    for (uint32_t i = 0; i < given->files.count; i += step)
        succeeded &=
            compile_library(given, device, (text_list){given->files.items + i, step}, &kernels);
    if (given->wants_pipelines && (succeeded || kernels.tried))
        printf("%u of %u kernels compiled\n", kernels.compiled, kernels.tried);
    sprue_release(device);
    return succeeded ? EXIT_ALL_WELL : EXIT_NOTHING_RAN;
}
