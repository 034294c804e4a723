/* Surviving a kernel's bad access. */
#ifndef SPRUE_CPU_FAULT_H
#define SPRUE_CPU_FAULT_H

#include <stdbool.h>

typedef struct fault {
    int signal;
} fault;

/* Calls `work`, which must hold no lock and own nothing. If it faults, describes that and returns
 * false. The first call installs the process's handlers; signals from elsewhere go on to those that
 * were there before. */
bool fault_guard(void (*work)(void *), void *data, fault *caught);

#endif
