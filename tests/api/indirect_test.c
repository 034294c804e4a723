/* Indirect command buffers. */
#include "fixture.h"

static sprue_indirect_commands *make_commands(const sprue_indirect_commands_desc *desc)
{
    sprue_indirect_commands *commands;
    assert_ok(sprue_indirect_commands_create(device, desc, &commands, NULL));
    return release_later(commands);
}

static sprue_indirect_commands *plain_commands(uint64_t count)
{
    return make_commands(DESC(indirect_commands, .count = count, .buffer_slots = 2));
}

/* Command i adds 10^i to the one value of `sum`. */
static sprue_indirect_commands *digit_commands(sprue_buffer *sum)
{
    sprue_indirect_commands *commands = plain_commands(4);
    sprue_pipeline *add = kernel("add");
    sprue_buffer *digits = BUFFER(1, 10, 100, 1000);
    for (uint64_t i = 0; i < 4; i++) {
        sprue_indirect_set_pipeline(commands, i, add);
        sprue_indirect_set_buffer(commands, i, 0, sum, 0);
        sprue_indirect_set_buffer(commands, i, 1, digits, i * sizeof(int));
        sprue_indirect_set_barrier(commands, i, true);
        sprue_indirect_dispatch_groups(commands, i, line(9), line(9));
        sprue_indirect_dispatch_threads(commands, i, line(1), line(32));
    }
    return commands;
}

static sprue_encoder *execute(sprue_indirect_commands *commands, uint64_t start, uint64_t count)
{
    sprue_encoder *encoder = begin(SPRUE_ENCODER_COMPUTE);
    sprue_encoder_execute(encoder, commands, (sprue_range){start, count});
    return encoder;
}

TEST(ranges_replay_and_see_changes)
{
    sprue_buffer *sum = BUFFER(0);
    sprue_indirect_commands *commands = digit_commands(sum);
    assert_ok(finish(execute(commands, 1, 2)));
    assert_ok(finish(execute(commands, 0, 4)));
    assert_ok(finish(execute(commands, 0, 4)));
    assert_ok(finish(execute(commands, 4, 0)));
    assert_ints(sum, 2332);

    sprue_indirect_reset(commands, (sprue_range){1, 2});
    sprue_indirect_set_buffer(commands, 3, 1, BUFFER(5000), 0);
    assert_ok(finish(execute(commands, 0, 4)));
    assert_ints(sum, 7333);
    assert_refused(execute(commands, 3, 2), OUT_OF_RANGE);
}

static sprue_encoder *execute_doubled_range(sprue_indirect_commands *commands, int start, int count)
{
    sprue_buffer *range = BUFFER(0, start, count);
    sprue_encoder *encoder = begin_with(kernel("twice"), range);
    sprue_encoder_dispatch_threads(encoder, line(3), line(3));
    sprue_encoder_execute_indirect(encoder, commands, range, 4);
    return encoder;
}

TEST(a_kernel_chooses_the_range)
{
    sprue_buffer *sum = BUFFER(0);
    sprue_indirect_commands *commands = digit_commands(sum);
    assert_ok(finish(execute_doubled_range(commands, 1, 1)));
    assert_ints(sum, 1100);
    assert_refused(execute_doubled_range(commands, 1, 2), OUT_OF_RANGE);
}

TEST(blits_reset_copy_and_optimise_in_turn)
{
    sprue_buffer *sum = BUFFER(0);
    sprue_indirect_commands *source = digit_commands(sum), *target = plain_commands(6);
    sprue_command_buffer *commands = new_commands(queue);
    sprue_encoder *blit = encoder_in(commands, SPRUE_ENCODER_BLIT);
    sprue_blit_copy_commands(blit, source, (sprue_range){1, 3}, target, 0);
    sprue_blit_reset_commands(blit, source, (sprue_range){0, 4});
    sprue_blit_copy_commands(blit, target, (sprue_range){0, 2}, target, 4);
    sprue_blit_reset_commands(blit, target, (sprue_range){1, 1});
    sprue_blit_optimize_commands(blit, target, (sprue_range){0, 6});
    sprue_encoder_end(blit);
    assert_ok(sprue_command_buffer_commit(commands, NULL));
    assert_ok(finish(execute(source, 0, 4)));
    assert_ok(finish(execute(target, 0, 6)));
    assert_ints(sum, 1120);

    blit = begin(SPRUE_ENCODER_BLIT);
    sprue_blit_copy_commands(blit, target, (sprue_range){0, 2}, target, 1);
    assert_refused(blit, OVERLAPPING_COPY);
    blit = begin(SPRUE_ENCODER_BLIT);
    sprue_blit_copy_commands(blit, target, (sprue_range){0, 1},
                             make_commands(DESC(indirect_commands, .count = 1)), 0);
    assert_refused(blit, INDIRECT_COMMAND);
}

TEST(inherited_state_is_that_of_each_execution)
{
    sprue_indirect_commands *commands = make_commands(
        DESC(indirect_commands, .count = 1, .inherits_pipeline = true, .inherits_buffers = true));
    sprue_indirect_set_group_memory(commands, 0, 0, 16);
    sprue_indirect_dispatch_groups(commands, 0, line(1), line(2));
    sprue_buffer *first = BUFFER(1, 2), *second = BUFFER(3, 4);
    const sprue_range all = {0, 1};
    sprue_encoder *encoder = begin_with(kernel("twice"), first);
    sprue_encoder_execute(encoder, commands, all);
    sprue_encoder_set_buffer(encoder, 0, second, 0);
    sprue_encoder_execute(encoder, commands, all);
    sprue_encoder_set_pipeline(encoder, kernel("reverse"));
    sprue_encoder_execute(encoder, commands, all);
    sprue_encoder_set_pipeline(encoder, kernel("add"));
    sprue_encoder_set_bytes(encoder, 1, INTS(100));
    sprue_encoder_execute(encoder, commands, all);
    assert_ok(finish(encoder));
    assert_ints(first, 2, 4);
    assert_ints(second, 108, 106);
    assert_refused(execute(commands, 0, 1), MISSING_PIPELINE);
}

TEST(without_inheritance_the_encoders_state_is_ignored)
{
    sprue_indirect_commands *commands = plain_commands(1);
    sprue_indirect_dispatch_groups(commands, 0, line(1), line(1));
    for (int has_pipeline = 0; has_pipeline < 2; has_pipeline++) {
        sprue_encoder *encoder = begin_with(kernel("twice"), BUFFER(1));
        sprue_encoder_execute(encoder, commands, (sprue_range){0, 1});
        sprue_rule rule = has_pipeline ? SPRUE_RULE_MISSING_BINDING : SPRUE_RULE_MISSING_PIPELINE;
        assert_int_equal(finish(encoder), rule);
        assert_int_equal(take_finding(), rule);
        sprue_indirect_set_pipeline(commands, 0, kernel("twice"));
    }
}

TEST(a_mistake_spoils_its_command_until_a_reset)
{
    sprue_indirect_commands *commands =
        make_commands(DESC(indirect_commands, .count = 2, .types = SPRUE_INDIRECT_DISPATCH_GROUPS,
                           .inherits_buffers = true));
    sprue_indirect_set_buffer(commands, 1, 0, BUFFER(1), 0);
    assert_finding(INDIRECT_COMMAND);
    sprue_indirect_dispatch_threads(commands, 1, line(1), line(1));
    assert_finding(INDIRECT_COMMAND);
    sprue_pipeline *direct_only;
    sprue_function *twice = function_in(library_at("Inputs/kernels.metal"), "twice");
    assert_ok(sprue_pipeline_create(device, DESC(pipeline, .function = twice), &direct_only, NULL));
    sprue_indirect_set_pipeline(commands, 1, release_later(direct_only));
    assert_finding(INDIRECT_COMMAND);
    sprue_indirect_set_barrier(commands, 2, true);
    assert_finding(OUT_OF_RANGE);
    sprue_indirect_set_buffer(plain_commands(1), 0, 2, BUFFER(1), 0);
    assert_finding(OUT_OF_RANGE);

    assert_ok(finish(execute(commands, 0, 1)));
    assert_refused(execute(commands, 0, 2), INDIRECT_COMMAND);
    sprue_indirect_reset(commands, (sprue_range){1, 1});
    assert_ok(finish(execute(commands, 0, 2)));
}

TEST(a_mac_executes_fewer_at_once)
{
    use_device("mac2", 0);
    sprue_indirect_commands *commands = plain_commands(16385);
    assert_ok(finish(execute(commands, 1, 16384)));
    assert_refused(execute(commands, 0, 16385), UNSUPPORTED_ON_FAMILY);
}

/* Runs a kernel of arguments.metal that encodes `commands`, then executes them. */
static sprue_encoder *plan_and_execute(const char *planner, sprue_indirect_commands *commands,
                                       sprue_buffer *values, sprue_buffer *amounts)
{
    const uint64_t plan[] = {sprue_resource_id(commands), sprue_resource_id(kernel("add"))};
    sprue_encoder *encoder = begin(SPRUE_ENCODER_COMPUTE);
    sprue_encoder_set_pipeline(
        encoder, pipeline_for(function_in(library_at("Inputs/arguments.metal"), planner)));
    sprue_encoder_set_bytes(encoder, 0, plan, sizeof plan);
    sprue_encoder_set_buffer(encoder, 1, values, 0);
    sprue_encoder_set_buffer(encoder, 2, amounts, 0);
    sprue_encoder_use_resource(encoder, commands, SPRUE_USE_WRITE);
    sprue_encoder_dispatch_threads(encoder, line(sprue_buffer_length(amounts) / sizeof(int)),
                                   line(8));
    sprue_encoder_execute(encoder, commands,
                          (sprue_range){0, sprue_indirect_commands_count(commands)});
    return encoder;
}

TEST(kernels_encode_commands)
{
    sprue_buffer *values = BUFFER(0, 0, 0, 0);
    sprue_indirect_commands *commands = digit_commands(BUFFER(0));
    assert_ok(finish(plan_and_execute("plan", commands, values, BUFFER(1, 10, 0, 100))));
    assert_ints(values, 111, 110, 100, 100);
    assert_ok(finish(plan_and_execute("plan", commands, values, BUFFER(2000, 0, 1000))));
    assert_ints(values, 3211, 1210, 1200, 200);
    assert_ok(finish(plan_and_execute("repeat_first", commands, values, BUFFER(0))));
    assert_ints(values, 8211, 2210, 2200, 200);

    assert_refused(plan_and_execute("plan", commands, values, BUFFER(1, 1, 1, 1, 1)),
                   INDIRECT_COMMAND);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CASE(ranges_replay_and_see_changes),
        CASE(a_kernel_chooses_the_range),
        CASE(blits_reset_copy_and_optimise_in_turn),
        CASE(inherited_state_is_that_of_each_execution),
        CASE(without_inheritance_the_encoders_state_is_ignored),
        CASE(a_mistake_spoils_its_command_until_a_reset),
        CASE(a_mac_executes_fewer_at_once),
        CASE(kernels_encode_commands),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
