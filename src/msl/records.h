/* What a unit keeps in the cache: one record that describes it, and one for each kernel. */
#ifndef SPRUE_MSL_RECORDS_H
#define SPRUE_MSL_RECORDS_H

#include "msl/sources.h"

#include <jansson.h>

/* Stands for the options, the main file's path and its text. */
cache_key record_key_of_request(const msl_request *request, msl_file main_file);

/* Stands for those and for the outcome of every look-up of a file. */
cache_key record_key_of_sources(cache_key request_key, const sources *files);

/* A description holds only while every include finds the same text and every search fails in the
 * same places, so loading one repeats its look-ups in `files`. NULL on a miss. */
json_t *record_load_description(cache *store, cache_key request_key, sources *files);
void record_save_description(cache *store, cache_key request_key, const sources *files,
                             json_t *description);

/* NULL on a miss. */
json_t *record_load_kernel(cache *store, cache_key sources_key, const char *name, blob *bitcode);
void record_save_kernel(cache *store, cache_key sources_key, const char *name, json_t *kernel,
                        blob bitcode);

#endif
