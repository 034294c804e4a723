/* The functions that generated code calls. */
#ifndef SPRUE_CPU_HELPERS_H
#define SPRUE_CPU_HELPERS_H

#include "cpu/call.h"
#include "cpu/target.h"

cpu_helpers cpu_helpers_for(vector_unit unit);

#endif
