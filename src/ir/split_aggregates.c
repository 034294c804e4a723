/* Breaks up the vectors and structs that LLVM's scalarizer leaves, and accesses of odd sizes.
 *
 * Leaves: values that are integers, floats or pointers, but for the pair that a compare-exchange
 *         gives; accesses of 1, 2, 4 or 8 bytes. */
#include "core/basics.h"
#include "ir/edit.h"
#include "ir/flow.h"
#include "ir/memory.h"
#include "ir/passes.h"

typedef struct splitter {
    ir_context *ir;
    ir_map leaves; /* from a composite value to the array of its scalars */
    ir_list replaced;
} splitter;

static bool is_vector(LLVMTypeRef type)
{
    return LLVMGetTypeKind(type) == LLVMVectorTypeKind;
}

static bool is_composite(LLVMTypeRef type)
{
    LLVMTypeKind kind = LLVMGetTypeKind(type);
    return kind == LLVMVectorTypeKind || kind == LLVMStructTypeKind || kind == LLVMArrayTypeKind;
}

static unsigned member_count(LLVMTypeRef type)
{
    if (LLVMGetTypeKind(type) == LLVMStructTypeKind)
        return LLVMCountStructElementTypes(type);
    return is_vector(type) ? LLVMGetVectorSize(type) : (unsigned)LLVMGetArrayLength2(type);
}

static LLVMTypeRef member_type(LLVMTypeRef type, unsigned index)
{
    bool is_struct = LLVMGetTypeKind(type) == LLVMStructTypeKind;
    return is_struct ? LLVMStructGetTypeAtIndex(type, index) : LLVMGetElementType(type);
}

/* The scalars in the first `members` members of a type. */
static unsigned leaves_before(LLVMTypeRef type, unsigned members)
{
    unsigned count = 0;
    for (unsigned i = 0; i < members; i++) {
        LLVMTypeRef member = member_type(type, i);
        count += is_composite(member) ? leaves_before(member, member_count(member)) : 1;
    }
    return count;
}

static unsigned leaf_count(LLVMTypeRef type)
{
    return is_composite(type) ? leaves_before(type, member_count(type)) : 1;
}

typedef struct leaf {
    LLVMTypeRef type;
    uint64_t offset;
    LLVMValueRef constant;
} leaf;

/* Lists a type's scalars from `out` on, with their values if `constant` is given. */
static leaf *list_leaves(ir_context *ir, leaf whole, leaf *out)
{
    if (!is_composite(whole.type)) {
        *out = whole;
        return out + 1;
    }
    for (unsigned i = 0; i < member_count(whole.type); i++) {
        leaf member = {.type = member_type(whole.type, i), .offset = whole.offset};
        member.offset += LLVMGetTypeKind(whole.type) == LLVMStructTypeKind
                             ? LLVMOffsetOfElement(ir->layout, whole.type, i)
                             : i * LLVMABISizeOfType(ir->layout, member.type);
        member.constant = whole.constant ? LLVMGetAggregateElement(whole.constant, i) : NULL;
        out = list_leaves(ir, member, out);
    }
    return out;
}

static leaf *leaves_of_type(ir_context *ir, LLVMTypeRef type, LLVMValueRef constant)
{
    leaf *leaves = IR_NEW(ir, leaf, leaf_count(type));
    list_leaves(ir, (leaf){type, 0, constant}, leaves);
    return leaves;
}

static LLVMValueRef *leaves_of(splitter *s, LLVMValueRef value)
{
    LLVMValueRef *values = ir_map_get(&s->leaves, value);
    if (values)
        return values;
    LLVMTypeRef type = LLVMTypeOf(value);
    unsigned count = leaf_count(type);
    values = IR_NEW(s->ir, LLVMValueRef, count);
    if (!is_composite(type)) {
        values[0] = value;
        return values;
    }
    const leaf *leaves = leaves_of_type(s->ir, type, LLVMIsAConstant(value));
    for (unsigned i = 0; i < count; i++)
        if (!(values[i] = leaves[i].constant))
            ir_fail(s->ir, SPRUE_ERROR_UNSUPPORTED, LLVMIsAInstruction(value),
                    "this operation on a struct or a native vector is not supported");
    return values;
}

static void split_bit_cast(splitter *s, LLVMValueRef cast, const leaf *leaves, LLVMValueRef *out)
{
    ir_context *ir = s->ir;
    LLVMValueRef source = LLVMGetOperand(cast, 0), *parts = leaves_of(s, source);
    unsigned total = ir_type_bits(ir, LLVMTypeOf(cast));
    unsigned from = leaf_count(LLVMTypeOf(source)), to = leaf_count(LLVMTypeOf(cast));
    LLVMValueRef whole = ir_integer(LLVMIntTypeInContext(ir->llvm, total), 0);
    for (unsigned i = 0; i < from; i++)
        whole = ir_add_bits(ir, whole, i * (total / from), parts[i]);
    for (unsigned i = 0; i < to; i++)
        out[i] = ir_slice_bits(ir, whole, i * (total / to), leaves[i].type);
}

static void split_access(splitter *s, LLVMValueRef access, LLVMValueRef *out)
{
    LLVMTypeRef type = memory_access_type(access);
    const leaf *leaves = leaves_of_type(s->ir, type, NULL);
    LLVMValueRef *stored =
        LLVMIsAStoreInst(access) ? leaves_of(s, LLVMGetOperand(access, 0)) : NULL;
    for (unsigned i = 0, count = leaf_count(type); i < count; i++) {
        LLVMValueRef part =
            memory_access_part(s->ir, access, memory_pointer(access), leaves[i].offset,
                               leaves[i].type, stored ? stored[i] : NULL);
        if (!stored)
            out[i] = part;
    }
}

static unsigned first_leaf_of_path(LLVMValueRef instruction)
{
    LLVMTypeRef type = LLVMTypeOf(LLVMGetOperand(instruction, 0));
    unsigned first = 0;
    for (unsigned i = 0; i < LLVMGetNumIndices(instruction); i++) {
        first += leaves_before(type, LLVMGetIndices(instruction)[i]);
        type = member_type(type, LLVMGetIndices(instruction)[i]);
    }
    return first;
}

static LLVMValueRef is_index(ir_context *ir, LLVMValueRef index, unsigned number)
{
    return LLVMBuildICmp(ir->builder, LLVMIntEQ, index, ir_integer(LLVMTypeOf(index), number), "");
}

/* Scalar `i` of an instruction that only moves its operands' scalars about; else NULL. */
static LLVMValueRef moved_leaf(splitter *s, LLVMValueRef instruction, unsigned i)
{
    LLVMBuilderRef b = s->ir->builder;
    LLVMValueRef operands[3] = {0};
    for (int k = 0; k < MIN(LLVMGetNumOperands(instruction), 3); k++)
        operands[k] = LLVMGetOperand(instruction, k);
    LLVMValueRef *first = leaves_of(s, operands[0]);
    unsigned count = leaf_count(LLVMTypeOf(operands[0]));

    switch (ir_opcode(instruction)) {
    case LLVMExtractValue: return first[first_leaf_of_path(instruction) + i];
    case LLVMInsertValue: {
        unsigned inside = i - first_leaf_of_path(instruction);
        bool is_new = inside < leaf_count(LLVMTypeOf(operands[1]));
        return is_new ? leaves_of(s, operands[1])[inside] : first[i];
    }
    case LLVMExtractElement: {
        LLVMValueRef chosen = first[0];
        for (unsigned k = 1; k < count; k++)
            chosen = LLVMBuildSelect(b, is_index(s->ir, operands[1], k), first[k], chosen, "");
        return chosen;
    }
    case LLVMInsertElement:
        return LLVMBuildSelect(b, is_index(s->ir, operands[2], i), operands[1], first[i], "");
    case LLVMShuffleVector: {
        unsigned from = (unsigned)MAX(LLVMGetMaskValue(instruction, i), 0);
        return from < count ? first[from] : leaves_of(s, operands[1])[from - count];
    }
    case LLVMSelect:
        return LLVMBuildSelect(b, first[i % count], leaves_of(s, operands[1])[i],
                               leaves_of(s, operands[2])[i], "");
    case LLVMFreeze: return LLVMBuildFreeze(b, first[i], "");
    default: return NULL;
    }
}

/* instcombine makes these of overflow tests. */
static bool split_checked_arithmetic(ir_context *ir, LLVMValueRef call, LLVMValueRef *out)
{
    static const struct {
        const char *name;
        LLVMOpcode operation, extension;
    } kinds[] = {
        {"llvm.uadd.with.overflow", LLVMAdd, LLVMZExt},
        {"llvm.sadd.with.overflow", LLVMAdd, LLVMSExt},
        {"llvm.usub.with.overflow", LLVMSub, LLVMZExt},
        {"llvm.ssub.with.overflow", LLVMSub, LLVMSExt},
        {"llvm.umul.with.overflow", LLVMMul, LLVMZExt},
        {"llvm.smul.with.overflow", LLVMMul, LLVMSExt},
    };
    LLVMBuilderRef b = ir->builder;
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        if (!ir_calls_intrinsic(call, kinds[i].name))
            continue;
        LLVMValueRef x = LLVMGetOperand(call, 0), y = LLVMGetOperand(call, 1);
        LLVMTypeRef twice = LLVMIntTypeInContext(ir->llvm, 2 * ir_type_bits(ir, LLVMTypeOf(x)));
        LLVMOpcode extend = kinds[i].extension;
        LLVMValueRef exact =
            LLVMBuildBinOp(b, kinds[i].operation, LLVMBuildCast(b, extend, x, twice, ""),
                           LLVMBuildCast(b, extend, y, twice, ""), "");
        out[0] = LLVMBuildBinOp(b, kinds[i].operation, x, y, "");
        out[1] =
            LLVMBuildICmp(b, LLVMIntNE, exact, LLVMBuildCast(b, extend, out[0], twice, ""), "");
        return true;
    }
    return false;
}

static void unpack_compare_exchange(splitter *s, LLVMValueRef exchange)
{
    LLVMValueRef *parts = IR_NEW(s->ir, LLVMValueRef, 2);
    ir_insert_before(s->ir, LLVMGetNextInstruction(exchange));
    LLVMSetWeak(exchange, false);
    parts[0] = LLVMBuildExtractValue(s->ir->builder, exchange, 0, "");
    parts[1] = LLVMBuildICmp(s->ir->builder, LLVMIntEQ, parts[0], LLVMGetOperand(exchange, 1), "");
    ir_map_put(s->ir, &s->leaves, exchange, parts);
}

static void split_instruction(splitter *s, LLVMValueRef instruction)
{
    ir_context *ir = s->ir;
    LLVMTypeRef type = LLVMTypeOf(instruction);
    unsigned count = leaf_count(type);
    const leaf *leaves = leaves_of_type(ir, type, NULL);
    LLVMValueRef *out = IR_NEW(ir, LLVMValueRef, count);
    ir_insert_before(ir, instruction);

    if (memory_pointer(instruction)) {
        split_access(s, instruction, out);
    } else if (LLVMIsABitCastInst(instruction)) {
        split_bit_cast(s, instruction, leaves, out);
    } else if (!split_checked_arithmetic(ir, instruction, out)) {
        for (unsigned i = 0; i < count; i++) {
            out[i] = LLVMIsAPHINode(instruction) ? LLVMBuildPhi(ir->builder, leaves[i].type, "")
                                                 : moved_leaf(s, instruction, i);
            if (!out[i])
                ir_fail(ir, SPRUE_ERROR_UNSUPPORTED, instruction,
                        "this operation on a struct or a native vector is not supported");
        }
    }
    if (is_composite(type))
        ir_map_put(ir, &s->leaves, instruction, out);
    else if (out[0])
        LLVMReplaceAllUsesWith(instruction, out[0]);
    ir_list_add(ir, &s->replaced, instruction);
}

static void connect_phi(splitter *s, LLVMValueRef phi)
{
    LLVMValueRef *parts = leaves_of(s, phi);
    for (unsigned edge = 0; edge < LLVMCountIncoming(phi); edge++) {
        LLVMBasicBlockRef from = LLVMGetIncomingBlock(phi, edge);
        LLVMValueRef *values = leaves_of(s, LLVMGetIncomingValue(phi, edge));
        for (unsigned i = 0, count = leaf_count(LLVMTypeOf(phi)); i < count; i++)
            LLVMAddIncoming(parts[i], &values[i], &from, 1);
    }
}

static bool touches_composite(LLVMValueRef instruction)
{
    for (int i = 0; i < LLVMGetNumOperands(instruction); i++)
        if (is_composite(LLVMTypeOf(LLVMGetOperand(instruction, i))))
            return true;
    return is_composite(LLVMTypeOf(instruction));
}

static void split_odd_access(ir_context *ir, LLVMValueRef access)
{
    unsigned bits = ir_type_bits(ir, memory_access_type(access));
    if (bits == 8 || bits == 16 || bits == 32 || bits == 64)
        return;
    ir_insert_before(ir, access);
    memory_split_access(ir, access, memory_pointer(access), sizeof(uint64_t), 1);
}

void ir_split_aggregates(ir_context *ir)
{
    splitter s = {.ir = ir};
    flow graph = flow_analyse(ir, ir->kernel);
    for (uint32_t n = 0; n < graph.count; n++) {
        FOR_EACH_INSTRUCTION (instruction, graph.nodes[n].block) {
            if (LLVMIsAAtomicCmpXchgInst(instruction))
                unpack_compare_exchange(&s, instruction);
            else if (touches_composite(instruction))
                split_instruction(&s, instruction);
        }
    }
    for (size_t i = 0; i < s.replaced.count; i++)
        if (LLVMIsAPHINode(s.replaced.items[i]))
            connect_phi(&s, s.replaced.items[i]);
    for (size_t i = 0; i < s.replaced.count; i++) {
        LLVMValueRef old = s.replaced.items[i];
        if (LLVMGetFirstUse(old))
            LLVMReplaceAllUsesWith(old, LLVMGetPoison(LLVMTypeOf(old)));
        LLVMInstructionEraseFromParent(old);
    }

    FOR_EACH_IN_FUNCTION (instruction, ir->kernel)
        if (LLVMIsALoadInst(instruction) || LLVMIsAStoreInst(instruction))
            split_odd_access(ir, instruction);
}
