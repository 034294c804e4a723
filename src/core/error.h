/* Making errors. Each function stores one in *error unless `error` is NULL, and returns its status,
 * so that a failure reads `return fail_with(error, ...)`. */
#ifndef SPRUE_CORE_ERROR_H
#define SPRUE_CORE_ERROR_H

#include <sprue/error.h>

#include <stdarg.h>

#ifdef __cplusplus
extern "C" {
#endif

#define PRINTF_LIKE(format_position)                                                               \
    __attribute__((format(printf, format_position, (format_position) + 1)))

/* "error: what" */
sprue_status fail_with(sprue_error **error, sprue_status status, const char *format, ...)
    PRINTF_LIKE(3);

/* "file:line:column: error: what [rule]". `at` may be all zero and `rule` SPRUE_RULE_NONE. */
sprue_status fail_at(sprue_error **error, sprue_status status, sprue_rule rule, sprue_location at,
                     const char *format, ...) PRINTF_LIKE(5);
sprue_status vfail_at(sprue_error **error, sprue_status status, sprue_rule rule, sprue_location at,
                      const char *format, va_list arguments);

/* `text` is the whole message, such as a compiler's output. */
sprue_status fail_verbatim(sprue_error **error, sprue_status status, sprue_location at,
                           const char *text);

/* Replaces *error with one that has a further line, "note: what", if memory allows. */
void error_add_note(sprue_error **error, const char *format, ...) PRINTF_LIKE(2);

/* Allocates nothing. */
sprue_status fail_out_of_memory(sprue_error **error);

#ifdef __cplusplus
}
#endif
#endif
