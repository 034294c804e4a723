/* Gives each private array that is still in memory a place for all 32 lanes in the frame.
 *
 * Where every access to an array is in sight, its elements are interleaved by lane, so that lanes
 * with the same index make one vector access. Otherwise each lane has its copy in one piece.
 *
 * Needs:  flat addresses, and scalar accesses.
 * Leaves: no alloca. */
#include "core/basics.h"
#include "cpu/passes.h"
#include "ir/builtins.h"
#include "ir/edit.h"
#include "ir/memory.h"

enum { MAX_PRIVATE_BYTES = 1 << 20, FRAME_ALIGNMENT = 64 }; /* the first for one thread */

typedef struct private_array {
    ir_list accesses;
    unsigned granule; /* the bytes of one lane that stay together */
} private_array;

static unsigned size_of_access(ir_context *ir, LLVMValueRef access)
{
    return (unsigned)LLVMStoreSizeOfType(ir->layout, memory_access_type(access));
}

/* False if the address goes anywhere but into loads and stores. */
static bool find_accesses(ir_context *ir, LLVMValueRef pointer, private_array *array)
{
    FOR_EACH_USE (use, pointer) {
        LLVMValueRef user = LLVMGetUser(use);
        if (memory_is_step(user)) {
            if (!find_accesses(ir, user, array))
                return false;
            continue;
        }
        bool is_store = LLVMIsAStoreInst(user) && LLVMGetOperand(user, 0) != pointer;
        if (!is_store && !LLVMIsALoadInst(user))
            return false;
        ir_list_add(ir, &array->accesses, user);
        array->granule = MIN(array->granule, MIN(size_of_access(ir, user), LLVMGetAlignment(user)));
    }
    return true;
}

/* `base` plus the offsets of `pointer` within its array, for 32 lanes. */
static LLVMValueRef interleaved_address(ir_context *ir, LLVMValueRef pointer, LLVMValueRef base)
{
    for (; memory_is_step(pointer); pointer = LLVMGetOperand(pointer, 0)) {
        if (!LLVMIsAGetElementPtrInst(pointer))
            continue;
        LLVMValueRef offset = LLVMBuildMul(ir->builder, LLVMGetOperand(pointer, 1),
                                           ir_integer(ir->i64, SIMD_WIDTH), "");
        base = ir_offset_pointer(ir, base, offset);
    }
    return base;
}

static void interleave_access(ir_context *ir, LLVMValueRef access, LLVMValueRef base,
                              unsigned granule)
{
    ir_insert_before(ir, access);
    LLVMValueRef pointer = interleaved_address(ir, memory_pointer(access), base);
    if (size_of_access(ir, access) == granule)
        LLVMSetOperand(access, LLVMIsAStoreInst(access) != NULL, pointer);
    else
        memory_split_access(ir, access, pointer, granule, SIMD_WIDTH);
}

static void place_array(ir_context *ir, LLVMValueRef variable, frame_needs *frame)
{
    LLVMBuilderRef b = ir->builder;
    private_array array = {.granule = sizeof(uint64_t)};
    bool is_interleaved = find_accesses(ir, variable, &array);
    uint64_t size = LLVMABISizeOfType(ir->layout, LLVMGetAllocatedType(variable));
    size *= LLVMConstIntGetZExtValue(LLVMGetOperand(variable, 0));
    size = round_up(size, MAX(LLVMGetAlignment(variable), array.granule));
    if (size > MAX_PRIVATE_BYTES - frame->size / SIMD_WIDTH)
        ir_fail(ir, SPRUE_ERROR_UNSUPPORTED, NULL,
                "the kernel's private arrays take more than the limit of %d bytes a thread",
                MAX_PRIVATE_BYTES);

    ir_insert_before(ir, variable);
    LLVMValueRef start =
        builtin_call(ir, BUILTIN_PRIVATE_MEMORY, ir->pointer, ir_integer(ir->i32, frame->size));
    LLVMValueRef lane =
        LLVMBuildZExt(b, builtin_call(ir, BUILTIN_LANE, ir->i32, NULL), ir->i64, "");
    LLVMValueRef stride = ir_integer(ir->i64, is_interleaved ? array.granule : (int64_t)size);
    LLVMValueRef base = ir_offset_pointer(ir, start, LLVMBuildMul(b, lane, stride, ""));
    for (size_t i = 0; is_interleaved && i < array.accesses.count; i++)
        interleave_access(ir, array.accesses.items[i], base, array.granule);
    ir_replace(variable, base);
    frame->size += (uint32_t)round_up(size * SIMD_WIDTH, FRAME_ALIGNMENT);
}

void cpu_place_private_memory(ir_context *ir, frame_needs *frame)
{
    ir_list variables = {0};
    FOR_EACH_IN_FUNCTION (instruction, ir->kernel)
        if (LLVMIsAAllocaInst(instruction))
            ir_list_add(ir, &variables, instruction);
    for (size_t i = 0; i < variables.count; i++)
        place_array(ir, variables.items[i], frame);
}
