#include "ir/memory_space.h"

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
