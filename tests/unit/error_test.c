#include "core/error.h"

#include <setjmp.h>
#include <stddef.h>

#include <cmocka.h>

static void names_the_place_and_the_rule(void **state)
{
    (void)state;
    char file[] = "blur.metal";
    sprue_error *error = NULL;
    sprue_status status = fail_at(&error, SPRUE_ERROR_TIMEOUT, SPRUE_RULE_TIMEOUT,
                                  (sprue_location){file, 14, 5}, "ran for %d s", 3);
    file[0] = 'x';

    assert_int_equal(status, SPRUE_ERROR_TIMEOUT);
    assert_string_equal(sprue_error_message(error),
                        "blur.metal:14:5: error: ran for 3 s [timeout]");
    assert_string_equal(sprue_error_location(error).file, "blur.metal");
    assert_int_equal(sprue_error_rule(error), SPRUE_RULE_TIMEOUT);
    sprue_error_release(error);
}

static void may_be_left_uncollected(void **state)
{
    (void)state;
    assert_int_equal(fail_verbatim(NULL, SPRUE_ERROR_IO, (sprue_location){0}, "gone"),
                     SPRUE_ERROR_IO);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_the_place_and_the_rule),
        cmocka_unit_test(may_be_left_uncollected),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
