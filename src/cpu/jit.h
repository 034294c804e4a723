/* Links an object file into this process. */
#ifndef SPRUE_CPU_JIT_H
#define SPRUE_CPU_JIT_H

#include "core/blob.h"
#include "cpu/call.h"

#include <sprue/error.h>

typedef struct loaded_code {
    cpu_entry entry;
    struct LLVMOrcOpaqueLLJIT *linker;
} loaded_code;

sprue_status jit_load(blob object, loaded_code *code, sprue_error **error);
void jit_unload(loaded_code *code);

#endif
