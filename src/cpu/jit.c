#include "cpu/jit.h"

#include "core/error.h"

#include <llvm-c/Core.h>
#include <llvm-c/LLJIT.h>

/* Each object has a linker of its own: names cannot clash, and unloading frees everything. */
sprue_status jit_load(blob object, loaded_code *code, sprue_error **error)
{
    *code = (loaded_code){0};
    LLVMOrcExecutorAddress address = 0;
    LLVMErrorRef failure = LLVMOrcCreateLLJIT(&code->linker, NULL);
    if (!failure)
        failure = LLVMOrcLLJITAddObjectFile(
            code->linker, LLVMOrcLLJITGetMainJITDylib(code->linker),
            LLVMCreateMemoryBufferWithMemoryRangeCopy(object.data, object.size, "kernel"));
    if (!failure)
        failure = LLVMOrcLLJITLookup(code->linker, &address, CPU_ENTRY_NAME);
    if (!failure) {
        code->entry = (cpu_entry)address;
        return SPRUE_OK;
    }

    char *message = LLVMGetErrorMessage(failure);
    sprue_status status =
        fail_with(error, SPRUE_ERROR_INTERNAL, "a kernel's code cannot be loaded: %s", message);
    LLVMDisposeErrorMessage(message);
    jit_unload(code);
    return status;
}

void jit_unload(loaded_code *code)
{
    if (code->linker)
        LLVMConsumeError(LLVMOrcDisposeLLJIT(code->linker));
    *code = (loaded_code){0};
}
