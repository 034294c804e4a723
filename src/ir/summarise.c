/* Reads off what the runtime and the back ends need to know of a simplified kernel.
 *
 * Leaves: no calls of sprue.bind. */
#include "ir/builtins.h"
#include "ir/edit.h"
#include "ir/memory.h"
#include "ir/passes.h"

uint32_t ir_argument_of_word(const sprue_kernel_info *info, uint32_t word)
{
    uint32_t argument = 0;
    while (word >= info->arguments[argument]->slot_count)
        word -= info->arguments[argument++]->slot_count;
    return argument;
}

static void note_binding(ir_context *ir, ir_kernel *kernel, LLVMValueRef call)
{
    uint32_t argument = ir_immediate(call);
    ir_binding *binding = &kernel->bindings[argument];
    int64_t slot, is_enabled;
    if (ir_is_integer(LLVMGetOperand(call, 2), &is_enabled) && !is_enabled)
        binding->is_used = false;
    if (ir_is_integer(LLVMGetOperand(call, 1), &slot))
        binding->slot = (uint32_t)slot;
    else if (binding->is_used)
        ir_fail(ir, SPRUE_ERROR_COMPILE, call,
                "the slot of '%s' depends on a function constant that was not set",
                kernel->info->arguments[argument]->name);
    LLVMInstructionEraseFromParent(call);
}

static void note_builtin(ir_kernel *kernel, LLVMValueRef call, builtin which)
{
    switch (which) {
    case BUILTIN_THREADGROUP: kernel->traits.sees_groups = true; /* fall through */
    case BUILTIN_BUFFER:
    case BUILTIN_WORD:
        kernel->bindings[ir_argument_of_word(kernel->info, ir_immediate(call))].is_used = true;
        break;
    case BUILTIN_LANE:
    case BUILTIN_SIMDGROUP:
    case BUILTIN_BALLOT:
    case BUILTIN_SHUFFLE:
    case BUILTIN_REDUCE:
    case BUILTIN_SCAN:
    case BUILTIN_MATRIX_MULTIPLY:
    case BUILTIN_SIMD_BARRIER: kernel->traits.sees_lanes = true; break;
    case BUILTIN_GROUP_VARIABLE:
    case BUILTIN_LOCAL_ID:
    case BUILTIN_GROUP_ID:
    case BUILTIN_GROUP_SIZE:
    case BUILTIN_ASKED_GROUP_SIZE:
    case BUILTIN_GROUP_COUNT:
    case BUILTIN_BARRIER: kernel->traits.sees_groups = true; break;
    default: break;
    }
}

/* Textures have no comparisons but is_null_texture(). */
static void note_null_test(ir_kernel *kernel, LLVMValueRef comparison)
{
    LLVMValueRef tested = LLVMGetOperand(comparison, 0);
    if (builtin_of(tested) != BUILTIN_BUFFER)
        return;
    uint32_t argument = ir_argument_of_word(kernel->info, ir_immediate(tested));
    kernel->bindings[argument].may_be_null =
        kernel->info->arguments[argument]->kind == SPRUE_ARGUMENT_TEXTURE;
}

static bool reads_address(const sprue_kernel_info *info, LLVMValueRef instruction)
{
    if (LLVMIsAIntToPtrInst(instruction))
        return true;
    if (!LLVMIsALoadInst(instruction) || ir_kind(instruction) != LLVMPointerTypeKind ||
        !(memory_spaces_of(instruction) & (MEMORY_DEVICE | MEMORY_CONSTANT)))
        return false;
    /* A texture's descriptor leads only to that texture. */
    LLVMValueRef source = memory_object(memory_pointer(instruction));
    return builtin_of(source) != BUILTIN_BUFFER ||
           info->arguments[ir_argument_of_word(info, ir_immediate(source))]->kind !=
               SPRUE_ARGUMENT_TEXTURE;
}

void ir_summarise(ir_context *ir, ir_kernel *kernel)
{
    ir_traits *traits = &kernel->traits;
    for (uint32_t i = 0; i < kernel->info->argument_count; i++)
        kernel->bindings[i].slot = kernel->info->arguments[i]->slot;

    FOR_EACH_IN_FUNCTION (instruction, ir->kernel) {
        note_builtin(kernel, instruction, builtin_of(instruction));
        if (LLVMIsAICmpInst(instruction))
            note_null_test(kernel, instruction);
        traits->loads_addresses |= reads_address(kernel->info, instruction);
        /* Threads that watch each other may count on lock-step, or on who gets to run. */
        traits->sees_lanes |= memory_is_watching(instruction);
    }
    traits->sees_groups |= traits->sees_lanes;

    FOR_EACH_IN_FUNCTION (instruction, ir->kernel)
        if (builtin_of(instruction) == BUILTIN_BIND)
            note_binding(ir, kernel, instruction);
}
