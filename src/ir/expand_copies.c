/* Turns memcpy, memmove and memset into loads and stores, and drops the intrinsics that only give
 * hints.
 *
 * Leaves: short ones written out, and loops for the rest. */
#include "core/basics.h"
#include "ir/edit.h"
#include "ir/passes.h"

enum { MAX_WRITTEN_OUT = 64 }; /* units */

typedef struct copy {
    LLVMValueRef to, from; /* `from` is NULL for a fill */
    LLVMValueRef filler;
    LLVMTypeRef unit;
    unsigned unit_size;
    bool is_volatile;
} copy;

static unsigned alignment_of_argument(LLVMValueRef call, unsigned argument)
{
    LLVMAttributeRef alignment =
        LLVMGetCallSiteEnumAttribute(call, argument + 1, ir_attribute_kind("align"));
    return alignment ? (unsigned)MIN(LLVMGetEnumAttributeValue(alignment), 4) : 1;
}

static copy describe_copy(ir_context *ir, LLVMValueRef call)
{
    bool is_fill = LLVMIsAMemSetInst(call);
    unsigned size = alignment_of_argument(call, 0);
    if (!is_fill)
        size = MIN(size, alignment_of_argument(call, 1));
    int64_t length = 1;
    ir_is_integer(LLVMGetOperand(call, 2), &length);
    while (length % size)
        size /= 2;

    copy job = {
        .to = LLVMGetOperand(call, 0),
        .from = is_fill ? NULL : LLVMGetOperand(call, 1),
        .unit = LLVMIntTypeInContext(ir->llvm, size * 8),
        .unit_size = size,
        .is_volatile = !LLVMIsNull(LLVMGetOperand(call, 3)),
    };
    if (is_fill) {
        LLVMValueRef byte = LLVMBuildZExt(ir->builder, LLVMGetOperand(call, 1), job.unit, "");
        job.filler = LLVMBuildMul(ir->builder, byte, ir_integer(job.unit, 0x01010101), "");
    }
    return job;
}

static LLVMValueRef read_unit(ir_context *ir, const copy *job, LLVMValueRef offset)
{
    if (!job->from)
        return job->filler;
    LLVMValueRef load =
        LLVMBuildLoad2(ir->builder, job->unit, ir_offset_pointer(ir, job->from, offset), "");
    LLVMSetVolatile(load, job->is_volatile);
    return load;
}

static void write_unit(ir_context *ir, const copy *job, LLVMValueRef offset, LLVMValueRef value)
{
    LLVMSetVolatile(LLVMBuildStore(ir->builder, value, ir_offset_pointer(ir, job->to, offset)),
                    job->is_volatile);
}

/* All loads come first: they can then be merged, and overlap does no harm. */
static void write_out(ir_context *ir, const copy *job, int64_t count)
{
    LLVMValueRef values[MAX_WRITTEN_OUT];
    for (int64_t i = 0; i < count; i++)
        values[i] = read_unit(ir, job, ir_integer(ir->i64, i * job->unit_size));
    for (int64_t i = 0; i < count; i++)
        write_unit(ir, job, ir_integer(ir->i64, i * job->unit_size), values[i]);
}

static void write_loop(ir_context *ir, const copy *job, LLVMValueRef call)
{
    LLVMBuilderRef b = ir->builder;
    LLVMValueRef zero = ir_integer(ir->i64, 0), step = ir_integer(ir->i64, job->unit_size);
    LLVMValueRef length = LLVMBuildZExt(b, LLVMGetOperand(call, 2), ir->i64, "");
    LLVMBasicBlockRef after = LLVMGetInstructionParent(call);
    LLVMBasicBlockRef before = ir_split_before(ir, call);
    LLVMBasicBlockRef loop = LLVMInsertBasicBlockInContext(ir->llvm, after, "");
    LLVMInstructionEraseFromParent(LLVMGetBasicBlockTerminator(before));
    LLVMPositionBuilderAtEnd(b, before);
    LLVMBuildCondBr(b, LLVMBuildIsNull(b, length, ""), after, loop);

    LLVMPositionBuilderAtEnd(b, loop);
    LLVMValueRef done = LLVMBuildPhi(b, ir->i64, ""), offset = done;
    LLVMValueRef next = LLVMBuildAdd(b, done, step, "");
    if (LLVMIsAMemMoveInst(call)) {
        LLVMValueRef is_backwards =
            LLVMBuildICmp(b, LLVMIntUGT, LLVMBuildPtrToInt(b, job->to, ir->i64, ""),
                          LLVMBuildPtrToInt(b, job->from, ir->i64, ""), "");
        offset = LLVMBuildSelect(b, is_backwards, LLVMBuildSub(b, length, next, ""), done, "");
    }
    write_unit(ir, job, offset, read_unit(ir, job, offset));
    LLVMBuildCondBr(b, LLVMBuildICmp(b, LLVMIntULT, next, length, ""), loop, after);
    LLVMAddIncoming(done, (LLVMValueRef[]){zero, next}, (LLVMBasicBlockRef[]){before, loop}, 2);
}

static bool is_hint(LLVMValueRef call)
{
    return ir_calls_intrinsic(call, "llvm.lifetime") || ir_calls_intrinsic(call, "llvm.assume") ||
           ir_calls_intrinsic(call, "llvm.experimental.noalias.scope.decl") ||
           ir_calls_intrinsic(call, "llvm.invariant.start") ||
           ir_calls_intrinsic(call, "llvm.prefetch");
}

void ir_expand_copies(ir_context *ir)
{
    ir_list copies = {0};
    FOR_EACH_IN_FUNCTION (instruction, ir->kernel) {
        if (LLVMIsAMemIntrinsic(instruction))
            ir_list_add(ir, &copies, instruction);
        else if (is_hint(instruction) && !LLVMGetFirstUse(instruction))
            LLVMInstructionEraseFromParent(instruction);
    }
    for (size_t i = 0; i < copies.count; i++) {
        LLVMValueRef call = copies.items[i];
        ir_insert_before(ir, call);
        copy job = describe_copy(ir, call);
        int64_t length;
        if (ir_is_integer(LLVMGetOperand(call, 2), &length) &&
            (uint64_t)length / job.unit_size <= MAX_WRITTEN_OUT)
            write_out(ir, &job, length / job.unit_size);
        else
            write_loop(ir, &job, call);
        LLVMInstructionEraseFromParent(call);
    }
}
