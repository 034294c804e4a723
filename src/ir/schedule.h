/* The order in which a SIMD-group runs a kernel's blocks when its lanes part.
 *
 * Of the blocks that lanes are waiting at, the one with the lowest number always runs next. So
 * lanes meet again as early as they can, and those that leave a loop wait until it has ended. Which
 * blocks may have lanes waiting is known for each place, which keeps uniform branches as real
 * branches (Moll and Hack, "Partial Control-Flow Linearization", 2018). */
#ifndef SPRUE_IR_SCHEDULE_H
#define SPRUE_IR_SCHEDULE_H

#include "ir/flow.h"

typedef struct scheduled_node {
    bool is_divergent;      /* its lanes may take different successors */
    bool only_returns;      /* lanes that go there just end */
    bool may_be_empty;      /* it can be reached with no lanes, and must then be skipped */
    uint32_t same_lanes_as; /* a dominator whose lanes it has whenever it runs, or itself */
    uint64_t *waiting;      /* the set of other nodes that lanes may be waiting at while it runs */
} scheduled_node;

typedef struct schedule {
    const flow *graph;
    scheduled_node *nodes;
    uint32_t set_words;
} schedule;

/* Needs two-way branches only, and loops with one latch. Every branch starts as uniform. */
schedule schedule_create(ir_context *ir, const flow *graph);

/* Brings the waiting sets up to date with `is_divergent`. */
void schedule_update(schedule *plan);

/* Fills in `may_be_empty` and `same_lanes_as`, once divergence has settled. */
void schedule_finish(ir_context *ir, schedule *plan);

bool schedule_is_waiting(const schedule *plan, uint32_t node, uint32_t other);

/* The node that runs after `node`, given the successors that may have been taken. NO_NODE when all
 * lanes have ended. */
uint32_t schedule_next(const schedule *plan, uint32_t node, const uint32_t *taken, uint32_t count);

#endif
