/* An app's .metal files are linked into one library, so a kernel may call what another file
 * defines. Each such symbol is compiled as a piece of its own, which the cache can hold. */
#include "msl/unit.h"

#include "ir/context.h"

#include <llvm-c/BitReader.h>
#include <llvm-c/BitWriter.h>
#include <llvm-c/Linker.h>
#include <stdlib.h>

static bool contains(json_t *list, json_t *item)
{
    for (size_t i = 0; i < json_array_size(list); i++)
        if (json_equal(json_array_get(list, i), item))
            return true;
    return false;
}

static msl_unit *find_exporter(msl_unit *first, json_t *symbol)
{
    msl_unit *unit = first;
    do {
        if (contains(unit->exports, symbol))
            return unit;
        unit = unit->next;
    } while (unit != first);
    return NULL;
}

static json_t *constants_of(const piece *code)
{
    return json_object_get(json_object_get(code->json, "info"), "constants");
}

static bool has_constant(json_t *constants, json_t *index)
{
    for (size_t i = 0; i < json_array_size(constants); i++)
        if (json_equal(json_object_get(json_array_get(constants, i), "index"), index))
            return true;
    return false;
}

/* Gives `kernel` the imports and the function constants of `part`. */
static bool inherit_needs(piece *kernel, const piece *part)
{
    json_t *imports = json_object_get(kernel->json, "imports"), *constants = constants_of(kernel);
    size_t i;
    json_t *item;
    json_array_foreach(json_object_get(part->json, "imports"), i,
                       item) if (!contains(imports, item) &&
                                 json_array_append(imports, item) != 0) return false;
    json_array_foreach(constants_of(part), i,
                       item) if (!has_constant(constants, json_object_get(item, "index")) &&
                                 json_array_append(constants, item) != 0) return false;
    return true;
}

typedef struct linking {
    msl_unit *unit;
    piece *kernel;
    piece part; /* the one being added */
    blob result;
} linking;

static void add_module(ir_context *ir, blob bitcode, const char *symbol)
{
    LLVMMemoryBufferRef buffer =
        LLVMCreateMemoryBufferWithMemoryRange(bitcode.data, bitcode.size, symbol, false);
    LLVMModuleRef module;
    bool is_read = !LLVMParseBitcodeInContext2(ir->llvm, buffer, &module);
    LLVMDisposeMemoryBuffer(buffer);
    if (!is_read || LLVMLinkModules2(ir->module, module))
        ir_fail(ir, SPRUE_ERROR_COMPILE, NULL, "cannot link '%s'", symbol);
}

static void link_all(ir_context *ir, void *data)
{
    linking *work = data;
    size_t i;
    json_t *symbol;
    /* The list grows as it is walked. */
    json_array_foreach(json_object_get(work->kernel->json, "imports"), i, symbol)
    {
        msl_unit *exporter = find_exporter(work->unit, symbol);
        if (!exporter)
            continue;
        piece_free(&work->part);
        ir->status = unit_make_piece(exporter, json_string_value(symbol), &work->part, ir->error);
        if (ir->status != SPRUE_OK)
            return;
        add_module(ir, work->part.bitcode, json_string_value(symbol));
        if (!inherit_needs(work->kernel, &work->part))
            ir_fail_out_of_memory(ir);
    }
    work->result = ir_take_buffer(ir, LLVMWriteBitcodeToMemoryBuffer(ir->module));
}

sprue_status link_imports(msl_unit *unit, piece *kernel, sprue_error **error)
{
    if (unit->next == unit || json_array_size(json_object_get(kernel->json, "imports")) == 0)
        return SPRUE_OK;
    linking work = {unit, kernel};
    sprue_status status = ir_run(kernel->bitcode, (sprue_location){0}, link_all, &work, error);
    piece_free(&work.part);
    if (status == SPRUE_OK) {
        free(kernel->bitcode.data);
        kernel->bitcode = work.result;
    }
    return status;
}
