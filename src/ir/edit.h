/* Small questions and edits that LLVM's C API lacks. */
#ifndef SPRUE_IR_EDIT_H
#define SPRUE_IR_EDIT_H

#include "ir/map.h"

/* The opcode of an instruction; 0 for any other value. */
LLVMOpcode ir_opcode(LLVMValueRef value);
const char *ir_name(LLVMValueRef value);

/* The function that `value` calls by name, or NULL. */
LLVMValueRef ir_callee(LLVMValueRef value);

/* Whether `value` calls the intrinsic `name`, such as "llvm.umin", at any type. */
bool ir_calls_intrinsic(LLVMValueRef value, const char *name);

/* Whether `value` is an integer constant of at most 64 bits; if so, its sign-extended value. */
bool ir_is_integer(LLVMValueRef value, int64_t *number);

/* The constant first operand of a built-in. */
uint32_t ir_immediate(LLVMValueRef call);

LLVMTypeKind ir_kind(LLVMValueRef value);

/* The width of an integer or a pointer; 0 for any other type. */
unsigned ir_integer_bits(LLVMTypeRef type);

unsigned ir_type_bits(ir_context *ir, LLVMTypeRef type);

/* An integer, or a vector of equal ones. Bits that the type lacks are dropped. */
LLVMValueRef ir_integer(LLVMTypeRef type, int64_t number);

/* A float, or a vector of equal ones. */
LLVMValueRef ir_real(LLVMTypeRef type, double number);

/* `element`, as a vector if `model` is one. */
LLVMTypeRef ir_type_like(LLVMTypeRef model, LLVMTypeRef element);

unsigned ir_metadata_kind(ir_context *ir, const char *name);
unsigned ir_attribute_kind(const char *name);
void ir_add_attribute(ir_context *ir, LLVMValueRef function, const char *name, uint64_t value);

/* Removes the attributes of a function or a call as a whole, not those of its parameters. */
void ir_clear_attributes(ir_context *ir, LLVMValueRef owner);

/* An invariant load gives the same value whenever it runs. */
void ir_mark_invariant(ir_context *ir, LLVMValueRef load);
bool ir_is_invariant(ir_context *ir, LLVMValueRef load);

/* New instructions go before `instruction`, and take its place in the source. */
void ir_insert_before(ir_context *ir, LLVMValueRef instruction);

LLVMValueRef ir_first_after_phis(LLVMBasicBlockRef block);

/* Replaces `instruction` by `value` and erases it. */
void ir_replace(LLVMValueRef instruction, LLVMValueRef value);

/* Calls an intrinsic whose name takes `type_count` types. */
LLVMValueRef ir_call_intrinsic(ir_context *ir, const char *name, LLVMTypeRef *types,
                               unsigned type_count, LLVMValueRef *arguments, unsigned count);

/* An intrinsic of two operands, named by their type. */
LLVMValueRef ir_call_binary(ir_context *ir, const char *name, LLVMValueRef a, LLVMValueRef b);

/* The value of `type` that starts at bit `at` of an integer, or of each of a vector's. */
LLVMValueRef ir_slice_bits(ir_context *ir, LLVMValueRef whole, unsigned at, LLVMTypeRef type);

/* Puts `part` into bits of `whole` that are still 0. */
LLVMValueRef ir_add_bits(ir_context *ir, LLVMValueRef whole, unsigned at, LLVMValueRef part);

/* `pointer` plus a number of bytes. */
LLVMValueRef ir_offset_pointer(ir_context *ir, LLVMValueRef pointer, LLVMValueRef bytes);

/* Moves what comes before `instruction` into a new block, which takes over the predecessors and is
 * returned. It ends in a branch to the old block. */
LLVMBasicBlockRef ir_split_before(ir_context *ir, LLVMValueRef instruction);

/* Replaces the globals that `replacements` maps, wherever the kernel names them, in constant
 * expressions too. The new values must come before the builder's position in the entry block. */
void ir_replace_globals(ir_context *ir, const ir_map *replacements);

#endif
