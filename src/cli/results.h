/* --print, --save and --expect. */
#ifndef SPRUE_CLI_RESULTS_H
#define SPRUE_CLI_RESULTS_H

#include "cli/bindings.h"

/* Finds, before anything runs, what would be wrong with those options. Stores the numbers of each
 * --expect in a new array. */
bool results_prepare(const options *given, const bindings *all, elements **expected);

/* Prints, saves and compares. Goes on after a failure. */
bool results_deliver(const options *given, const bindings *all, const elements *expected);

/* Says where `actual` first and worst differs from `expected`, which has as many scalars. */
bool compare(const char *name, const selection *actual, elements expected, tolerance allowed);

#endif
