#include "cpu/engine.h"

#include "core/error.h"
#include "cpu/helpers.h"

#include <sched.h>
#include <stdlib.h>

enum { MAX_THREADS = 1024 };

static sprue_status count_threads(uint32_t *count, sprue_error **error)
{
    const char *text = getenv("SPRUE_THREADS");
    if (!text || !*text) {
        cpu_set_t allowed;
        *count =
            sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? (uint32_t)CPU_COUNT(&allowed) : 1;
        return SPRUE_OK;
    }
    char *end;
    long asked = strtol(text, &end, 10);
    if (*end || asked < 1 || asked > MAX_THREADS)
        return fail_with(error, SPRUE_ERROR_INVALID_ARGUMENT,
                         "SPRUE_THREADS is '%s'; it must be a number from 1 to %d", text,
                         MAX_THREADS);
    *count = (uint32_t)asked;
    return SPRUE_OK;
}

sprue_status cpu_engine_create(cache *store, cpu_engine **out, sprue_error **error)
{
    *out = NULL;
    uint32_t thread_count;
    cpu_target target;
    sprue_status status = count_threads(&thread_count, error);
    if (status != SPRUE_OK || (status = cpu_target_detect(&target, error)) != SPRUE_OK)
        return status;

    cpu_engine *engine = calloc(1, sizeof *engine);
    if (!engine || !pool_init(&engine->workers, thread_count - 1)) {
        cpu_target_free(&target);
        free(engine);
        return fail_out_of_memory(error);
    }
    engine->store = store;
    engine->target = target;
    engine->helpers = cpu_helpers_for(target.unit);
    engine->thread_count = thread_count;
    watchdog_init(&engine->dog);
    scratch_store_init(&engine->scratches);
    *out = engine;
    return SPRUE_OK;
}

void cpu_engine_destroy(cpu_engine *engine)
{
    if (!engine)
        return;
    pool_destroy(&engine->workers);
    watchdog_destroy(&engine->dog);
    scratch_store_destroy(&engine->scratches);
    cpu_target_free(&engine->target);
    free(engine);
}

uint32_t cpu_engine_thread_count(const cpu_engine *engine)
{
    return engine->thread_count;
}

const char *cpu_engine_target_name(const cpu_engine *engine)
{
    return engine->target.name;
}
