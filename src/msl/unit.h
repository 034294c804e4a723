/* The inside of a unit. */
#ifndef SPRUE_MSL_UNIT_H
#define SPRUE_MSL_UNIT_H

#include "core/arena.h"
#include "msl/compiler.h"

#include <pthread.h>

struct msl_unit {
    msl_summary summary;
    sources files;
    cache *cache;
    cache_key key;
    json_t *exports;
    msl_unit *next; /* in the ring of linked units */

    pthread_mutex_t lock; /* guards what follows */
    arena memory;
    msl_compiler *compiler;
    msl_kernel *kernels; /* one for each function; it has no info until it is compiled */
    uint32_t kernels_left;
};

/* A kernel or an exported symbol, as msl_compiler_compile() gives it. */
typedef struct piece {
    json_t *json;
    blob bitcode;
} piece;

/* From the cache if it can. Takes the unit's lock. */
sprue_status unit_make_piece(msl_unit *unit, const char *name, piece *out, sprue_error **error);
void piece_free(piece *code);

/* Adds to `kernel` what it imports from the units linked with `unit`, and their function constants.
 * What none of them defines stays a declaration. */
sprue_status link_imports(msl_unit *unit, piece *kernel, sprue_error **error);

#endif
