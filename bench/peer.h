/* A runtime under test. Each is linked with worker.c into a program of its own, which holds one
 * kernel at a time, so that runtimes share no libraries, threads or caches in memory. */
#ifndef BENCH_PEER_H
#define BENCH_PEER_H

#include "support.h"
#include "workload.h"

/* Of this peer's files in bench/kernels. */
extern const char peer_extension[];

/* Opens the device. Returns whether it has SIMD-group functions. */
bool peer_open(char *description, size_t capacity);

void peer_compile(const char *source, const char *kernel_name);

/* `bytes` holds the first content of each argument. `work` stays alive. */
void peer_bind(const job *work, void *const *bytes);

/* Makes `count` dispatches, and returns when they have completed. Every peer has WAIT_FOR_EACH. */
void peer_dispatch(request_kind how, uint32_t count);

void peer_read_output(void *bytes, size_t size);

#endif
