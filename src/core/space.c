#include "core/space.h"

#include "core/basics.h"

#include <string.h>

/* What is free before the taken stretch `index`, or after the last. */
static sprue_range gap_before(const space *whole, size_t index)
{
    const sprue_range *taken = whole->taken.items;
    uint64_t start = index ? taken[index - 1].start + taken[index - 1].count : 0;
    uint64_t end = index < whole->taken.count ? taken[index].start : whole->size;
    return (sprue_range){start, end - start};
}

bool space_take(space *whole, uint64_t size, uint64_t *start)
{
    size_t index = 0;
    while (index <= whole->taken.count && gap_before(whole, index).count < size)
        index++;
    if (index > whole->taken.count || !LIST_RESERVE(&whole->taken))
        return false;

    *start = gap_before(whole, index).start;
    sprue_range *place = whole->taken.items + index;
    memmove(place + 1, place, (whole->taken.count++ - index) * sizeof *place);
    *place = (sprue_range){*start, size};
    return true;
}

void space_give_back(space *whole, uint64_t start)
{
    size_t index = whole->taken.count - 1;
    while (whole->taken.items[index].start != start)
        index--;
    sprue_range *place = whole->taken.items + index;
    memmove(place, place + 1, (--whole->taken.count - index) * sizeof *place);
}

uint64_t space_largest_gap(const space *whole, uint64_t alignment)
{
    uint64_t largest = 0;
    for (size_t index = 0; index <= whole->taken.count; index++) {
        sprue_range gap = gap_before(whole, index);
        uint64_t padding = round_up(gap.start, alignment) - gap.start;
        if (gap.count > padding)
            largest = MAX(largest, gap.count - padding);
    }
    return largest;
}
