/* The CPU as a device. */
#ifndef SPRUE_CPU_BACKEND_H
#define SPRUE_CPU_BACKEND_H

#include "core/backend.h"

extern const backend cpu_backend;

#endif
