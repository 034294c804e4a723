/* The loops around the widened kernel: over the groups of a row, and over each one's SIMD-groups.
 *
 * With barriers, each SIMD-group has a state that says where it goes on. A pass runs every one up
 * to its next barrier, which is all that a barrier asks for. If one only yielded, the next pass is
 * just for those that did, and the rest stay at their barrier. */
#include "cpu/widen/widener.h"

/* The barriers' states follow these, and then the yields'. */
enum { STATE_DONE, STATE_START };

struct driver {
    LLVMValueRef group_x, simdgroup, frame; /* locals */
    LLVMValueRef states;                    /* an i32 for each SIMD-group */
    LLVMValueRef highest_state;             /* that this pass has left behind */
    LLVMValueRef lowest_to_run;
    LLVMValueRef dispatcher; /* the switch on a state */
    LLVMBasicBlockRef start, finish, next_simdgroup, exit;
    uint32_t next_barrier, first_yield, next_yield;
    bool has_yields;
};

static LLVMValueRef read_local(widener *w, LLVMValueRef local)
{
    return LLVMBuildLoad2(w->builder, LLVMGetAllocatedType(local), local, "");
}

static LLVMValueRef number(widener *w, uint32_t value)
{
    return ir_integer(w->ir->i32, value);
}

LLVMValueRef driver_frame(widener *w)
{
    return read_local(w, w->driver->frame);
}

LLVMValueRef driver_simdgroup(widener *w)
{
    return read_local(w, w->driver->simdgroup);
}

LLVMValueRef driver_group_x(widener *w)
{
    return read_local(w, w->driver->group_x);
}

LLVMBasicBlockRef driver_start_block(widener *w)
{
    return w->driver->start;
}

LLVMBasicBlockRef driver_finish_block(widener *w)
{
    return w->driver->finish;
}

LLVMValueRef load_fixed(widener *w, LLVMTypeRef type, LLVMValueRef pointer, size_t offset)
{
    LLVMValueRef load = load_at(w, type, pointer, (int64_t)offset);
    ir_mark_invariant(w->ir, load);
    return load;
}

void call_helper(widener *w, size_t offset, LLVMValueRef *arguments, unsigned count)
{
    LLVMTypeRef *types = IR_NEW(w->ir, LLVMTypeRef, count);
    for (unsigned i = 0; i < count; i++)
        types[i] = LLVMTypeOf(arguments[i]);
    LLVMTypeRef signature =
        LLVMFunctionType(LLVMVoidTypeInContext(w->ir->llvm), types, count, false);
    LLVMValueRef helper = load_fixed(w, w->ir->pointer, LLVMGetParam(w->function, 0), offset);
    LLVMBuildCall2(w->builder, signature, helper, arguments, count, "");
}

void driver_poll(widener *w)
{
    LLVMValueRef stop = load_at(w, w->ir->i32, CALL_FIELD(w, w->ir->pointer, stop), 0);
    LLVMSetVolatile(stop, true);
    LLVMBasicBlockRef onward = add_block(w);
    mark_likely(w, LLVMBuildCondBr(w->builder, LLVMBuildIsNull(w->builder, stop, ""), onward,
                                   w->driver->exit));
    LLVMPositionBuilderAtEnd(w->builder, onward);
}

static LLVMValueRef state_address(widener *w)
{
    LLVMValueRef index = LLVMBuildZExt(w->builder, driver_simdgroup(w), w->ir->i64, "");
    return LLVMBuildGEP2(w->builder, w->ir->i32, w->driver->states, &index, 1, "");
}

static void leave_in_state(widener *w, uint32_t state)
{
    driver *d = w->driver;
    LLVMBuildStore(w->builder, number(w, state), state_address(w));
    if (state != STATE_DONE) {
        LLVMValueRef highest = number(w, state);
        if (d->has_yields)
            highest = ir_call_binary(w->ir, "llvm.umax", read_local(w, d->highest_state), highest);
        LLVMBuildStore(w->builder, highest, d->highest_state);
    }
    LLVMBuildBr(w->builder, d->next_simdgroup);
}

void driver_suspend(widener *w, bool is_yield, LLVMBasicBlockRef resume)
{
    driver *d = w->driver;
    uint32_t state = is_yield ? d->next_yield++ : d->next_barrier++;
    LLVMAddCase(d->dispatcher, number(w, state), resume);
    leave_in_state(w, state);
}

/* Adds 1 to a local, and goes to `more` while it is below `end`, else to a new block. */
static void count_up(widener *w, LLVMValueRef local, LLVMValueRef end, LLVMBasicBlockRef more)
{
    LLVMBuilderRef b = w->builder;
    LLVMValueRef next = LLVMBuildAdd(b, read_local(w, local), number(w, 1), "");
    LLVMBuildStore(b, next, local);
    LLVMBasicBlockRef done = add_block(w);
    LLVMBuildCondBr(b, LLVMBuildICmp(b, LLVMIntULT, next, end, ""), more, done);
    LLVMPositionBuilderAtEnd(b, done);
}

static void begin_pass(widener *w, LLVMBasicBlockRef first)
{
    driver *d = w->driver;
    LLVMBuildStore(w->builder, number(w, 0), d->simdgroup);
    LLVMBuildStore(w->builder, CALL_FIELD(w, w->ir->pointer, frames), d->frame);
    LLVMBuildBr(w->builder, first);
}

static void emit_plain_loop(widener *w)
{
    driver *d = w->driver;
    begin_pass(w, d->start);
    LLVMPositionBuilderAtEnd(w->builder, d->finish);
    count_up(w, d->simdgroup, CALL_FIELD(w, w->ir->i32, simdgroup_count), d->start);
}

static void reset_states(widener *w)
{
    driver *d = w->driver;
    LLVMTypeRef all = LLVMVectorType(w->ir->i32, MAX_SIMDGROUPS);
    d->states = add_local(w, LLVMArrayType2(w->ir->i32, MAX_SIMDGROUPS));
    LLVMSetAlignment(d->states, 64);
    store_at(w, ir_integer(all, STATE_START), d->states, 0);
    LLVMBuildStore(w->builder, number(w, STATE_START), d->lowest_to_run);
}

/* Goes on in a new block once every SIMD-group is done. */
static void end_pass(widener *w, LLVMBasicBlockRef pass)
{
    LLVMBuilderRef b = w->builder;
    driver *d = w->driver;
    LLVMValueRef highest = read_local(w, d->highest_state);
    LLVMValueRef goes_on = LLVMBuildIsNotNull(b, highest, "");
    if (d->has_yields) {
        LLVMValueRef start = number(w, STATE_START), first_yield = number(w, d->first_yield);
        LLVMValueRef left_some_out =
            LLVMBuildICmp(b, LLVMIntNE, read_local(w, d->lowest_to_run), start, "");
        LLVMValueRef yielded = LLVMBuildICmp(b, LLVMIntUGE, highest, first_yield, "");
        LLVMBuildStore(b, LLVMBuildSelect(b, yielded, first_yield, start, ""), d->lowest_to_run);
        goes_on = LLVMBuildOr(b, goes_on, left_some_out, "");
    }
    LLVMBasicBlockRef done = add_block(w);
    LLVMBuildCondBr(b, goes_on, pass, done);
    LLVMPositionBuilderAtEnd(b, done);
}

static void emit_passes(widener *w)
{
    LLVMBuilderRef b = w->builder;
    ir_context *ir = w->ir;
    driver *d = w->driver;
    LLVMBasicBlockRef pass = add_block(w), resume = add_block(w);
    d->next_simdgroup = add_block(w);
    d->highest_state = add_local(w, ir->i32);
    d->lowest_to_run = add_local(w, ir->i32);
    reset_states(w);
    LLVMBuildBr(b, pass);

    LLVMPositionBuilderAtEnd(b, pass);
    LLVMBuildStore(b, number(w, STATE_DONE), d->highest_state);
    begin_pass(w, resume);

    LLVMPositionBuilderAtEnd(b, resume);
    LLVMValueRef state = LLVMBuildLoad2(b, ir->i32, state_address(w), "");
    if (d->has_yields) {
        LLVMValueRef waits =
            LLVMBuildICmp(b, LLVMIntULT, state, read_local(w, d->lowest_to_run), "");
        state = LLVMBuildSelect(b, waits, number(w, STATE_DONE), state, "");
    }
    d->dispatcher = LLVMBuildSwitch(b, state, d->next_simdgroup, 0);
    LLVMAddCase(d->dispatcher, number(w, STATE_START), d->start);

    LLVMPositionBuilderAtEnd(b, d->finish);
    leave_in_state(w, STATE_DONE);

    LLVMPositionBuilderAtEnd(b, d->next_simdgroup);
    LLVMValueRef size = LLVMBuildZExt(b, CALL_FIELD(w, ir->i32, frame_size), ir->i64, "");
    LLVMBuildStore(b, ir_offset_pointer(ir, driver_frame(w), size), d->frame);
    count_up(w, d->simdgroup, CALL_FIELD(w, ir->i32, simdgroup_count), resume);
    end_pass(w, pass);
}

void driver_begin(widener *w, uint32_t barrier_count, bool has_yields)
{
    LLVMBuilderRef b = w->builder;
    ir_context *ir = w->ir;
    driver *d = w->driver = IR_NEW(ir, driver, 1);
    LLVMPositionBuilderAtEnd(b, add_block(w));
    LLVMBasicBlockRef group = add_block(w);
    *d = (driver){
        .group_x = add_local(w, ir->i32),
        .simdgroup = add_local(w, ir->i32),
        .frame = add_local(w, ir->pointer),
        .start = add_block(w),
        .finish = add_block(w),
        .next_barrier = STATE_START + 1,
        .first_yield = STATE_START + 1 + barrier_count,
        .next_yield = STATE_START + 1 + barrier_count,
        .has_yields = has_yields,
    };
    LLVMBuildStore(b, CALL_FIELD(w, ir->i32, group[0]), d->group_x);
    LLVMBuildBr(b, group);

    LLVMPositionBuilderAtEnd(b, group);
    if (w->frame->is_per_simdgroup)
        emit_passes(w);
    else
        emit_plain_loop(w);
    count_up(w, d->group_x, CALL_FIELD(w, ir->i32, end), group);
    d->exit = LLVMGetInsertBlock(b);
    LLVMBuildRetVoid(b);
}
