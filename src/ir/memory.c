#include "ir/memory.h"

#include "ir/builtins.h"
#include "ir/edit.h"

bool memory_is_step(LLVMValueRef value)
{
    LLVMOpcode opcode = LLVMIsAConstantExpr(value) ? LLVMGetConstOpcode(value) : ir_opcode(value);
    return opcode == LLVMGetElementPtr || opcode == LLVMAddrSpaceCast;
}

LLVMValueRef memory_object(LLVMValueRef pointer)
{
    while (memory_is_step(pointer))
        pointer = LLVMGetOperand(pointer, 0);
    return pointer;
}

static unsigned spaces_of_type(LLVMValueRef pointer)
{
    switch (LLVMGetPointerAddressSpace(LLVMTypeOf(pointer))) {
    case ADDRESS_SPACE_DEVICE: return MEMORY_DEVICE;
    case ADDRESS_SPACE_THREADGROUP: return MEMORY_THREADGROUP;
    case ADDRESS_SPACE_CONSTANT: return MEMORY_CONSTANT | MEMORY_PRIVATE; /* if derived */
    default: return MEMORY_ANY;
    }
}

unsigned memory_spaces_of(LLVMValueRef pointer)
{
    LLVMValueRef object = memory_object(pointer);
    if (LLVMIsAAllocaInst(object) || builtin_of(object) == BUILTIN_PRIVATE_MEMORY)
        return MEMORY_PRIVATE;
    while (spaces_of_type(pointer) == MEMORY_ANY && memory_is_step(pointer))
        pointer = LLVMGetOperand(pointer, 0);
    return spaces_of_type(pointer);
}

LLVMValueRef memory_pointer(LLVMValueRef instruction)
{
    switch (ir_opcode(instruction)) {
    case LLVMLoad:
    case LLVMAtomicRMW:
    case LLVMAtomicCmpXchg: return LLVMGetOperand(instruction, 0);
    case LLVMStore: return LLVMGetOperand(instruction, 1);
    default: return NULL;
    }
}

LLVMTypeRef memory_access_type(LLVMValueRef instruction)
{
    if (LLVMIsALoadInst(instruction))
        return LLVMTypeOf(instruction);
    return LLVMTypeOf(LLVMGetOperand(instruction, !LLVMIsAStoreInst(instruction)));
}

bool memory_is_shared_access(LLVMValueRef instruction)
{
    if (!memory_pointer(instruction))
        return false;
    return LLVMIsAAtomicCmpXchgInst(instruction) || LLVMGetVolatile(instruction) ||
           LLVMGetOrdering(instruction) != LLVMAtomicOrderingNotAtomic;
}

bool memory_is_watching(LLVMValueRef instruction)
{
    return LLVMGetFirstUse(instruction) && memory_is_shared_access(instruction) &&
           memory_spaces_of(memory_pointer(instruction)) != MEMORY_PRIVATE;
}

LLVMValueRef memory_access_part(ir_context *ir, LLVMValueRef model, LLVMValueRef pointer,
                                uint64_t offset, LLVMTypeRef type, LLVMValueRef value)
{
    pointer = ir_offset_pointer(ir, pointer, ir_integer(ir->i64, (int64_t)offset));
    LLVMValueRef access = value ? LLVMBuildStore(ir->builder, value, pointer)
                                : LLVMBuildLoad2(ir->builder, type, pointer, "");
    uint64_t misfits = LLVMGetAlignment(model) | offset;
    LLVMSetAlignment(access, (unsigned)(misfits & -misfits));
    LLVMSetVolatile(access, LLVMGetVolatile(model));
    return access;
}

void memory_split_access(ir_context *ir, LLVMValueRef access, LLVMValueRef pointer,
                         unsigned largest, unsigned spacing)
{
    LLVMTypeRef type = memory_access_type(access);
    unsigned size = (unsigned)LLVMStoreSizeOfType(ir->layout, type);
    LLVMValueRef whole = ir_integer(LLVMIntTypeInContext(ir->llvm, size * 8), 0);
    bool is_store = LLVMIsAStoreInst(access);
    if (is_store)
        whole = ir_add_bits(ir, whole, 0, LLVMGetOperand(access, 0));
    for (unsigned at = 0, step = largest; at < size; at += step) {
        while (step > size - at)
            step /= 2;
        LLVMTypeRef piece = LLVMIntTypeInContext(ir->llvm, step * 8);
        LLVMValueRef stored = is_store ? ir_slice_bits(ir, whole, at * 8, piece) : NULL;
        LLVMValueRef part =
            memory_access_part(ir, access, pointer, (uint64_t)at * spacing, piece, stored);
        if (!is_store)
            whole = ir_add_bits(ir, whole, at * 8, part);
    }
    if (!is_store)
        LLVMReplaceAllUsesWith(access, ir_slice_bits(ir, whole, 0, type));
    LLVMInstructionEraseFromParent(access);
}
