#include "cli/results.h"

#include "cli/message.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

/* For reals, those of numpy.allclose(). Integers must be equal unless a tolerance is given. */
static const tolerance default_for_reals = {1e-5, 1e-8};

typedef struct mismatch {
    cursor at;
    number actual, expected;
    number excess; /* how far past the tolerance; infinite if only one side is finite */
} mismatch;

static number allowance(tolerance allowed, sprue_scalar scalar, number expected)
{
    tolerance fallback = scalar_is_real(scalar) ? default_for_reals : (tolerance){0};
    return (allowed.absolute < 0 ? fallback.absolute : allowed.absolute) +
           (allowed.relative < 0 ? fallback.relative : allowed.relative) * fabsl(expected);
}

static mismatch measure(const cursor *at, const cursor *reference, tolerance allowed)
{
    sprue_scalar scalar = at->run->type.scalar;
    mismatch found = {*at, cursor_load(at), cursor_load(reference)};
    /* No result can be nearer to a wider reference than that reference rounded. */
    if (scalar_is_real(scalar) && scalar != reference->run->type.scalar)
        found.expected = number_round(scalar, found.expected);

    if (isfinite(found.actual) && isfinite(found.expected))
        found.excess =
            fabsl(found.actual - found.expected) - allowance(allowed, scalar, found.expected);
    else if (found.actual != found.expected && !(isnan(found.actual) && isnan(found.expected)))
        found.excess = INFINITY;
    return found;
}

static void describe(const char *which, const char *name, const selection *actual,
                     const mismatch *found)
{
    const cursor *at = &found->at;
    uint64_t each = actual->part.layout->scalar_count;
    const char *last_range = strrchr(name, '[');
    bool ends_in_range =
        actual->is_list && last_range && strchr(last_range, ':') && !strchr(last_range, '.');
    int name_length = (int)(ends_in_range ? (size_t)(last_range - name) : strlen(name));

    fprintf(stderr, "note: the %s mismatch is at %.*s", which, name_length, name);
    if (actual->is_list)
        fprintf(stderr, "[%" PRIu64 "]", actual->first_index + at->element);
    if (each > 1)
        fprintf(stderr, ", scalar %" PRIu64, at->index % each);
    if (at->run->field)
        fprintf(stderr, " (%s)", at->run->field);
    char got[NUMBER_TEXT_SIZE], wanted[NUMBER_TEXT_SIZE];
    fprintf(stderr, ": got %s, expected %s\n",
            number_format(at->run->type.scalar, found->actual, got),
            number_format(at->run->type.scalar, found->expected, wanted));
}

bool compare(const char *name, const selection *actual, elements expected, tolerance allowed)
{
    mismatch first = {0}, worst = {0};
    uint64_t mismatch_count = 0;
    cursor reference = first_scalar(expected);
    for (cursor at = first_scalar(actual->part); at.run;
         next_scalar(&at), next_scalar(&reference)) {
        mismatch found = measure(&at, &reference, allowed);
        if (found.excess > 0 && mismatch_count++ == 0)
            first = found;
        if (found.excess > worst.excess)
            worst = found;
    }
    if (mismatch_count == 0)
        return true;

    complain("'%s' is not as expected in %" PRIu64 " of its %" PRIu64 " scalars", name,
             mismatch_count, reference.index);
    describe("first", name, actual, &first);
    describe("worst", name, actual, &worst);
    return false;
}
