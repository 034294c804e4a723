#include "core/reflection_json.h"

#include "core/basics.h"

#include <stdlib.h>
#include <string.h>

/* Names of an enum's values, by number. */
typedef struct names {
    const char *const *each;
    size_t count;
} names;

#define NAMES(...)                                                                                 \
    {(const char *const[]){__VA_ARGS__}, COUNT_OF(((const char *const[]){__VA_ARGS__}))}

static const names type_kinds =
    NAMES("opaque", "scalar", "vector", "matrix", "array", "struct", "pointer", "texture",
          "sampler", "command_buffer", "pipeline");
static const names texture_types =
    NAMES("1d", "1d_array", "2d", "2d_array", "2d_multisample", "cube", "cube_array", "3d",
          "2d_multisample_array", "buffer");
static const names accesses = NAMES("read", "read_write", "write", "sample");
static const names argument_kinds = NAMES("buffer", "threadgroup", "texture", "sampler");
static const names stages =
    NAMES(NULL, "vertex", "fragment", "kernel", NULL, "visible", "intersection", "mesh", "object");

static const char *name_in(const names *list, unsigned number)
{
    return number < list->count ? list->each[number] : NULL;
}

const char *stage_name(sprue_stage stage)
{
    return name_in(&stages, stage);
}

const char *argument_kind_name(sprue_argument_kind kind)
{
    return name_in(&argument_kinds, kind);
}

/* Writing. jansson's calls take over their arguments even when they fail, so NULL flows outwards.
 */

static json_t *with(json_t *object, const char *key, json_t *value)
{
    if (json_object_set_new(object, key, value) == 0)
        return object;
    json_decref(object);
    return NULL;
}

static json_t *appended(json_t *list, json_t *item)
{
    if (json_array_append_new(list, item) == 0)
        return list;
    json_decref(list);
    return NULL;
}

/* A path may be any bytes, but JSON must be UTF-8. */
static json_t *text_to_json(const char *text)
{
    json_t *json = json_string(text);
    char *ascii = json ? NULL : strdup(text);
    for (char *c = ascii; c && *c; c++)
        if (*c & 0x80)
            *c = '?';
    if (ascii)
        json = json_string(ascii);
    free(ascii);
    return json;
}

static json_t *location_to_json(sprue_location at)
{
    if (!at.file)
        return json_null();
    return json_pack("{s:o, s:I, s:I}", "file", text_to_json(at.file), "line", (json_int_t)at.line,
                     "column", (json_int_t)at.column);
}

static json_t *member_to_json(const sprue_member *member)
{
    json_t *json = json_pack("{s:s, s:I, s:I}", "name", member->name, "offset",
                             (json_int_t)member->offset, "id", (json_int_t)member->id);
    if (member->bit_count) {
        json = with(json, "bit_offset", json_integer(member->bit_offset));
        json = with(json, "bit_count", json_integer(member->bit_count));
    }
    return with(json, "type", type_to_json(member->type));
}

json_t *type_to_json(const sprue_type *type)
{
    json_t *json =
        json_pack("{s:s, s:s, s:I, s:I, s:s*}", "kind", name_in(&type_kinds, type->kind), "name",
                  type->name, "size", (json_int_t)type->size, "alignment",
                  (json_int_t)type->alignment, "scalar", sprue_scalar_name(type->scalar));
    if (type->count)
        json = with(json, "count", json_integer((json_int_t)type->count));
    if (type->element)
        json = with(json, "element", type_to_json(type->element));
    if (type->kind == SPRUE_TYPE_TEXTURE || type->kind == SPRUE_TYPE_POINTER)
        json = with(json, "access", json_string(name_in(&accesses, type->access)));
    if (type->kind == SPRUE_TYPE_TEXTURE) {
        json = with(json, "texture_type", json_string(name_in(&texture_types, type->texture_type)));
        json = with(json, "is_depth", json_boolean(type->is_depth));
    }
    if (type->kind == SPRUE_TYPE_STRUCT) {
        json_t *members = json_array();
        for (uint32_t i = 0; i < type->member_count; i++)
            members = appended(members, member_to_json(type->members[i]));
        json = with(json, "members", members);
    }
    return json;
}

static json_t *argument_to_json(const sprue_argument *argument)
{
    json_t *slot = argument->slot == UINT32_MAX ? json_null() : json_integer(argument->slot);
    json_t *json = json_pack("{s:s, s:s, s:o, s:I}", "name", argument->name, "kind",
                             argument_kind_name(argument->kind), "slot", slot, "slot_count",
                             (json_int_t)argument->slot_count);
    json = with(json, "type", type_to_json(argument->type));
    json = with(json, "access", json_string(name_in(&accesses, argument->access)));
    json = with(json, "is_constant", json_boolean(argument->is_constant));
    json = with(json, "is_reference", json_boolean(argument->is_reference));
    json = with(json, "is_used", json_boolean(argument->is_used));
    return with(json, "location", location_to_json(argument->location));
}

json_t *constant_info_to_json(const sprue_constant_info *constant)
{
    return json_pack("{s:s, s:I, s:o, s:o}", "name", constant->name, "index",
                     (json_int_t)constant->index, "type", type_to_json(constant->type), "location",
                     location_to_json(constant->location));
}

json_t *function_info_to_json(const sprue_function_info *function)
{
    return json_pack("{s:o, s:s, s:o}", "name", text_to_json(function->name), "stage",
                     stage_name(function->stage), "location", location_to_json(function->location));
}

json_t *kernel_info_to_json(const sprue_kernel_info *kernel)
{
    json_t *arguments = json_array(), *constants = json_array();
    for (uint32_t i = 0; i < kernel->argument_count; i++)
        arguments = appended(arguments, argument_to_json(kernel->arguments[i]));
    for (uint32_t i = 0; i < kernel->constant_count; i++)
        constants = appended(constants, constant_info_to_json(kernel->constants[i]));
    return json_pack("{s:o, s:o, s:o, s:o, s:I}", "name", text_to_json(kernel->name), "location",
                     location_to_json(kernel->location), "arguments", arguments, "constants",
                     constants, "max_threads", (json_int_t)kernel->max_threads);
}

/* Reading. A fault is noted and reading goes on, so that only the end need look. A number or a name
 * of an enum that is absent reads as zero. */

typedef struct reader {
    arena *memory;
    bool has_failed;
} reader;

typedef const void *item_reader(reader *in, json_t *json);

static void *checked(reader *in, void *pointer)
{
    in->has_failed |= !pointer;
    return pointer;
}

static const void *keep(reader *in, const void *value, size_t size)
{
    void *kept = checked(in, arena_allocate(in->memory, 1, size));
    return kept ? memcpy(kept, value, size) : NULL;
}

static const char *read_text(reader *in, json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return checked(in, text ? arena_copy_string(in->memory, text) : NULL);
}

static uint64_t read_number(json_t *object, const char *key)
{
    return (uint64_t)json_integer_value(json_object_get(object, key));
}

static bool read_flag(json_t *object, const char *key)
{
    return json_is_true(json_object_get(object, key));
}

static unsigned read_name(reader *in, json_t *object, const char *key, const names *list)
{
    const char *name = json_string_value(json_object_get(object, key));
    for (unsigned i = 0; name && i < list->count; i++)
        if (list->each[i] && strcmp(list->each[i], name) == 0)
            return i;
    in->has_failed |= name != NULL;
    return 0;
}

static sprue_scalar read_scalar(reader *in, json_t *object)
{
    const char *each[SPRUE_SCALAR_FLOAT + 1];
    for (size_t i = 0; i < COUNT_OF(each); i++)
        each[i] = sprue_scalar_name((sprue_scalar)i);
    return read_name(in, object, "scalar", &(names){each, COUNT_OF(each)});
}

static sprue_location read_location(reader *in, json_t *object)
{
    json_t *json = json_object_get(object, "location");
    if (!json_is_object(json))
        return (sprue_location){0};
    return (sprue_location){read_text(in, json, "file"), read_number(json, "line"),
                            read_number(json, "column")};
}

static void *read_list(reader *in, json_t *list, item_reader *read_item, uint32_t *count)
{
    *count = (uint32_t)json_array_size(list);
    const void **items = checked(in, arena_allocate(in->memory, *count, sizeof *items));
    for (uint32_t i = 0; items && i < *count; i++)
        items[i] = read_item(in, json_array_get(list, i));
    return items;
}

static item_reader read_type;

static const void *read_member(reader *in, json_t *json)
{
    sprue_member member = {
        .name = read_text(in, json, "name"),
        .offset = read_number(json, "offset"),
        .type = read_type(in, json_object_get(json, "type")),
        .id = read_number(json, "id"),
        .bit_offset = read_number(json, "bit_offset"),
        .bit_count = read_number(json, "bit_count"),
    };
    return keep(in, &member, sizeof member);
}

static const void *read_type(reader *in, json_t *json)
{
    json_t *element = json_object_get(json, "element");
    sprue_type type = {
        .kind = read_name(in, json, "kind", &type_kinds),
        .name = read_text(in, json, "name"),
        .size = read_number(json, "size"),
        .alignment = read_number(json, "alignment"),
        .scalar = read_scalar(in, json),
        .count = read_number(json, "count"),
        .element = element ? read_type(in, element) : NULL,
        .texture_type = read_name(in, json, "texture_type", &texture_types),
        .access = read_name(in, json, "access", &accesses),
        .is_depth = read_flag(json, "is_depth"),
    };
    type.members = read_list(in, json_object_get(json, "members"), read_member, &type.member_count);
    return keep(in, &type, sizeof type);
}

static const void *read_argument(reader *in, json_t *json)
{
    sprue_argument argument = {
        .name = read_text(in, json, "name"),
        .kind = read_name(in, json, "kind", &argument_kinds),
        .slot =
            json_is_null(json_object_get(json, "slot")) ? UINT32_MAX : read_number(json, "slot"),
        .slot_count = read_number(json, "slot_count"),
        .type = read_type(in, json_object_get(json, "type")),
        .access = read_name(in, json, "access", &accesses),
        .is_constant = read_flag(json, "is_constant"),
        .is_reference = read_flag(json, "is_reference"),
        .is_used = read_flag(json, "is_used"),
        .location = read_location(in, json),
    };
    return keep(in, &argument, sizeof argument);
}

static const void *read_constant(reader *in, json_t *json)
{
    sprue_constant_info constant = {
        .name = read_text(in, json, "name"),
        .index = read_number(json, "index"),
        .type = read_type(in, json_object_get(json, "type")),
        .location = read_location(in, json),
    };
    return keep(in, &constant, sizeof constant);
}

static const void *read_function(reader *in, json_t *json)
{
    sprue_function_info function = {
        .name = read_text(in, json, "name"),
        .stage = read_name(in, json, "stage", &stages),
        .location = read_location(in, json),
    };
    in->has_failed |= !stage_name(function.stage);
    return keep(in, &function, sizeof function);
}

static const void *read_kernel(reader *in, json_t *json)
{
    sprue_kernel_info kernel = {
        .name = read_text(in, json, "name"),
        .location = read_location(in, json),
        .max_threads = read_number(json, "max_threads"),
    };
    kernel.arguments =
        read_list(in, json_object_get(json, "arguments"), read_argument, &kernel.argument_count);
    kernel.constants =
        read_list(in, json_object_get(json, "constants"), read_constant, &kernel.constant_count);
    return keep(in, &kernel, sizeof kernel);
}

static const void *read_whole(arena *memory, json_t *json, item_reader *read_item)
{
    reader in = {memory};
    const void *result = read_item(&in, json);
    return in.has_failed ? NULL : result;
}

const sprue_constant_info *constant_info_from_json(arena *memory, json_t *json)
{
    return read_whole(memory, json, read_constant);
}

const sprue_constant_info **constant_infos_from_json(arena *memory, json_t *list, uint32_t *count)
{
    reader in = {memory};
    const sprue_constant_info **constants = read_list(&in, list, read_constant, count);
    return in.has_failed ? NULL : constants;
}

const sprue_function_info *function_info_from_json(arena *memory, json_t *json)
{
    return read_whole(memory, json, read_function);
}

const sprue_kernel_info *kernel_info_from_json(arena *memory, json_t *json)
{
    return read_whole(memory, json, read_kernel);
}
