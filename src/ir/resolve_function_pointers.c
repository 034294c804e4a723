/* Makes a call through a pointer a choice among direct calls, of the functions of its type whose
 * address is taken. A function's address becomes a small number. Any other pointer traps.
 *
 * Needs: everything else inlined, so that the pointers that are known have gone. */
#include "ir/edit.h"
#include "ir/passes.h"

static bool is_called_by(LLVMUseRef use)
{
    LLVMValueRef call = LLVMIsACallInst(LLVMGetUser(use));
    return call && LLVMGetOperandUse(call, LLVMGetNumArgOperands(call)) == use;
}

static LLVMValueRef address_of(ir_context *ir, size_t target)
{
    return LLVMConstIntToPtr(ir_integer(ir->i64, (int64_t)target + 1), ir->pointer);
}

static void number_if_taken(ir_context *ir, LLVMValueRef function, ir_list *targets)
{
    ir_list calls = {0};
    bool is_taken = false;
    FOR_EACH_USE (use, function) {
        if (is_called_by(use))
            ir_list_add(ir, &calls, LLVMGetUser(use));
        else
            is_taken = true;
    }
    if (!is_taken)
        return;
    LLVMReplaceAllUsesWith(function, address_of(ir, targets->count));
    ir_list_add(ir, targets, function);
    for (size_t i = 0; i < calls.count; i++)
        LLVMSetOperand(calls.items[i], LLVMGetNumArgOperands(calls.items[i]), function);
}

static void expand_call(ir_context *ir, LLVMValueRef call, const ir_list *targets)
{
    LLVMBuilderRef b = ir->builder;
    LLVMBasicBlockRef after = LLVMGetInstructionParent(call), test = ir_split_before(ir, call);
    LLVMInstructionEraseFromParent(LLVMGetBasicBlockTerminator(test));
    ir_insert_before(ir, call);
    LLVMValueRef result = LLVMGetFirstUse(call) ? LLVMBuildPhi(b, LLVMTypeOf(call), "") : NULL;

    for (size_t i = 0; i < targets->count; i++) {
        if (LLVMGlobalGetValueType(targets->items[i]) != LLVMGetCalledFunctionType(call))
            continue;
        LLVMBasicBlockRef chosen = LLVMInsertBasicBlockInContext(ir->llvm, after, "");
        LLVMPositionBuilderAtEnd(b, test);
        test = LLVMInsertBasicBlockInContext(ir->llvm, after, "");
        LLVMBuildCondBr(
            b, LLVMBuildICmp(b, LLVMIntEQ, LLVMGetCalledValue(call), address_of(ir, i), ""), chosen,
            test);

        LLVMValueRef direct = LLVMInstructionClone(call);
        LLVMSetOperand(direct, LLVMGetNumArgOperands(call), targets->items[i]);
        LLVMPositionBuilderAtEnd(b, chosen);
        LLVMInsertIntoBuilder(b, direct);
        LLVMBuildBr(b, after);
        if (result)
            LLVMAddIncoming(result, &direct, &chosen, 1);
    }
    LLVMPositionBuilderAtEnd(b, test);
    ir_call_intrinsic(ir, "llvm.trap", NULL, 0, NULL, 0);
    LLVMBuildUnreachable(b);
    if (result)
        LLVMReplaceAllUsesWith(call, result);
    LLVMInstructionEraseFromParent(call);
}

bool ir_resolve_function_pointers(ir_context *ir)
{
    ir_list calls = {0}, targets = {0};
    FOR_EACH_FUNCTION (function, ir->module) {
        number_if_taken(ir, function, &targets);
        FOR_EACH_IN_FUNCTION (call, function)
            if (LLVMIsACallInst(call) && !LLVMIsAInlineAsm(LLVMGetCalledValue(call)))
                ir_list_add(ir, &calls, call);
    }
    bool changed = false;
    for (size_t i = 0; i < calls.count; i++) {
        if (!ir_callee(calls.items[i])) {
            expand_call(ir, calls.items[i], &targets);
            changed = true;
        }
    }
    return changed;
}
