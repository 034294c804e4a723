/* Ends a block wherever a SIMD-group gives way to the others: at each barrier, and on each turn of
 * a loop that may be waiting for one of them.
 *
 * Needs:  loops with one latch.
 * Leaves: each sprue.barrier and sprue.yield last before a branch to a block of its own. */
#include "cpu/passes.h"
#include "ir/builtins.h"
#include "ir/edit.h"
#include "ir/flow.h"
#include "ir/memory.h"

static bool watches_memory(LLVMBasicBlockRef block)
{
    FOR_EACH_INSTRUCTION (instruction, block)
        if (memory_is_watching(instruction))
            return true;
    return false;
}

static void add_yields(ir_context *ir)
{
    enum { MAX_SHORT_TRIPS = 1024 };
    flow graph = flow_analyse(ir, ir->kernel);
    bool *yields = IR_NEW(ir, bool, graph.count);
    for (uint32_t n = 0; n < graph.count; n++)
        if (graph.nodes[n].loop != NO_NODE && watches_memory(graph.nodes[n].block))
            for (uint32_t loop = graph.nodes[n].loop; loop != NO_NODE;
                 loop = graph.nodes[loop].outer_loop)
                yields[loop] = true;

    for (uint32_t header = 0; header < graph.count; header++) {
        if (!yields[header] || flow_trip_count(&graph, header, MAX_SHORT_TRIPS))
            continue;
        LLVMBasicBlockRef latch = graph.nodes[graph.nodes[header].loop_end - 1].block;
        ir_insert_before(ir, LLVMGetBasicBlockTerminator(latch));
        builtin_call(ir, BUILTIN_YIELD, LLVMVoidTypeInContext(ir->llvm), NULL);
    }
}

void cpu_place_suspends(ir_context *ir)
{
    add_yields(ir);
    FOR_EACH_IN_FUNCTION (instruction, ir->kernel) {
        builtin which = builtin_of(instruction);
        if (which == BUILTIN_RECONVERGE)
            LLVMInstructionEraseFromParent(instruction);
        else if (which == BUILTIN_BARRIER || which == BUILTIN_YIELD)
            ir_split_before(ir, LLVMGetNextInstruction(instruction));
    }
}
