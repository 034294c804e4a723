#include "shared.h"

#ifndef FACTOR
#define FACTOR 1
#endif

kernel void first(device int *values, uint i [[thread_position_in_grid]])
{
    values[i] = FACTOR * values[i] + OFFSET;
}
