#include "ir/kernel.h"

#include "ir/passes.h"

#include <llvm-c/BitWriter.h>
#include <stdlib.h>
#include <string.h>

typedef struct preparation {
    const ir_request *request;
    ir_kernel *kernel;
} preparation;

static void run_passes(ir_context *ir, void *data)
{
    const ir_request *request = ((preparation *)data)->request;
    ir_kernel *kernel = ((preparation *)data)->kernel;

    IR_PASS(ir_guard_operations, ir);
    IR_PASS(ir_specialise_constants, ir, request);
    IR_PASS(ir_pin_reconvergence, ir);
    IR_PASS(ir_inline_calls, ir);
    IR_PASS(ir_localise_constants, ir);
    ir_run_llvm(ir, "function(sccp," IR_SIMPLIFY ",adce),globaldce");
    IR_PASS(ir_place_group_variables, ir, &kernel->traits);
    IR_PASS(ir_summarise, ir, kernel);
    ir_run_llvm(ir, "function(adce),globaldce");
    IR_PASS(ir_refuse_leftovers, ir, request);

    kernel->bitcode = ir_take_buffer(ir, LLVMWriteBitcodeToMemoryBuffer(ir->module));
}

static cache_key key_of(const ir_request *request)
{
    cache_key key = {0};
    cache_key_add(&key, request->bitcode.data, request->bitcode.size);
    cache_key_add(&key, request->constants, request->constant_count * sizeof *request->constants);
    for (uint32_t i = 0; i < request->info->argument_count; i++) {
        const sprue_argument *argument = request->info->arguments[i];
        uint32_t facts[] = {argument->kind, argument->slot, argument->slot_count};
        cache_key_add(&key, facts, sizeof facts);
    }
    return key;
}

static size_t bindings_size(const ir_kernel *kernel)
{
    return kernel->info->argument_count * sizeof *kernel->bindings;
}

/* An entry of the cache is the bitcode, the traits, then the bindings. */
static bool load_kernel(cache *store, ir_kernel *kernel)
{
    if (!cache_load(store, kernel->key, &kernel->bitcode))
        return false;
    kernel->bitcode.size -= sizeof kernel->traits + bindings_size(kernel);
    const char *facts = (const char *)kernel->bitcode.data + kernel->bitcode.size;
    memcpy(&kernel->traits, facts, sizeof kernel->traits);
    memcpy(kernel->bindings, facts + sizeof kernel->traits, bindings_size(kernel));
    return true;
}

static void save_kernel(cache *store, ir_kernel *kernel)
{
    size_t size = kernel->bitcode.size + sizeof kernel->traits + bindings_size(kernel);
    char *entry = realloc(kernel->bitcode.data, size);
    if (!entry)
        return;
    kernel->bitcode.data = entry;
    char *bindings = mempcpy(entry + kernel->bitcode.size, &kernel->traits, sizeof kernel->traits);
    memcpy(bindings, kernel->bindings, bindings_size(kernel));
    cache_save(store, kernel->key, entry, size);
}

sprue_status ir_kernel_prepare(const ir_request *request, ir_kernel **out, sprue_error **error)
{
    *out = NULL;
    const sprue_kernel_info *info = request->info;
    ir_kernel *kernel = calloc(1, sizeof *kernel + info->argument_count * sizeof(ir_binding));
    if (!kernel)
        return fail_out_of_memory(error);
    kernel->info = info;
    kernel->key = key_of(request);
    kernel->bindings = (ir_binding *)(kernel + 1);

    if (!load_kernel(request->cache, kernel)) {
        preparation job = {request, kernel};
        sprue_status status = ir_run(request->bitcode, info->location, run_passes, &job, error);
        if (status != SPRUE_OK) {
            ir_kernel_free(kernel);
            return status;
        }
        save_kernel(request->cache, kernel);
    }
    *out = kernel;
    return SPRUE_OK;
}

void ir_kernel_free(ir_kernel *kernel)
{
    if (kernel)
        free(kernel->bitcode.data);
    free(kernel);
}
