/* Command buffers, their order, their handlers, and events. */
#include "fixture.h"

#include <pthread.h>
#include <string.h>
#include <unistd.h>

#define assert_state(commands, state)                                                              \
    assert_int_equal(sprue_command_buffer_get_state(commands), SPRUE_STATE_##state)

static void commit(sprue_command_buffer *commands)
{
    assert_ok(sprue_command_buffer_commit(commands, NULL));
}

static void count_handler(void *counter, sprue_command_buffer *commands)
{
    (void)commands;
    count_call(counter);
}

/* Appends the state's number to a string. */
static void log_state(void *log, sprue_command_buffer *commands)
{
    ((char *)log)[strlen(log)] = (char)('0' + sprue_command_buffer_get_state(commands));
}

static void log_release(void *log)
{
    ((char *)log)[strlen(log)] = '.';
}

TEST(a_command_buffer_goes_through_every_state)
{
    char log[16] = "";
    sprue_event *go = new_event();
    sprue_command_buffer *first = new_commands(queue), *second = new_commands(queue);
    sprue_command_buffer_on_completed(second, log_state, log, log_release);
    sprue_command_buffer_on_scheduled(second, log_state, log, log_release);
    sprue_command_buffer_wait_for_event(first, go, 1);
    assert_state(first, NOT_ENQUEUED);
    sprue_command_buffer_enqueue(first);
    assert_state(first, ENQUEUED);
    commit(second);
    assert_state(second, COMMITTED);
    commit(first);
    assert_ok(sprue_command_buffer_wait_scheduled(second, NULL));
    assert_state(second, SCHEDULED);
    assert_string_equal(log, "3.");
    assert_true(sprue_command_buffer_start_time(second) == 0);

    sprue_event_signal(go, 1);
    assert_ok(sprue_command_buffer_wait(second, NULL));
    assert_state(first, COMPLETED);
    assert_string_equal(log, "3.4.");
    assert_true(sprue_command_buffer_commit_time(second) > 0);
    assert_true(sprue_command_buffer_start_time(second) >= sprue_command_buffer_end_time(first));
    assert_true(sprue_command_buffer_end_time(second) >= sprue_command_buffer_start_time(second));
}

TEST(work_runs_in_the_order_of_enqueueing)
{
    sprue_buffer *values = BUFFER(1);
    sprue_command_buffer *first = new_commands(queue), *second = new_commands(queue), *dropped;
    assert_ok(sprue_command_buffer_create(queue, NULL, &dropped, NULL));
    atomic_int released = 0, called = 0;
    sprue_command_buffer_on_completed(dropped, NULL, &released, count_call);
    sprue_command_buffer_on_completed(dropped, count_handler, &called, NULL);
    sprue_command_buffer_enqueue(first);
    sprue_command_buffer_enqueue(dropped);
    encode_each(second, kernel("twice"), values);
    commit(second);
    encode_add(first, values, 10);
    commit(first);
    sprue_release(dropped);
    assert_ok(sprue_command_buffer_wait(second, NULL));
    assert_ints(values, 22);
    assert_int_equal(released, 1);
    assert_int_equal(called, 0);
}

TEST(work_starts_with_nobody_waiting)
{
    atomic_int completed = 0;
    for (int round = 1; round <= 20; round++) {
        /* These teach the queue to expect a waiter. */
        for (int i = 0; i < round; i++)
            commit_and_wait(new_commands(queue));
        sprue_command_buffer *commands;
        assert_ok(sprue_command_buffer_create(queue, NULL, &commands, NULL));
        sprue_command_buffer_on_completed(commands, count_handler, &completed, NULL);
        commit(commands);
        sprue_release(commands);
        assert_true(reaches(&completed, round));
    }
}

TEST(a_command_buffer_holds_what_it_uses)
{
    for (int is_unretained = 0; is_unretained < 2; is_unretained++) {
        atomic_int released = 0;
        int memory = 21;
        sprue_buffer *values;
        assert_ok(
            sprue_buffer_create(device,
                                DESC(buffer, .length = sizeof memory, .no_copy = &memory,
                                     .no_copy_context = &released, .no_copy_release = count_call),
                                &values, NULL));
        sprue_command_buffer *commands;
        assert_ok(sprue_command_buffer_create(
            queue, DESC(command_buffer, .unretained_references = is_unretained), &commands, NULL));
        assert_int_equal(sprue_command_buffer_retains_references(commands), !is_unretained);
        encode_each(release_later(commands), kernel("twice"), values);
        sprue_release(values);
        assert_int_equal(released, 0);
        commit_and_wait(commands);
        assert_int_equal(released, 1);
        assert_int_equal(memory, 42);
    }
}

static void *make_and_count(void *made)
{
    sprue_command_buffer *commands;
    if (sprue_command_buffer_create(queue, NULL, &commands, NULL) == SPRUE_OK)
        count_call(made);
    sprue_release(commands);
    return NULL;
}

TEST(a_full_queue_holds_up_creation)
{
    queue = new_queue(2);
    sprue_command_buffer *first = new_commands(queue);
    new_commands(queue);
    atomic_int made = 0;
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, make_and_count, &made), 0);
    usleep(20000);
    assert_int_equal(made, 0);
    commit(first);
    pthread_join(thread, NULL);
    assert_int_equal(made, 1);
}

/* Submits another command buffer and waits for it, from a handler, until the count is 0. */
static void submit_from_handler(void *remaining, sprue_command_buffer *finished)
{
    sprue_command_buffer *next;
    if (sprue_command_buffer_wait(finished, NULL) != SPRUE_OK || --*(atomic_int *)remaining == 0 ||
        sprue_command_buffer_create(queue, NULL, &next, NULL) != SPRUE_OK)
        return;
    sprue_command_buffer_on_completed(next, submit_from_handler, remaining, NULL);
    sprue_command_buffer_commit(next, NULL);
    sprue_command_buffer_wait(next, NULL);
    sprue_release(next);
}

TEST(handlers_may_submit_and_wait)
{
    queue = new_queue(1);
    atomic_int remaining = 50;
    sprue_command_buffer *commands = new_commands(queue);
    sprue_command_buffer_on_scheduled(commands, submit_from_handler, &remaining, NULL);
    commit_and_wait(commands);
    assert_ok(sprue_command_buffer_wait_scheduled(commands, NULL));
    assert_int_equal(remaining, 0);
}

static void wait_for_signal(void *event, sprue_command_buffer *commands)
{
    (void)commands;
    if (sprue_event_wait(event, 1, 60))
        sprue_event_signal(event, 2);
}

TEST(a_slow_handler_does_not_hold_up_later_work)
{
    sprue_event *event = new_event();
    sprue_command_buffer *first = new_commands(queue), *second = new_commands(queue);
    sprue_command_buffer_on_completed(first, wait_for_signal, event, NULL);
    sprue_command_buffer_signal_event(second, event, 1);
    commit(first);
    commit_and_wait(second);
    assert_int_equal(sprue_event_value(event), 2);
}

TEST(nothing_changes_after_the_commit)
{
    sprue_command_buffer *commands = new_commands(queue);
    sprue_encoder *encoder = encoder_in(commands, SPRUE_ENCODER_COMPUTE);
    sprue_encoder_end(encoder);
    commit(commands);

    char log[4] = "";
    sprue_command_buffer_on_completed(commands, log_state, log, log_release);
    assert_finding(HANDLER_AFTER_COMMIT);
    assert_int_equal(sprue_command_buffer_commit(commands, NULL), SPRUE_ERROR_VALIDATION);
    assert_finding(ALREADY_COMMITTED);
    sprue_encoder_barrier(encoder);
    assert_finding(ALREADY_COMMITTED);
    assert_int_equal(sprue_encoder_create(commands, NULL, &encoder, NULL), SPRUE_ERROR_VALIDATION);
    assert_finding(ALREADY_COMMITTED);
    assert_ok(sprue_command_buffer_wait(commands, NULL));
    assert_string_equal(log, ".");
}

TEST(encoders_are_open_one_at_a_time)
{
    sprue_command_buffer *commands = new_commands(queue);
    sprue_encoder *encoder = encoder_in(commands, SPRUE_ENCODER_BLIT), *second;
    assert_int_equal(sprue_encoder_create(commands, NULL, &second, NULL), SPRUE_ERROR_VALIDATION);
    assert_finding(ENCODER_NOT_ENDED);
    sprue_encoder_end(encoder);
    sprue_encoder_end(encoder);
    assert_finding(ENCODER_ENDED);
}

TEST(a_failed_command_buffer_still_signals_and_calls_back)
{
    char log[4] = "";
    sprue_event *event = new_event();
    sprue_command_buffer *commands = new_commands(queue);
    sprue_command_buffer_signal_event(commands, event, 5);
    sprue_command_buffer_on_completed(commands, log_state, log, NULL);
    encoder_in(commands, SPRUE_ENCODER_COMPUTE);
    assert_int_equal(sprue_command_buffer_commit(commands, NULL), SPRUE_ERROR_VALIDATION);
    assert_finding(ENCODER_NOT_ENDED);
    assert_int_equal(sprue_command_buffer_wait(commands, NULL), SPRUE_ERROR_VALIDATION);
    assert_int_equal(sprue_event_value(event), 5);
    assert_string_equal(log, "5");
}

TEST(no_wait_lasts_for_ever)
{
    use_device(NULL, 0.02);
    queue = new_queue(2);
    sprue_command_buffer *first = new_commands(queue), *second = new_commands(queue), *third;
    sprue_command_buffer_enqueue(first);
    commit(second);
    assert_int_equal(sprue_command_buffer_wait(first, NULL), SPRUE_ERROR_VALIDATION);
    assert_finding(ENDLESS_WAIT);
    assert_int_equal(sprue_command_buffer_wait(second, NULL), SPRUE_ERROR_VALIDATION);
    assert_finding(ENDLESS_WAIT);
    assert_int_equal(sprue_command_buffer_create(queue, NULL, &third, NULL),
                     SPRUE_ERROR_VALIDATION);
    assert_finding(ENDLESS_WAIT);

    sprue_command_buffer_wait_for_event(first, new_event(), 1);
    commit(first);
    assert_int_equal(sprue_command_buffer_wait(first, NULL), SPRUE_ERROR_TIMEOUT);
    assert_finding(TIMEOUT);
    assert_ok(sprue_command_buffer_wait(second, NULL));
}

TEST(events_order_queues_against_their_commits)
{
    sprue_buffer *values = BUFFER(1);
    sprue_event *event = new_event();
    sprue_command_buffer *outer = new_commands(queue), *inner = new_commands(new_queue(0));
    sprue_command_buffer_wait_for_event(inner, event, 1);
    encode_add(inner, values, 7);
    sprue_command_buffer_signal_event(inner, event, 3);
    commit(inner);
    encode_each(outer, kernel("twice"), values);
    sprue_command_buffer_signal_event(outer, event, 1);
    sprue_command_buffer_wait_for_event(outer, event, 2);
    encode_each(outer, kernel("twice"), values);
    sprue_command_buffer_signal_event(outer, event, 2);
    commit_and_wait(outer);
    assert_ints(values, 18);
    assert_int_equal(sprue_event_value(event), 3);
    assert_true(sprue_event_wait(event, 3, 0));
    assert_false(sprue_event_wait(event, 4, 0));
}

static void add_value(void *sum, sprue_event *event, uint64_t value)
{
    (void)event;
    *(atomic_int *)sum += (int)value;
}

TEST(listeners_hear_once_or_are_released)
{
    atomic_int sum = 0, unheard = 0;
    sprue_event *event;
    assert_ok(sprue_event_create(device, NULL, &event, NULL));
    assert_ok(sprue_event_notify(event, 1000, add_value, &unheard, count_call, NULL));
    assert_ok(sprue_event_notify(event, 10, add_value, &sum, NULL, NULL));
    sprue_event_signal(event, 9);
    sprue_event_signal(event, 20);
    assert_true(reaches(&sum, 20));
    sprue_event_signal(event, 300);
    assert_ok(sprue_event_notify(event, 5, add_value, &sum, NULL, NULL));
    assert_true(reaches(&sum, 320));
    sprue_release(event);
    assert_true(reaches(&unheard, 1));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CASE(a_command_buffer_goes_through_every_state),
        CASE(work_runs_in_the_order_of_enqueueing),
        CASE(work_starts_with_nobody_waiting),
        CASE(a_command_buffer_holds_what_it_uses),
        CASE(a_full_queue_holds_up_creation),
        CASE(handlers_may_submit_and_wait),
        CASE(a_slow_handler_does_not_hold_up_later_work),
        CASE(nothing_changes_after_the_commit),
        CASE(encoders_are_open_one_at_a_time),
        CASE(a_failed_command_buffer_still_signals_and_calls_back),
        CASE(no_wait_lasts_for_ever),
        CASE(events_order_queues_against_their_commits),
        CASE(listeners_hear_once_or_are_released),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
