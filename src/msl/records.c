/* A record is JSON text, a zero byte, and then any other bytes. */
#include "msl/records.h"

#include <stdlib.h>
#include <string.h>

static void add_text(cache_key *key, const char *text)
{
    cache_key_add(key, text, strlen(text));
}

static void add_list(cache_key *key, const char *const *texts, uint32_t count)
{
    cache_key_add(key, &count, sizeof count);
    for (uint32_t i = 0; i < count; i++)
        add_text(key, texts[i]);
}

static void add_file(cache_key *key, msl_file file)
{
    bool exists = file.text;
    add_text(key, file.path);
    cache_key_add(key, &exists, sizeof exists);
    cache_key_add(key, file.text, file.size);
}

cache_key record_key_of_request(const msl_request *request, msl_file main_file)
{
    cache_key key = {0};
    add_text(&key, "msl");
    add_file(&key, main_file);
    add_list(&key, request->macros, request->macro_count);
    add_list(&key, request->include_folders, request->include_folder_count);
    add_list(&key, &request->standard, request->standard ? 1 : 0);
    cache_key_add(&key, &request->no_fast_math, sizeof request->no_fast_math);
    return key;
}

cache_key record_key_of_sources(cache_key request_key, const sources *files)
{
    for (uint32_t i = 1; i < files->count; i++)
        add_file(&request_key, files->files[i]);
    return request_key;
}

static void save(cache *store, cache_key key, json_t *json, const void *tail, size_t tail_size)
{
    char *text = store ? json_dumps(json, JSON_COMPACT) : NULL;
    if (!text)
        return;
    size_t text_size = strlen(text) + 1;
    char *record = realloc(text, text_size + tail_size);
    if (record) {
        memcpy(record + text_size, tail, tail_size);
        cache_save(store, key, record, text_size + tail_size);
    }
    free(record ? record : text);
}

static json_t *load(cache *store, cache_key key, blob *tail)
{
    blob record;
    if (!cache_load(store, key, &record))
        return NULL;
    size_t length = strnlen(record.data, record.size);
    json_t *json = length < record.size ? json_loadb(record.data, length, 0, NULL) : NULL;
    if (!json) {
        free(record.data);
        return NULL;
    }
    *tail = (blob){record.data, record.size - length - 1};
    memmove(tail->data, (char *)record.data + length + 1, tail->size);
    return json;
}

json_t *record_load_description(cache *store, cache_key request_key, sources *files)
{
    blob expected;
    json_t *description = load(store, request_key, &expected);
    if (!description)
        return NULL;

    size_t i;
    json_t *path;
    json_array_foreach(json_object_get(description, "paths"), i, path) if (json_is_string(path))
        sources_find(files, json_string_value(path));
    cache_key found = record_key_of_sources(request_key, files);
    bool holds = expected.size == sizeof found && memcmp(expected.data, &found, sizeof found) == 0;
    free(expected.data);
    if (holds)
        return description;
    json_decref(description);
    sources_truncate(files, 1);
    return NULL;
}

void record_save_description(cache *store, cache_key request_key, const sources *files,
                             json_t *description)
{
    json_t *paths = json_array();
    for (uint32_t i = 1; i < files->count; i++)
        json_array_append_new(paths, json_string(files->files[i].path));
    cache_key expected = record_key_of_sources(request_key, files);
    if (json_object_set_new(description, "paths", paths) == 0)
        save(store, request_key, description, &expected, sizeof expected);
}

static cache_key key_of_kernel(cache_key sources_key, const char *name)
{
    add_text(&sources_key, name);
    return sources_key;
}

json_t *record_load_kernel(cache *store, cache_key sources_key, const char *name, blob *bitcode)
{
    return load(store, key_of_kernel(sources_key, name), bitcode);
}

void record_save_kernel(cache *store, cache_key sources_key, const char *name, json_t *kernel,
                        blob bitcode)
{
    save(store, key_of_kernel(sources_key, name), kernel, bitcode.data, bitcode.size);
}
