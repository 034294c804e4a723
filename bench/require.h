#ifndef BENCH_REQUIRE_H
#define BENCH_REQUIRE_H

#include <err.h>
#include <sprue/sprue.h>

/* Makes a call of sprue's, adding its last argument, and ends the program if it fails. */
#define REQUIRE(function, ...)                                                                     \
    do {                                                                                           \
        sprue_error *error = NULL;                                                                 \
        if (function(__VA_ARGS__, &error) != SPRUE_OK)                                             \
            errx(1, "%s", sprue_error_message(error));                                             \
    } while (0)

#endif
