/* The driver's side of the worker programs. */
#ifndef BENCH_PROCESS_H
#define BENCH_PROCESS_H

#include "support.h"
#include "workload.h"

#include <sys/types.h>

typedef struct peer {
    const char *name;
    const char *program;
    const char *threads_variable;
    const char *cache_variable;
    const char *variable, *value; /* one more setting, if any */
} peer;

/* sprue comes first, and the others are compared with it. Those from MAIN_PEERS on are timed on the
 * kernels only. */
enum { SPRUE, POCL, MAIN_PEERS, POCL_LOOPS = MAIN_PEERS, PEER_COUNT };
extern const peer peers[PEER_COUNT];

typedef struct worker {
    pid_t id;
    FILE *requests, *answers;
    greeting hello;
    double start_seconds; /* from before the process started to its greeting */
} worker;

/* Workers that start from now on find their caches on disk empty. */
void empty_caches(void);

/* `arguments` begins with the program's name, and ends with NULL. */
worker start_program(const peer *who, char *const *arguments, int threads);
worker start_worker(const peer *who, const workload *kernel, uint32_t size, int threads);

static inline bool can_run(const worker *asked)
{
    return asked->hello.seconds >= 0;
}

double time_dispatches(worker *asked, request_kind how, uint32_t count);

/* From malloc. */
void *fetch_output(worker *asked, size_t size);

/* Returns the most memory that it held, in bytes. */
double stop_worker(worker *done);

#endif
