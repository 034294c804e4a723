/* Atomics and logging, which go through the active lanes one at a time. A threadgroup belongs to
 * one worker, so its memory needs no real atomics. */
#include "cpu/widen/widener.h"

typedef struct lane_loop {
    LLVMValueRef lane;
    LLVMValueRef left; /* a phi: the lanes still to do, this one included */
} lane_loop;

/* An operand, ready to be read inside a lane loop. */
typedef struct lane_operand {
    LLVMValueRef scalar, area;
    LLVMTypeRef type;
} lane_operand;

static lane_operand prepare_operand(widener *w, LLVMValueRef original, unsigned area)
{
    LLVMValueRef value = value_plain(w, original);
    if (is_uniform(w, original))
        return (lane_operand){.scalar = value};
    return (lane_operand){.area = spill(w, area, value),
                          .type = LLVMGetElementType(LLVMTypeOf(value))};
}

static LLVMValueRef read_operand(widener *w, lane_operand operand, const lane_loop *loop)
{
    return operand.area ? load_lane(w, operand.type, operand.area, loop->lane) : operand.scalar;
}

static lane_loop begin_lane_loop(widener *w)
{
    LLVMBuilderRef b = w->builder;
    LLVMValueRef lanes = LLVMBuildZExt(b, mask_bits(w, current_mask(w)), w->ir->i64, "");
    LLVMBasicBlockRef before = LLVMGetInsertBlock(b), body = add_block(w);
    LLVMBuildBr(b, body);
    LLVMPositionBuilderAtEnd(b, body);
    LLVMValueRef left = LLVMBuildPhi(b, w->ir->i64, "");
    LLVMAddIncoming(left, &lanes, &before, 1);
    return (lane_loop){ir_call_binary(w->ir, "llvm.cttz", left, ir_integer(w->ir->i1, 1)), left};
}

static void end_lane_loop(widener *w, const lane_loop *loop)
{
    LLVMBuilderRef b = w->builder;
    LLVMValueRef rest =
        LLVMBuildAnd(b, loop->left, LLVMBuildSub(b, loop->left, ir_integer(w->ir->i64, 1), ""), "");
    LLVMBasicBlockRef last = LLVMGetInsertBlock(b), after = add_block(w);
    LLVMAddIncoming(loop->left, &rest, &last, 1);
    LLVMBuildCondBr(b, LLVMBuildIsNull(b, rest, ""), after, LLVMGetInstructionParent(loop->left));
    LLVMPositionBuilderAtEnd(b, after);
}

/* How an atomic's operands combine; for a subtraction, before they are taken away. */
static bool find_combiner(LLVMValueRef atomic, combiner *how)
{
    if (!LLVMIsAAtomicRMWInst(atomic))
        return false;
    switch (LLVMGetAtomicRMWBinOp(atomic)) {
    case LLVMAtomicRMWBinOpAdd:
    case LLVMAtomicRMWBinOpSub:
    case LLVMAtomicRMWBinOpFAdd:
    case LLVMAtomicRMWBinOpFSub: *how = COMBINE_ADD; return true;
    case LLVMAtomicRMWBinOpAnd: *how = COMBINE_AND; return true;
    case LLVMAtomicRMWBinOpOr: *how = COMBINE_OR; return true;
    case LLVMAtomicRMWBinOpXor: *how = COMBINE_XOR; return true;
    case LLVMAtomicRMWBinOpMin: *how = COMBINE_MIN; return true;
    case LLVMAtomicRMWBinOpMax: *how = COMBINE_MAX; return true;
    case LLVMAtomicRMWBinOpUMin: *how = COMBINE_UMIN; return true;
    case LLVMAtomicRMWBinOpUMax: *how = COMBINE_UMAX; return true;
    default: return false;
    }
}

static LLVMValueRef apply(widener *w, LLVMValueRef atomic, combiner how, LLVMValueRef old,
                          LLVMValueRef operand)
{
    switch (LLVMGetAtomicRMWBinOp(atomic)) {
    case LLVMAtomicRMWBinOpSub: return LLVMBuildSub(w->builder, old, operand, "");
    case LLVMAtomicRMWBinOpFSub: return LLVMBuildFSub(w->builder, old, operand, "");
    default: return lanes_combine(w, how, old, operand);
    }
}

/* One update; `desired` is for a compare-exchange. Returns the old value. */
static LLVMValueRef update(widener *w, LLVMValueRef atomic, LLVMValueRef address,
                           LLVMValueRef operand, LLVMValueRef desired)
{
    LLVMBuilderRef b = w->builder;
    const LLVMAtomicOrdering order = LLVMAtomicOrderingSequentiallyConsistent; /* free on x86 */
    LLVMValueRef pointer = pointer_to(w, address);
    combiner how;
    if (memory_spaces_of(memory_pointer(atomic)) == MEMORY_THREADGROUP &&
        find_combiner(atomic, &how)) {
        LLVMValueRef old = load_at(w, LLVMTypeOf(operand), pointer, 0);
        store_at(w, apply(w, atomic, how, old, operand), pointer, 0);
        return old;
    }
    if (!desired)
        return LLVMBuildAtomicRMW(b, LLVMGetAtomicRMWBinOp(atomic), pointer, operand, order, false);
    return LLVMBuildExtractValue(
        b, LLVMBuildAtomicCmpXchg(b, pointer, operand, desired, order, order, false), 0, "");
}

/* Lanes with one address make one update, and get the old values that they would have in turn. */
static void update_together(widener *w, LLVMValueRef atomic, combiner how)
{
    LLVMValueRef operands = value_vector(w, LLVMGetOperand(atomic, 1));
    LLVMValueRef address = value_plain(w, memory_pointer(atomic));
    LLVMValueRef old = update(w, atomic, address, lanes_reduce(w, how, operands), NULL);
    if (LLVMGetFirstUse(atomic))
        value_define(w, atomic,
                     apply(w, atomic, how, vector_splat(w, old), lanes_scan(w, how, operands)));
}

static void update_in_turn(widener *w, LLVMValueRef atomic)
{
    bool compares = LLVMIsAAtomicCmpXchgInst(atomic);
    lane_operand operands[3] = {0};
    /* Getting one operand may itself need the spill areas. */
    for (int i = 0; i < LLVMGetNumOperands(atomic); i++)
        value_plain(w, LLVMGetOperand(atomic, i));
    for (int i = 0; i < LLVMGetNumOperands(atomic); i++)
        operands[i] = prepare_operand(w, LLVMGetOperand(atomic, i), i);

    lane_loop loop = begin_lane_loop(w);
    LLVMValueRef old =
        update(w, atomic, read_operand(w, operands[0], &loop), read_operand(w, operands[1], &loop),
               compares ? read_operand(w, operands[2], &loop) : NULL);
    LLVMTypeRef type = LLVMTypeOf(old);
    if (LLVMGetFirstUse(atomic))
        store_at(w, old, LLVMBuildGEP2(w->builder, type, spill_area(w, 1), &loop.lane, 1, ""), 0);
    end_lane_loop(w, &loop);
    if (LLVMGetFirstUse(atomic))
        value_define(w, atomic, load_at(w, vector_type(type), spill_area(w, 1), 0));
}

void atomic_emit(widener *w, LLVMValueRef atomic)
{
    LLVMTypeRef type = memory_access_type(atomic);
    if (is_short_float(type))
        ir_fail(w->ir, SPRUE_ERROR_UNSUPPORTED, atomic,
                "atomics on 16-bit floats are not supported");
    /* Adding floats to each other first could round in a way that no order of the lanes does. */
    combiner how;
    if (is_uniform(w, memory_pointer(atomic)) && ir_integer_bits(type) &&
        find_combiner(atomic, &how))
        update_together(w, atomic, how);
    else
        update_in_turn(w, atomic);
}

void log_emit(widener *w, LLVMValueRef call)
{
    lane_operand operands[3];
    for (unsigned i = 0; i < COUNT_OF(operands); i++)
        operands[i] = prepare_operand(w, LLVMGetOperand(call, i), i);
    lane_loop loop = begin_lane_loop(w);
    LLVMValueRef arguments[3];
    for (unsigned i = 0; i < COUNT_OF(operands); i++)
        arguments[i] = read_operand(w, operands[i], &loop);
    CALL_HELPER(w, log, arguments);
    end_lane_loop(w, &loop);
}
