#pragma once

#include <stdio.h>
#include <string.h>

static int failed_checks;

#define EXPECT(...)                                                                                \
    ((__VA_ARGS__) ? 0                                                                             \
                   : (failed_checks++, fprintf(stderr, "line %d: %s\n", __LINE__, #__VA_ARGS__)))

/* That memory starts with the given values. */
#define EXPECT_VALUES(type, memory, ...)                                                           \
    do {                                                                                           \
        const type expected[] = {__VA_ARGS__};                                                     \
        EXPECT(memcmp(memory, expected, sizeof expected) == 0);                                    \
    } while (0)

static inline int report_checks(void)
{
    fprintf(stderr, "%d checks failed\n", failed_checks);
    return failed_checks != 0;
}
