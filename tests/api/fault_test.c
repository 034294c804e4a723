/* A program of one test, since cmocka replaces the handlers of signals around each. */
#include "fixture.h"

static sprue_encoder *poke(sprue_buffer *values, int64_t index)
{
    sprue_encoder *encoder = begin_with(kernel("poke"), values);
    sprue_encoder_set_bytes(encoder, 1, &index, sizeof index);
    sprue_encoder_dispatch_groups(encoder, line(1), line(1));
    return encoder;
}

TEST(a_small_overrun_is_forgiven_and_a_far_one_faults)
{
    sprue_buffer *before = BUFFER(1), *values = BUFFER(2), *after = BUFFER(3);
    for (int64_t index = -3000; index <= 3000; index += 400)
        assert_ok(finish(poke(values, index)));
    assert_ints(before, 1);
    assert_ints(after, 3);

    assert_refused(poke(values, INT32_MIN), KERNEL_FAULT);
    assert_refused(poke(values, UINT32_MAX), KERNEL_FAULT);
    assert_refused(poke(values, INT64_C(1) << 45), KERNEL_FAULT);
    assert_ok(finish(poke(values, 0)));
    assert_ints(values, 9);
}

int main(void)
{
    const struct CMUnitTest tests[] = {CASE(a_small_overrun_is_forgiven_and_a_far_one_faults)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
