#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#include "core/basics.h"
#include "core/kernel_log.h"

#define ONE_AND_A_HALF 0x3fc00000
#define MINUS_TWO 0xc0000000

static char *formatted(const char *format, const uint64_t *values, uint32_t count)
{
    char *text = NULL;
    size_t length = 0;
    FILE *out = open_memstream(&text, &length);
    assert_non_null(out);
    kernel_log_format(out, format, values, count);
    assert_int_equal(fclose(out), 0);
    return text;
}

static void conversions_follow_printf(void **state)
{
    (void)state;
    static const struct {
        const char *format, *expected;
        uint32_t count;
        uint64_t values[4];
    } cases[] = {
        {"100%% naïve", "100% naïve", 0, {0}},
        {"%d %u %x", "-1 4294967295 ffffffff", 3, {UINT64_MAX, UINT64_MAX, UINT64_MAX}},
        {"%hhd %hu %ld", "-128 1 4294967296", 3, {128, 65537, 1ull << 32}},
        {"[%-4d|%+04d|%#o|%c]", "[7   |+007|07|A]", 4, {7, 7, 7, 'A'}},
        {"%f %.1e %g", "1.500000 -2.0e+00 -2", 3, {ONE_AND_A_HALF, MINUS_TWO, MINUS_TWO}},
        {"%*.*f", "  1.50", 3, {6, 2, ONE_AND_A_HALF}},
        {"(%.1v2hlf) %v2hhu", "(1.5,-2.0) 1,255", 4, {ONE_AND_A_HALF, MINUS_TWO, 1, 255}},
        {"%p", "0x10", 1, {16}},
        /* What Metal lacks, and what has no value, stays as written. */
        {"%s %n %d", "%s %n 3", 3, {1, 2, 3}},
        {"%d %v4hld %", "1 %v4hld %", 3, {1, 2, 3}},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char *text = formatted(cases[i].format, cases[i].values, cases[i].count);
        assert_string_equal(text, cases[i].expected);
        free(text);
    }
}

static void widths_are_capped(void **state)
{
    (void)state;
    char *text = formatted("%99999999999d%*d", (uint64_t[]){1, INT32_MAX, 2}, 3);
    assert_int_equal(strlen(text), 2048);
    free(text);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(conversions_follow_printf),
        cmocka_unit_test(widths_are_capped),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
