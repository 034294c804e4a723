/* Formats the messages that kernels print with os_log. */
#ifndef SPRUE_CORE_KERNEL_LOG_H
#define SPRUE_CORE_KERNEL_LOG_H

#include <stdint.h>
#include <stdio.h>

/* Writes the message as one whole line of standard error. Callable from any thread.
 *
 * `values` has an entry for each scalar and each element of a vector: an integer extended to 64
 * bits, or the 32 bits of a float. A conversion that Metal lacks, or that has no value left, is
 * printed as it stands. */
void kernel_log_print(const char *format, const uint64_t *values, uint32_t count);

/* Writes the same text to `out`, piece by piece and without ending the line. */
void kernel_log_format(FILE *out, const char *format, const uint64_t *values, uint32_t count);

#endif
