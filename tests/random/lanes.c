#include "lanes.h"

int64_t combine(operation how, int64_t a, int64_t b)
{
    switch (how) {
    case ADD: return (int64_t)((uint64_t)a + (uint64_t)b);
    case SUBTRACT: return (int64_t)((uint64_t)a - (uint64_t)b);
    case MULTIPLY: return (int64_t)((uint64_t)a * (uint64_t)b);
    case AND: return a & b;
    case OR: return a | b;
    case XOR: return a ^ b;
    case LEAST: return a < b ? a : b;
    case GREATEST: return a > b ? a : b;
    case REPLACE: break;
    }
    return b;
}

static uint32_t lanes_within(reach lanes, uint32_t active)
{
    uint32_t own = self->index % LANES;
    switch (lanes) {
    case OWN_QUAD: return active & 15u << (own & ~3u);
    case LANES_BELOW: return active & ((1u << own) - 1);
    case LANES_UP_TO_OWN: return active & ((2u << own) - 1);
    case FIRST_LANE: return active & -active;
    case ALL_LANES: break;
    }
    return active;
}

int64_t reduce(const place *at, operation how, reach lanes, int64_t value)
{
    static const int64_t identities[REPLACE + 1] = {
        [MULTIPLY] = 1, [AND] = -1, [LEAST] = INT64_MAX, [GREATEST] = INT64_MIN};
    const meeting *met = meet(at, value);
    uint32_t taken = lanes_within(lanes, met->active);
    int64_t result = identities[how];
    for (int lane = 0; lane < LANES; lane++)
        if (taken >> lane & 1)
            result = combine(how, result, met->values[lane]);
    return result;
}

uint32_t ballot(const place *at, bool vote)
{
    return (uint32_t)reduce(at, OR, ALL_LANES, (int64_t)vote << self->index % LANES);
}

int64_t shuffle(const place *at, int64_t value, int source)
{
    const meeting *met = meet(at, value);
    return source >= 0 && source < LANES ? met->values[source] : value;
}
