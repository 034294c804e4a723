/* Kernels as machine code for this CPU, and the threads that run them. */
#ifndef SPRUE_CPU_PROGRAM_H
#define SPRUE_CPU_PROGRAM_H

#include "core/launch.h"
#include "ir/kernel.h"

/* The target description and the worker threads of one device. Reads SPRUE_THREADS and SPRUE_CPU.
 * `store` is borrowed. */
typedef struct cpu_engine cpu_engine;

sprue_status cpu_engine_create(cache *store, cpu_engine **out, sprue_error **error);
void cpu_engine_destroy(cpu_engine *engine);
uint32_t cpu_engine_thread_count(const cpu_engine *engine);

/* Such as "skylake-avx512". */
const char *cpu_engine_target_name(const cpu_engine *engine);

/* A kernel, compiled for each kind of group shape when that is first needed. Borrows both
 * `engine` and `kernel`. */
typedef struct cpu_program cpu_program;

sprue_status cpu_program_create(cpu_engine *engine, const ir_kernel *kernel, cpu_program **out,
                                sprue_error **error);
void cpu_program_destroy(cpu_program *program);

/* Generates now the code that running `work` would need. Without words, that is code for textures
 * and samplers of any kind. */
sprue_status cpu_program_compile(cpu_program *program, const launch *work, sprue_error **error);

typedef enum cpu_listing { CPU_LISTING_LLVM, CPU_LISTING_ASSEMBLY } cpu_listing;

/* The code for whole groups of `work`, as text from malloc. */
sprue_status cpu_program_list(cpu_program *program, const launch *work, cpu_listing kind,
                              char **text, sprue_error **error);

/* Runs a dispatch to its end on the calling thread, joined by workers once it proves long enough to
 * be worth waking them. Any number of threads may call it at once. Fails with SPRUE_ERROR_FAULT or
 * SPRUE_ERROR_TIMEOUT, each with its rule and the kernel's place, or as compiling does. Call
 * fault_claim_signals() first. */
sprue_status cpu_program_run(cpu_program *program, const launch *work, sprue_error **error);

#endif
