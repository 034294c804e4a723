/* From a prepared kernel to an object file for one variant. */
#ifndef SPRUE_CPU_COMPILE_H
#define SPRUE_CPU_COMPILE_H

#include "cpu/target.h"
#include "cpu/variant.h"
#include "ir/kernel.h"

typedef enum cpu_output { CPU_OUTPUT_OBJECT, CPU_OUTPUT_ASSEMBLY, CPU_OUTPUT_LLVM } cpu_output;

typedef struct cpu_code {
    blob bytes;
    frame_needs frame;
} cpu_code;

sprue_status cpu_compile(const cpu_target *target, const ir_kernel *kernel, cpu_variant variant,
                         cpu_output output, cpu_code *code, sprue_error **error);

#endif
