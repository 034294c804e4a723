/* Counts a loop's turns by running its counter. */
#include "ir/edit.h"
#include "ir/flow.h"
#include "ir/integers.h"

typedef struct counter {
    LLVMValueRef phi, step;
    int64_t value;
} counter;

/* The value of a short chain of operations on the counter and constants. */
static bool evaluate(const counter *count, LLVMValueRef value, unsigned depth, int64_t *result)
{
    if (value == count->phi) {
        *result = count->value;
        return true;
    }
    if (ir_is_integer(value, result))
        return true;
    unsigned bits = ir_integer_bits(LLVMTypeOf(value));
    bool is_cast = LLVMIsAZExtInst(value) || LLVMIsASExtInst(value) || LLVMIsATruncInst(value);
    bool is_binary = LLVMIsABinaryOperator(value) || LLVMIsAICmpInst(value);
    int64_t a, b;
    if (depth == 0 || bits == 0 || bits > 64 || !(is_cast || is_binary) ||
        !evaluate(count, LLVMGetOperand(value, 0), depth - 1, &a))
        return false;

    if (is_cast) {
        unsigned from = ir_integer_bits(LLVMTypeOf(LLVMGetOperand(value, 0)));
        *result = sign_extend(low_bits((uint64_t)a, LLVMIsAZExtInst(value) ? from : 64), bits);
        return true;
    }
    if (!evaluate(count, LLVMGetOperand(value, 1), depth - 1, &b))
        return false;
    if (!LLVMIsAICmpInst(value))
        return integers_combine(ir_opcode(value), a, b, bits, result);
    *result = -integers_compare(LLVMGetICmpPredicate(value), a, b);
    return true;
}

static bool find_counter(const flow *graph, uint32_t header, LLVMValueRef phi, counter *count)
{
    if (LLVMCountIncoming(phi) != 2)
        return false;
    uint32_t first = flow_node_of_block(graph, LLVMGetIncomingBlock(phi, 0));
    unsigned entry = flow_loop_holds(graph, header, first);
    *count = (counter){.phi = phi, .step = LLVMGetIncomingValue(phi, !entry)};
    return ir_is_integer(LLVMGetIncomingValue(phi, entry), &count->value);
}

static uint32_t turns_until_exit(const flow *graph, uint32_t header, uint32_t node, counter count,
                                 uint32_t limit)
{
    enum { MAX_DEPTH = 5 };
    const flow_node *exiting = &graph->nodes[node];
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(exiting->block);
    if (!LLVMIsABranchInst(branch) || !LLVMIsConditional(branch))
        return 0;
    for (uint32_t turns = 1; turns <= limit; turns++) {
        int64_t taken;
        if (!evaluate(&count, LLVMGetCondition(branch), MAX_DEPTH, &taken))
            return 0;
        if (!flow_loop_holds(graph, header, exiting->successors[!taken]))
            return turns;
        if (!evaluate(&count, count.step, MAX_DEPTH, &count.value))
            return 0;
    }
    return 0;
}

uint32_t flow_trip_count(const flow *graph, uint32_t header, uint32_t limit)
{
    uint32_t latch = graph->nodes[header].loop_end - 1;
    for (LLVMValueRef phi = LLVMGetFirstInstruction(graph->nodes[header].block);
         LLVMIsAPHINode(phi); phi = LLVMGetNextInstruction(phi)) {
        counter count;
        if (!find_counter(graph, header, phi, &count))
            continue;
        uint32_t turns = turns_until_exit(graph, header, latch, count, limit);
        if (!turns)
            turns = turns_until_exit(graph, header, header, count, limit);
        if (turns)
            return turns;
    }
    return 0;
}
