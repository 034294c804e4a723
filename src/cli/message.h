/* What the command says on standard error. A function of src/cli that returns false or NULL has
 * already said why, so a failure reads `return complain(...)`. */
#ifndef SPRUE_CLI_MESSAGE_H
#define SPRUE_CLI_MESSAGE_H

#include <sprue/error.h>

#include <stdbool.h>
#include <stddef.h>

/* "error: what". Returns false. */
bool complain(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* "file:line:column: error: what", or the same without the place if that is unknown. */
bool complain_at(sprue_location at, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Prints and releases an error from the library. Returns false. */
bool report(sprue_error *error);

/* Follows a complaint about a mistyped name with the real ones, such as "kernels: add, scale".
 * A long list is cut down to the names that are most like `typed`. Returns false. */
bool list_names(const char *plural, const char *const *names, size_t count, const char *typed);

/* Passes on the result of an allocation, or ends the command if it failed. */
void *checked(void *allocation) __attribute__((returns_nonnull));

#endif
