/* Values that are made up: zeros:N, iota:N, fill:N:V, random:N[:SEED] and uninit:N. For a texture N
 * is WxH or WxHxD, and :FORMAT may follow. */
#ifndef SPRUE_CLI_GENERATOR_H
#define SPRUE_CLI_GENERATOR_H

#include "cli/layout.h"
#include "cli/options.h"

typedef enum generator_kind {
    GENERATOR_NONE,
    GENERATOR_ZEROS,
    GENERATOR_IOTA,
    GENERATOR_FILL,
    GENERATOR_RANDOM,
    GENERATOR_UNINIT
} generator_kind;

typedef struct generator {
    const char *name; /* the argument's, for messages */
    generator_kind kind;
    size_t axis_count;
    uint64_t axes[3]; /* those not given are 1 */
    uint64_t count;   /* their product, at least 1 */
    const char *fill; /* one scalar, or the scalars of one element */
    uint64_t seed;
    const char *format; /* or NULL */
} generator;

/* GENERATOR_NONE for a literal or a file. */
generator_kind generator_kind_of(const char *text);

bool generator_parse(arena *memory, setting typed, generator *out);

/* `target` starts as zeros. */
bool generator_write(const generator *recipe, elements target);

/* How many scalars a list such as 1,2.5,-3 has. */
uint64_t literal_length(const char *text);

/* `target` has as many scalars as the list. */
bool literal_write(setting typed, elements target);

#endif
