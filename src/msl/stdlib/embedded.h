/* The standard library as it is built into libsprue. */
#ifndef SPRUE_MSL_STDLIB_EMBEDDED_H
#define SPRUE_MSL_STDLIB_EMBEDDED_H

#include "msl/msl.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Paths are relative to stdlib/, and a zero byte follows each text. The last entry has no path. */
extern const msl_file msl_stdlib_files[];

/* prelude.h, as a precompiled header. */
extern const char msl_precompiled_start[], msl_precompiled_end[];

#ifdef __cplusplus
}
#endif
#endif
