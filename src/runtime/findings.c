/* Where broken rules and failed command buffers are reported. */
#include "runtime/device.h"

#include <stdio.h>
#include <string.h>

enum { REMEMBERED_FINDINGS = 256 };

/* A mistake in a loop would otherwise fill the terminal, which the whole process shares. */
static bool was_printed_lately(const char *message)
{
    static _Atomic uint64_t printed[REMEMBERED_FINDINGS];
    cache_key key = {0};
    cache_key_add(&key, message, strlen(message));
    return atomic_exchange(&printed[key.high % REMEMBERED_FINDINGS], key.low) == key.low;
}

static void print_finding(const sprue_error *finding)
{
    const char *message = sprue_error_message(finding);
    if (sprue_error_status(finding) == SPRUE_ERROR_VALIDATION && was_printed_lately(message))
        return;
    const char *advice = sprue_rule_advice(sprue_error_rule(finding));
    if (advice)
        fprintf(stderr, "%s\nnote: %s\n", message, advice);
    else
        fprintf(stderr, "%s\n", message);
}

sprue_status report_finding(const void *self, sprue_error *failure, sprue_error **error)
{
    if (!failure)
        return SPRUE_OK;
    const sprue_device *device = self ? sprue_device_of(self) : NULL;
    if (device && device->finding_handler)
        device->finding_handler(device->finding_context.data, failure);
    else
        print_finding(failure);

    sprue_status status = sprue_error_status(failure);
    if (error)
        *error = failure;
    else
        sprue_error_release(failure);
    return status;
}
