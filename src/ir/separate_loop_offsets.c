/* Rewrites a pointer that a loop steps along as its start plus an offset.
 *
 * The start often differs between lanes while the steps do not. Apart, the loop carries one scalar
 * rather than 32 pointers, and the start stays in sight of the address analysis.
 *
 * Needs: flat addresses. */
#include "ir/edit.h"
#include "ir/flow.h"
#include "ir/passes.h"

/* The pointers in a loop that come from one start by steps and phis. */
typedef struct web {
    ir_context *ir;
    const flow *graph;
    uint32_t header;
    LLVMValueRef start;
    ir_map offsets; /* from each member to its offset; at first, to itself */
    ir_list members;
} web;

static unsigned source_count(LLVMValueRef member)
{
    return LLVMIsAPHINode(member) ? LLVMCountIncoming(member) : 1;
}

static bool add_member(web *found, LLVMValueRef pointer)
{
    if (ir_map_get(&found->offsets, pointer))
        return true;
    if (!flow_loop_holds(found->graph, found->header, flow_node_of(found->graph, pointer))) {
        found->start = found->start ? found->start : pointer;
        return found->start == pointer;
    }
    ir_map_put(found->ir, &found->offsets, pointer, pointer);
    ir_list_add(found->ir, &found->members, pointer);
    return LLVMIsAPHINode(pointer) || LLVMIsAGetElementPtrInst(pointer);
}

static bool find_members(web *found, LLVMValueRef phi)
{
    add_member(found, phi);
    for (size_t i = 0; i < found->members.count; i++) {
        LLVMValueRef member = found->members.items[i];
        for (unsigned k = 0; k < source_count(member); k++)
            if (!add_member(found, LLVMGetOperand(member, k)))
                return false;
    }
    return found->start != NULL;
}

static LLVMValueRef offset_of(const web *found, LLVMValueRef pointer)
{
    return pointer == found->start ? ir_integer(found->ir->i64, 0)
                                   : ir_map_get(&found->offsets, pointer);
}

static void make_offsets(web *found)
{
    ir_context *ir = found->ir;
    for (uint32_t n = found->header; n < found->graph->nodes[found->header].loop_end; n++) {
        FOR_EACH_INSTRUCTION (member, found->graph->nodes[n].block) {
            if (!ir_map_get(&found->offsets, member))
                continue;
            ir_insert_before(ir, member);
            LLVMValueRef offset =
                LLVMIsAPHINode(member)
                    ? LLVMBuildPhi(ir->builder, ir->i64, "")
                    : LLVMBuildAdd(ir->builder, offset_of(found, LLVMGetOperand(member, 0)),
                                   LLVMGetOperand(member, 1), "");
            ir_map_put(ir, &found->offsets, member, offset);
        }
    }
    for (size_t i = 0; i < found->members.count; i++) {
        LLVMValueRef phi = LLVMIsAPHINode(found->members.items[i]);
        for (unsigned k = 0; phi && k < LLVMCountIncoming(phi); k++) {
            LLVMValueRef incoming = offset_of(found, LLVMGetIncomingValue(phi, k));
            LLVMBasicBlockRef from = LLVMGetIncomingBlock(phi, k);
            LLVMAddIncoming(offset_of(found, phi), &incoming, &from, 1);
        }
    }
}

static void separate(ir_context *ir, const flow *graph, uint32_t header, LLVMValueRef phi)
{
    web found = {.ir = ir, .graph = graph, .header = header};
    if (!find_members(&found, phi))
        return;
    make_offsets(&found);
    for (size_t i = 0; i < found.members.count; i++) {
        LLVMValueRef member = found.members.items[i];
        ir_insert_before(ir, LLVMIsAPHINode(member)
                                 ? ir_first_after_phis(LLVMGetInstructionParent(member))
                                 : member);
        LLVMReplaceAllUsesWith(member,
                               ir_offset_pointer(ir, found.start, offset_of(&found, member)));
    }
}

void ir_separate_loop_offsets(ir_context *ir)
{
    flow graph = flow_analyse(ir, ir->kernel);
    for (uint32_t header = 0; header < graph.count; header++)
        for (LLVMValueRef phi = LLVMGetFirstInstruction(graph.nodes[header].block);
             flow_is_header(&graph, header) && LLVMIsAPHINode(phi);
             phi = LLVMGetNextInstruction(phi))
            if (ir_kind(phi) == LLVMPointerTypeKind && LLVMGetFirstUse(phi))
                separate(ir, &graph, header, phi);
}
