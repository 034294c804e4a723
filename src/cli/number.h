/* One scalar, in memory and as text. */
#ifndef SPRUE_CLI_NUMBER_H
#define SPRUE_CLI_NUMBER_H

#include <sprue/reflection.h>

#include <stddef.h>

/* Holds every value of every scalar type exactly, 64-bit integers included. */
typedef long double number;

/* Metal has no double, but NumPy's reference results do. */
#define SCALAR_DOUBLE ((sprue_scalar)15)

/* How a scalar is stored. */
typedef struct encoding {
    sprue_scalar scalar;
    uint8_t bit_offset; /* as in sprue_member */
    uint8_t bit_count;
} encoding;

enum { NUMBER_TEXT_SIZE = 32 };

const char *scalar_name(sprue_scalar scalar);
uint32_t scalar_size(sprue_scalar scalar);
bool scalar_is_real(sprue_scalar scalar);

/* The significant bits of a real type; the width of any other. */
unsigned encoding_precision(encoding type);

number number_load(encoding type, const void *at);

/* Reals round to the nearest even; integers wrap. */
void number_store(encoding type, void *at, number value);

/* What storing and loading `value` would give. */
number number_round(sprue_scalar scalar, number value);

/* Reads a number at *text, with any spaces around it, and moves *text past them. Returns NULL, or
 * what is wrong, such as "is out of range". */
const char *number_parse(encoding type, const char **text, number *out);

/* A real gets the fewest digits that read back to the same float. Returns `text`. */
const char *number_format(sprue_scalar scalar, number value, char text[static NUMBER_TEXT_SIZE]);

/* Moves past `word` if *text starts with it. */
bool skip_word(const char **text, const char *word);

/* Reads decimal digits at *text and moves past them. False if there are none or too many. */
bool parse_count(const char **text, uint64_t *out);

/* Reads one to `most` counts with `separator` between them. Returns how many; 0 if malformed. */
size_t parse_counts(const char **text, char separator, uint64_t *out, size_t most);

#endif
