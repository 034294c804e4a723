/* Reflection as JSON, for the cache, compiled libraries and `sprue inspect --json`.
 *
 * A writer returns a new reference, or NULL if there is no memory. A reader puts its result in
 * `memory`, and returns NULL if there is none or the JSON is not what a writer makes. Readers
 * ignore keys that they do not know. */
#ifndef SPRUE_CORE_REFLECTION_JSON_H
#define SPRUE_CORE_REFLECTION_JSON_H

#include "core/arena.h"

#include <sprue/reflection.h>

#include <jansson.h>

#ifdef __cplusplus
extern "C" {
#endif

json_t *type_to_json(const sprue_type *type);
json_t *constant_info_to_json(const sprue_constant_info *constant);
json_t *function_info_to_json(const sprue_function_info *function);
json_t *kernel_info_to_json(const sprue_kernel_info *kernel);

const sprue_constant_info *constant_info_from_json(arena *memory, json_t *json);
const sprue_constant_info **constant_infos_from_json(arena *memory, json_t *list, uint32_t *count);
const sprue_function_info *function_info_from_json(arena *memory, json_t *json);
const sprue_kernel_info *kernel_info_from_json(arena *memory, json_t *json);

/* Such as "kernel" and "buffer"; NULL for an unknown number. */
const char *stage_name(sprue_stage stage);
const char *argument_kind_name(sprue_argument_kind kind);

#ifdef __cplusplus
}
#endif
#endif
