/* NumPy's .npy files, versions 1 to 3. */
#ifndef SPRUE_CLI_NPY_H
#define SPRUE_CLI_NPY_H

#include "cli/layout.h"

enum { MAX_DIMENSIONS = 64 };

typedef struct shape {
    size_t rank;
    uint64_t sizes[MAX_DIMENSIONS];
} shape;

typedef struct npy_array {
    const char *path;
    /* In C order and the host's byte order, whatever the file's were. An element is one scalar or
     * one record, and the layout's name is NumPy's, such as "float32". */
    elements items;
    shape shape;
    void *storage;
} npy_array;

/* Release `out` with npy_free(), even after a failure. */
bool npy_read(arena *memory, const char *path, npy_array *out);
void npy_free(npy_array *array);

/* How a .npy file's items become elements. */
typedef enum npy_fit {
    FIT_SCALARS, /* the same scalars in the same order */
    FIT_BYTES    /* the same bytes, padding and all */
} npy_fit;

/* Decides how `array` becomes elements, or says why it cannot. */
bool npy_choose_fit(const char *name, const npy_array *array, const layout *element, npy_fit *out);

/* Saves the scalars of `array` with no padding. A `type` makes them an array of records if it is or
 * holds structs, and its vectors, matrices and arrays add axes after those of `outer`. With no
 * `type`, the scalars are all alike and `outer` is the whole shape. */
bool npy_write(const char *path, elements array, const sprue_type *type, const shape *outer);

/* NumPy's name, such as "uint16". */
const char *npy_scalar_name(sprue_scalar scalar);

/* NumPy's code without a byte order, such as "u2", and the scalar that has such a code. */
const char *npy_scalar_code(sprue_scalar scalar);
sprue_scalar npy_scalar_of_code(const char *code);

#endif
