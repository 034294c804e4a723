#include "ir/schedule.h"

#include "core/basics.h"

schedule schedule_create(ir_context *ir, const flow *graph)
{
    schedule plan = {
        .graph = graph,
        .nodes = IR_NEW(ir, scheduled_node, graph->count),
        .set_words = (uint32_t)divide_up(graph->count, 64),
    };
    for (uint32_t n = 0; n < graph->count; n++) {
        LLVMValueRef first = LLVMGetFirstInstruction(graph->nodes[n].block);
        plan.nodes[n].only_returns =
            n && (LLVMIsAReturnInst(first) || LLVMIsAUnreachableInst(first));
        plan.nodes[n].waiting = IR_NEW(ir, uint64_t, plan.set_words);
    }
    return plan;
}

bool schedule_is_waiting(const schedule *plan, uint32_t node, uint32_t other)
{
    return plan->nodes[node].waiting[other / 64] >> other % 64 & 1;
}

uint32_t schedule_next(const schedule *plan, uint32_t node, const uint32_t *taken, uint32_t count)
{
    const uint64_t *waiting = plan->nodes[node].waiting;
    uint32_t next = NO_NODE;
    for (uint32_t word = node / 64; word < plan->set_words && next == NO_NODE; word++)
        if (waiting[word])
            next = word * 64 + (uint32_t)__builtin_ctzll(waiting[word]);
    for (uint32_t i = 0; i < count; i++)
        if (!plan->nodes[taken[i]].only_returns)
            next = MIN(next, taken[i]);
    return next;
}

/* Passes on to the next node whatever still waits. Returns whether that was news to a loop. */
static bool follow(schedule *plan, uint32_t node, const uint32_t *taken, uint32_t count)
{
    uint32_t next = schedule_next(plan, node, taken, count);
    if (next == NO_NODE)
        return false;
    bool changed = false;
    for (uint32_t word = 0; word < plan->set_words; word++) {
        uint64_t bits = plan->nodes[node].waiting[word];
        for (uint32_t i = 0; i < count; i++)
            if (taken[i] / 64 == word && !plan->nodes[taken[i]].only_returns)
                bits |= UINT64_C(1) << taken[i] % 64;
        if (next / 64 == word)
            bits &= ~(UINT64_C(1) << next % 64);
        changed |= (bits & ~plan->nodes[next].waiting[word]) != 0;
        plan->nodes[next].waiting[word] |= bits;
    }
    return changed && next <= node;
}

void schedule_update(schedule *plan)
{
    for (bool changed = true; changed;) {
        changed = false;
        for (uint32_t n = 0; n < plan->graph->count; n++) {
            const flow_node *node = &plan->graph->nodes[n];
            follow(plan, n, NULL, 0);
            if (plan->nodes[n].is_divergent)
                changed |= follow(plan, n, node->successors, node->successor_count);
            else
                for (uint32_t i = 0; i < node->successor_count; i++)
                    changed |= follow(plan, n, &node->successors[i], 1);
        }
    }
}

/* The nodes on the ways from a dominator down to `end`. */
typedef struct region {
    uint32_t end;
    uint32_t *members, count;
    uint32_t *member_of; /* for each node, the end of the last region that held it */
} region;

static void find_region(const flow *graph, uint32_t start, region *found)
{
    found->count = 0;
    found->members[found->count++] = found->end;
    found->member_of[found->end] = found->end;
    for (uint32_t i = 0; i < found->count; i++) {
        const flow_node *node = &graph->nodes[found->members[i]];
        for (uint32_t k = 0; found->members[i] != start && k < node->predecessor_count; k++) {
            uint32_t from = node->predecessors[k];
            if (found->member_of[from] != found->end) {
                found->member_of[from] = found->end;
                found->members[found->count++] = from;
            }
        }
    }
}

typedef enum leak { LEAKS_NONE, LEAKS_ALL_OR_NONE, LEAKS_SOME } leak;

/* How many of the lanes that enter a region can miss its end. */
static leak find_leak(const schedule *plan, const region *within)
{
    leak worst = LEAKS_NONE;
    for (uint32_t i = !flow_is_header(plan->graph, within->end); i < within->count; i++) {
        uint32_t n = within->members[i];
        const flow_node *node = &plan->graph->nodes[n];
        for (uint32_t k = 0; k < node->successor_count; k++) {
            if (within->member_of[node->successors[k]] == within->end)
                continue;
            if (plan->nodes[n].is_divergent)
                return LEAKS_SOME;
            for (uint32_t other = 0; other < within->count; other++)
                if (schedule_is_waiting(plan, n, within->members[other]))
                    return LEAKS_SOME;
            worst = LEAKS_ALL_OR_NONE;
        }
    }
    return worst;
}

/* The nearest dominator that runs no more often than the node itself. */
static uint32_t steady_dominator(const flow *graph, uint32_t node)
{
    uint32_t above = graph->nodes[node].dominator;
    for (uint32_t loop;
         (loop = graph->nodes[above].loop) != NO_NODE && !flow_loop_holds(graph, loop, node);)
        above = graph->nodes[loop].dominator;
    return above;
}

static void note_doubtful_arrival(schedule *plan, uint32_t node)
{
    if (node != NO_NODE)
        plan->nodes[node].may_be_empty = true;
}

static void note_doubtful_branches(schedule *plan)
{
    for (uint32_t n = 0; n < plan->graph->count; n++) {
        const flow_node *node = &plan->graph->nodes[n];
        if (plan->nodes[n].is_divergent || node->successor_count == 0) {
            note_doubtful_arrival(plan,
                                  schedule_next(plan, n, node->successors, node->successor_count));
            continue;
        }
        for (uint32_t i = 0; i < node->successor_count; i++) {
            uint32_t next = schedule_next(plan, n, &node->successors[i], 1);
            if (next != node->successors[i])
                note_doubtful_arrival(plan, next);
        }
    }
}

void schedule_finish(ir_context *ir, schedule *plan)
{
    const flow *graph = plan->graph;
    region between = {
        .members = IR_NEW(ir, uint32_t, graph->count),
        .member_of = IR_NEW(ir, uint32_t, graph->count),
    };
    note_doubtful_branches(plan);
    for (uint32_t n = 1; n < graph->count; n++) {
        scheduled_node *node = &plan->nodes[n];
        if (node->only_returns)
            continue;
        uint32_t above = steady_dominator(graph, n);
        between.end = n;
        find_region(graph, above, &between);
        leak lost = find_leak(plan, &between);
        node->same_lanes_as = lost == LEAKS_SOME ? n : plan->nodes[above].same_lanes_as;
        node->may_be_empty &= lost != LEAKS_NONE;
        if (node->may_be_empty)
            note_doubtful_arrival(plan, schedule_next(plan, n, NULL, 0));
    }
}
