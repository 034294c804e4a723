#include "ir/edit.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

LLVMOpcode ir_opcode(LLVMValueRef value)
{
    return LLVMGetInstructionOpcode(value);
}

const char *ir_name(LLVMValueRef value)
{
    size_t length;
    return LLVMGetValueName2(value, &length);
}

LLVMValueRef ir_callee(LLVMValueRef value)
{
    return LLVMIsACallInst(value) ? LLVMIsAFunction(LLVMGetCalledValue(value)) : NULL;
}

bool ir_calls_intrinsic(LLVMValueRef value, const char *name)
{
    LLVMValueRef callee = ir_callee(value);
    size_t length = strlen(name);
    if (!callee || strncmp(ir_name(callee), name, length) != 0)
        return false;
    char next = ir_name(callee)[length];
    return next == '\0' || next == '.';
}

bool ir_is_integer(LLVMValueRef value, int64_t *number)
{
    unsigned bits = ir_integer_bits(LLVMTypeOf(value));
    if (!LLVMIsAConstantInt(value) || bits == 0 || bits > 64)
        return false;
    *number = LLVMConstIntGetSExtValue(value);
    return true;
}

uint32_t ir_immediate(LLVMValueRef call)
{
    return (uint32_t)LLVMConstIntGetZExtValue(LLVMGetOperand(call, 0));
}

LLVMTypeKind ir_kind(LLVMValueRef value)
{
    return LLVMGetTypeKind(LLVMTypeOf(value));
}

unsigned ir_integer_bits(LLVMTypeRef type)
{
    LLVMTypeKind kind = LLVMGetTypeKind(type);
    if (kind == LLVMPointerTypeKind)
        return 64;
    return kind == LLVMIntegerTypeKind ? LLVMGetIntTypeWidth(type) : 0;
}

unsigned ir_type_bits(ir_context *ir, LLVMTypeRef type)
{
    return (unsigned)LLVMSizeOfTypeInBits(ir->layout, type);
}

static LLVMTypeRef element_type(LLVMTypeRef type)
{
    return LLVMGetTypeKind(type) == LLVMVectorTypeKind ? LLVMGetElementType(type) : type;
}

static LLVMValueRef spread(LLVMTypeRef type, LLVMValueRef element)
{
    if (LLVMGetTypeKind(type) != LLVMVectorTypeKind)
        return element;
    unsigned count = LLVMGetVectorSize(type);
    LLVMValueRef elements[count];
    for (unsigned i = 0; i < count; i++)
        elements[i] = element;
    return LLVMConstVector(elements, count);
}

LLVMValueRef ir_integer(LLVMTypeRef type, int64_t number)
{
    LLVMTypeRef element = element_type(type);
    unsigned bits = LLVMGetIntTypeWidth(element);
    uint64_t kept = bits < 64 ? (uint64_t)number & ((UINT64_C(1) << bits) - 1) : (uint64_t)number;
    return spread(type, LLVMConstInt(element, kept, bits >= 64));
}

LLVMValueRef ir_real(LLVMTypeRef type, double number)
{
    return spread(type, LLVMConstReal(element_type(type), number));
}

LLVMTypeRef ir_type_like(LLVMTypeRef model, LLVMTypeRef element)
{
    bool is_vector = LLVMGetTypeKind(model) == LLVMVectorTypeKind;
    return is_vector ? LLVMVectorType(element, LLVMGetVectorSize(model)) : element;
}

unsigned ir_metadata_kind(ir_context *ir, const char *name)
{
    return LLVMGetMDKindIDInContext(ir->llvm, name, (unsigned)strlen(name));
}

unsigned ir_attribute_kind(const char *name)
{
    return LLVMGetEnumAttributeKindForName(name, strlen(name));
}

void ir_add_attribute(ir_context *ir, LLVMValueRef function, const char *name, uint64_t value)
{
    LLVMAddAttributeAtIndex(function, LLVMAttributeFunctionIndex,
                            LLVMCreateEnumAttribute(ir->llvm, ir_attribute_kind(name), value));
}

void ir_clear_attributes(ir_context *ir, LLVMValueRef owner)
{
    const LLVMAttributeIndex whole = LLVMAttributeFunctionIndex;
    bool is_call = LLVMIsACallInst(owner);
    unsigned count =
        (is_call ? LLVMGetCallSiteAttributeCount : LLVMGetAttributeCountAtIndex)(owner, whole);
    if (count == 0)
        return;
    LLVMAttributeRef *attributes = IR_NEW(ir, LLVMAttributeRef, count);
    (is_call ? LLVMGetCallSiteAttributes : LLVMGetAttributesAtIndex)(owner, whole, attributes);
    for (unsigned i = 0; i < count; i++) {
        if (LLVMIsStringAttribute(attributes[i])) {
            unsigned length;
            const char *name = LLVMGetStringAttributeKind(attributes[i], &length);
            (is_call ? LLVMRemoveCallSiteStringAttribute
                     : LLVMRemoveStringAttributeAtIndex)(owner, whole, name, length);
        } else {
            (is_call ? LLVMRemoveCallSiteEnumAttribute : LLVMRemoveEnumAttributeAtIndex)(
                owner, whole, LLVMGetEnumAttributeKind(attributes[i]));
        }
    }
}

void ir_mark_invariant(ir_context *ir, LLVMValueRef load)
{
    LLVMSetMetadata(load, ir_metadata_kind(ir, "invariant.load"),
                    LLVMMetadataAsValue(ir->llvm, LLVMMDNodeInContext2(ir->llvm, NULL, 0)));
}

bool ir_is_invariant(ir_context *ir, LLVMValueRef load)
{
    return LLVMGetMetadata(load, ir_metadata_kind(ir, "invariant.load")) != NULL;
}

void ir_insert_before(ir_context *ir, LLVMValueRef instruction)
{
    LLVMPositionBuilderBefore(ir->builder, instruction);
    LLVMSetCurrentDebugLocation2(ir->builder, LLVMInstructionGetDebugLoc(instruction));
}

LLVMValueRef ir_first_after_phis(LLVMBasicBlockRef block)
{
    LLVMValueRef instruction = LLVMGetFirstInstruction(block);
    while (LLVMIsAPHINode(instruction))
        instruction = LLVMGetNextInstruction(instruction);
    return instruction;
}

void ir_replace(LLVMValueRef instruction, LLVMValueRef value)
{
    LLVMReplaceAllUsesWith(instruction, value);
    LLVMInstructionEraseFromParent(instruction);
}

LLVMValueRef ir_call_intrinsic(ir_context *ir, const char *name, LLVMTypeRef *types,
                               unsigned type_count, LLVMValueRef *arguments, unsigned count)
{
    unsigned id = LLVMLookupIntrinsicID(name, strlen(name));
    LLVMValueRef function = LLVMGetIntrinsicDeclaration(ir->module, id, types, type_count);
    return LLVMBuildCall2(ir->builder, LLVMGlobalGetValueType(function), function, arguments, count,
                          "");
}

LLVMValueRef ir_call_binary(ir_context *ir, const char *name, LLVMValueRef a, LLVMValueRef b)
{
    LLVMTypeRef type = LLVMTypeOf(a);
    return ir_call_intrinsic(ir, name, &type, 1, (LLVMValueRef[]){a, b}, 2);
}

static LLVMTypeRef integer_like(ir_context *ir, LLVMTypeRef type)
{
    return ir_type_like(type, LLVMIntTypeInContext(ir->llvm, ir_type_bits(ir, element_type(type))));
}

LLVMValueRef ir_slice_bits(ir_context *ir, LLVMValueRef whole, unsigned at, LLVMTypeRef type)
{
    LLVMBuilderRef b = ir->builder;
    if (at)
        whole = LLVMBuildLShr(b, whole, ir_integer(LLVMTypeOf(whole), at), "");
    LLVMValueRef bits = LLVMBuildTrunc(b, whole, integer_like(ir, type), "");
    bool is_pointer = LLVMGetTypeKind(type) == LLVMPointerTypeKind;
    return LLVMBuildCast(b, is_pointer ? LLVMIntToPtr : LLVMBitCast, bits, type, "");
}

LLVMValueRef ir_add_bits(ir_context *ir, LLVMValueRef whole, unsigned at, LLVMValueRef part)
{
    LLVMBuilderRef b = ir->builder;
    LLVMTypeRef type = LLVMTypeOf(whole);
    bool is_pointer = ir_kind(part) == LLVMPointerTypeKind;
    part = LLVMBuildCast(b, is_pointer ? LLVMPtrToInt : LLVMBitCast, part,
                         integer_like(ir, LLVMTypeOf(part)), "");
    if (LLVMTypeOf(part) == type)
        return part;
    /* An undefined part must not spoil the others. */
    part = LLVMBuildZExt(b, LLVMBuildFreeze(b, part, ""), type, "");
    return LLVMBuildOr(b, whole, LLVMBuildShl(b, part, ir_integer(type, at), ""), "");
}

LLVMValueRef ir_offset_pointer(ir_context *ir, LLVMValueRef pointer, LLVMValueRef bytes)
{
    if (LLVMIsAConstantInt(bytes) && LLVMIsNull(bytes))
        return pointer;
    return LLVMBuildGEP2(ir->builder, ir->i8, pointer, &bytes, 1, "");
}

LLVMBasicBlockRef ir_split_before(ir_context *ir, LLVMValueRef instruction)
{
    /* The old block keeps its terminator, as the C API cannot edit the phis that name it. */
    LLVMBasicBlockRef tail = LLVMGetInstructionParent(instruction);
    LLVMBasicBlockRef head = LLVMInsertBasicBlockInContext(ir->llvm, tail, "");
    for (LLVMUseRef use; (use = LLVMGetFirstUse(LLVMBasicBlockAsValue(tail)));) {
        LLVMValueRef branch = LLVMGetUser(use);
        for (unsigned i = 0; i < LLVMGetNumSuccessors(branch); i++)
            if (LLVMGetSuccessor(branch, i) == tail)
                LLVMSetSuccessor(branch, i, head);
    }

    LLVMPositionBuilderAtEnd(ir->builder, head);
    LLVMSetCurrentDebugLocation2(ir->builder, NULL);
    for (LLVMValueRef first; (first = LLVMGetFirstInstruction(tail)) != instruction;) {
        LLVMInstructionRemoveFromParent(first);
        LLVMInsertIntoBuilder(ir->builder, first);
    }
    LLVMBuildBr(ir->builder, tail);
    return head;
}

static LLVMValueRef rebuild_constant(ir_context *ir, LLVMValueRef value, const ir_map *replacements)
{
    LLVMValueRef replacement = ir_map_get(replacements, value);
    if (replacement)
        return replacement;
    bool is_aggregate = LLVMIsAConstantStruct(value) || LLVMIsAConstantArray(value);
    if (!is_aggregate && !LLVMIsAConstantExpr(value))
        return value;

    unsigned count = (unsigned)LLVMGetNumOperands(value);
    LLVMValueRef *operands = IR_NEW(ir, LLVMValueRef, count);
    bool changed = false;
    for (unsigned i = 0; i < count; i++) {
        operands[i] = rebuild_constant(ir, LLVMGetOperand(value, i), replacements);
        changed |= operands[i] != LLVMGetOperand(value, i);
    }
    if (!changed)
        return value;

    if (is_aggregate) {
        LLVMValueRef whole = LLVMGetPoison(LLVMTypeOf(value));
        for (unsigned i = 0; i < count; i++)
            whole = LLVMBuildInsertValue(ir->builder, whole, operands[i], i, "");
        return whole;
    }
    LLVMOpcode opcode = LLVMGetConstOpcode(value);
    if (opcode == LLVMGetElementPtr)
        return LLVMBuildGEP2(ir->builder, LLVMGetGEPSourceElementType(value), operands[0],
                             operands + 1, count - 1, "");
    if (count == 1)
        return LLVMBuildCast(ir->builder, opcode, operands[0], LLVMTypeOf(value), "");
    return LLVMBuildBinOp(ir->builder, opcode, operands[0], operands[1], "");
}

void ir_replace_globals(ir_context *ir, const ir_map *replacements)
{
    if (replacements->count == 0)
        return;
    FOR_EACH_IN_FUNCTION (instruction, ir->kernel) {
        for (int i = 0; i < LLVMGetNumOperands(instruction); i++) {
            LLVMValueRef operand = LLVMGetOperand(instruction, i);
            if (LLVMIsAConstant(operand))
                LLVMSetOperand(instruction, i, rebuild_constant(ir, operand, replacements));
        }
    }
}
