#ifndef BENCH_OUTPUTS_H
#define BENCH_OUTPUTS_H

#include "process.h"

/* Starts a worker for each of the first `count` peers. Ends the program unless their first outputs
 * agree with sprue's. */
void start_and_compare(const workload *kernel, uint32_t size, int threads, worker *workers,
                       int count);

#endif
