/* Loads, stores and atomics, and the memory that their pointers lead to. */
#ifndef SPRUE_IR_MEMORY_H
#define SPRUE_IR_MEMORY_H

#include "ir/context.h"

enum { ADDRESS_SPACE_DEVICE = 1, ADDRESS_SPACE_THREADGROUP = 3, ADDRESS_SPACE_CONSTANT = 4 };

/* A set of these bits: a pointer of unknown origin has them all. */
typedef enum memory_spaces {
    MEMORY_PRIVATE = 1,
    MEMORY_THREADGROUP = 2,
    MEMORY_DEVICE = 4,
    MEMORY_CONSTANT = 8,
    MEMORY_ANY = 15
} memory_spaces;

/* Whether `value` is its first operand moved or cast, as an instruction or as a constant. */
bool memory_is_step(LLVMValueRef value);

/* What is left of `pointer` without its offsets and casts. */
LLVMValueRef memory_object(LLVMValueRef pointer);

unsigned memory_spaces_of(LLVMValueRef pointer);

/* The pointer through which a load, a store or an atomic goes; NULL for other values. */
LLVMValueRef memory_pointer(LLVMValueRef instruction);

/* The type that it reads or writes. */
LLVMTypeRef memory_access_type(LLVMValueRef instruction);

/* Whether it is volatile or atomic, so that another thread may be watching. */
bool memory_is_shared_access(LLVMValueRef instruction);

/* Whether it reads something that a thread could be waiting for another to change. */
bool memory_is_watching(LLVMValueRef instruction);

/* A load, or a store of `value`, like `model` but at `pointer` plus `offset`. */
LLVMValueRef memory_access_part(ir_context *ir, LLVMValueRef model, LLVMValueRef pointer,
                                uint64_t offset, LLVMTypeRef type, LLVMValueRef value);

/* Replaces a load or a store by ones of at most `largest` bytes from `pointer` on. Their offsets
 * are multiplied by `spacing`. */
void memory_split_access(ir_context *ir, LLVMValueRef access, LLVMValueRef pointer,
                         unsigned largest, unsigned spacing);

#endif
