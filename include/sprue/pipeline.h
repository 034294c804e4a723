/* Compute pipelines: kernels that are ready to dispatch. */
#ifndef SPRUE_PIPELINE_H
#define SPRUE_PIPELINE_H

#include <sprue/object.h>
#include <sprue/reflection.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct sprue_pipeline_desc {
    size_t struct_size;
    const char *label;
    sprue_function *function; /* a kernel; required */
    uint32_t max_threads;     /* in a group; 0: the kernel's own limit, else the family's */
    bool supports_indirect_commands;
    /* Promises about the groups of every dispatch. A dispatch that breaks one is refused. */
    bool has_whole_simdgroups;      /* a multiple of the SIMD width */
    sprue_size required_group_size; /* all zero: any */
    /* A function constant that the kernel needs but that was not set is an error, unless this makes
     * it 0. Programs written for Metal rely on that. */
    bool zeroes_unset_constants;
} sprue_pipeline_desc;

/* Lives as long as the pipeline, and grows at the end. */
typedef struct sprue_pipeline_info {
    const sprue_kernel_info *kernel; /* with slots and use as the function constants leave them */
    uint32_t max_threads;            /* maxTotalThreadsPerThreadgroup */
    uint32_t simd_width;             /* threadExecutionWidth */
    uint32_t group_memory;           /* bytes of the kernel's own threadgroup variables */
    bool supports_indirect_commands;
    const char *warnings; /* from templates that the kernel instantiates, or "" */
} sprue_pipeline_info;

/* Machine code depends on the group's shape, so it is made when a dispatch is first encoded. */
sprue_status sprue_pipeline_create(sprue_device *device, const sprue_pipeline_desc *desc,
                                   sprue_pipeline **out, sprue_error **error);

/* One of `pipeline` and `error` is NULL; the other is borrowed. */
typedef void (*sprue_pipeline_callback)(void *context, sprue_pipeline *pipeline,
                                        sprue_error *error);

/* Returns at once, and calls `callback` exactly once. */
void sprue_pipeline_create_async(sprue_device *device, const sprue_pipeline_desc *desc,
                                 sprue_pipeline_callback callback, void *context,
                                 sprue_release_callback release);

const sprue_pipeline_info *sprue_pipeline_get_info(const sprue_pipeline *pipeline);

/* A good group size for a grid of `threads`. All zero stands for a large grid with one axis. On a
 * family without partial groups, the result divides the grid. */
sprue_size sprue_pipeline_suggest_group_size(const sprue_pipeline *pipeline, sprue_size threads);

/* Makes now the machine code for whole groups of `group_size`; all zero: the suggested size. */
sprue_status sprue_pipeline_compile(sprue_pipeline *pipeline, sprue_size group_size,
                                    sprue_error **error);

/* That code as text, which the caller frees with sprue_free(). `format` is "llvm" or "asm"; one
 * that the device cannot give fails with SPRUE_ERROR_UNSUPPORTED. */
sprue_status sprue_pipeline_listing(sprue_pipeline *pipeline, sprue_size group_size,
                                    const char *format, char **out, sprue_error **error);

#ifdef __cplusplus
}
#endif
#endif
