/* Each entry is one file in a flat folder: the bytes, then a checksum of them and of the key.
 *
 * Processes need no lock, since an entry appears whole or not at all. A file's modification time is
 * its last use, and saves now and then drop the files that have gone unused for longest. */
#include "ir/cache.h"

#include "core/basics.h"
#include "core/file.h"

#include <dirent.h>
#include <fcntl.h>
#include <inttypes.h>
#include <link.h>
#include <llvm-c/Core.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

#define ENTRY_SUFFIX ".sprue-cache"

enum {
    DEFAULT_LIMIT_MEGABYTES = 2048,
    TRIMS_PER_LIMIT = 16, /* how often, on average, while the limit's worth of bytes is saved */
};

struct cache {
    char *folder;
    cache_key build; /* this build of sprue and of LLVM */
    uint64_t limit;  /* bytes */
};

void cache_key_add(cache_key *key, const void *bytes, size_t size)
{
    XXH128_hash_t part = XXH3_128bits(bytes, size);
    const uint64_t chain[] = {key->low, key->high, part.low64, part.high64};
    XXH128_hash_t whole = XXH3_128bits(chain, sizeof chain);
    *key = (cache_key){whole.low64, whole.high64};
}

typedef struct build_search {
    uintptr_t code;
    cache_key *key;
} build_search;

static bool holds_address(const struct dl_phdr_info *object, uintptr_t address)
{
    for (size_t i = 0; i < object->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &object->dlpi_phdr[i];
        if (segment->p_type == PT_LOAD &&
            address - object->dlpi_addr - segment->p_vaddr < segment->p_memsz)
            return true;
    }
    return false;
}

static int add_notes_if_found(struct dl_phdr_info *object, size_t size, void *context)
{
    (void)size;
    const build_search *search = context;
    if (!holds_address(object, search->code))
        return 0;
    for (size_t i = 0; i < object->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &object->dlpi_phdr[i];
        if (segment->p_type == PT_NOTE)
            cache_key_add(search->key, (const void *)(object->dlpi_addr + segment->p_vaddr),
                          segment->p_memsz);
    }
    return 1;
}

/* The ELF notes of the object that holds `code` include its build id. */
static void add_build_id(cache_key *key, uintptr_t code)
{
    dl_iterate_phdr(add_notes_if_found, &(build_search){code, key});
}

static cache_key identify_build(void)
{
    cache_key key = {0};
    unsigned version[3];
    LLVMGetVersion(&version[0], &version[1], &version[2]);
    cache_key_add(&key, version, sizeof version);
    add_build_id(&key, (uintptr_t)LLVMGetVersion);
    add_build_id(&key, (uintptr_t)identify_build);
    return key;
}

static const char *setting(const char *name)
{
    const char *value = secure_getenv(name);
    return value && *value ? value : NULL;
}

static char *choose_folder(void)
{
    const char *chosen = setting("SPRUE_CACHE");
    if (chosen)
        return strcmp(chosen, "off") == 0 ? NULL : strdup(chosen);
    const char *caches = setting("XDG_CACHE_HOME");
    const char *home = setting("HOME");
    char *folder;
    if (caches)
        return asprintf(&folder, "%s/sprue", caches) < 0 ? NULL : folder;
    return !home || asprintf(&folder, "%s/.cache/sprue", home) < 0 ? NULL : folder;
}

/* Returns the absolute path, which outlasts a change of working directory. Entries hold machine
 * code that will be run, so new folders are private to the user. */
static char *make_folder(char *path)
{
    for (char *slash = path; (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        mkdir(path, S_IRWXU);
        *slash = '/';
    }
    mkdir(path, S_IRWXU);
    return realpath(path, NULL);
}

static uint64_t choose_limit(void)
{
    const char *text = setting("SPRUE_CACHE_MB");
    uint64_t megabytes = text ? strtoull(text, NULL, 10) : 0;
    return (megabytes ? MIN(megabytes, UINT32_MAX) : DEFAULT_LIMIT_MEGABYTES) << 20;
}

cache *cache_open(void)
{
    char *chosen = choose_folder();
    char *folder = chosen ? make_folder(chosen) : NULL;
    free(chosen);
    cache *store = folder ? malloc(sizeof *store) : NULL;
    if (store)
        *store = (cache){folder, identify_build(), choose_limit()};
    else
        free(folder);
    return store;
}

void cache_close(cache *store)
{
    if (store)
        free(store->folder);
    free(store);
}

/* Ties `key` to this build, and names its file. */
static bool locate(const cache *store, cache_key *key, char path[static PATH_MAX])
{
    if (!store)
        return false;
    cache_key_add(key, &store->build, sizeof store->build);
    return snprintf(path, PATH_MAX, "%s/%016" PRIx64 "%016" PRIx64 ENTRY_SUFFIX, store->folder,
                    key->high, key->low) < PATH_MAX;
}

static cache_key checksum(cache_key key, const void *bytes, size_t size)
{
    cache_key_add(&key, bytes, size);
    return key;
}

bool cache_load(cache *store, cache_key key, blob *out)
{
    char path[PATH_MAX];
    blob entry;
    if (!locate(store, &key, path) || !file_read(path, &entry))
        return false;
    if (entry.size >= sizeof(cache_key)) {
        entry.size -= sizeof(cache_key);
        char *end = (char *)entry.data + entry.size;
        cache_key expected = checksum(key, entry.data, entry.size);
        if (memcmp(end, &expected, sizeof expected) == 0) {
            utimensat(AT_FDCWD, path, NULL, 0);
            *end = '\0';
            *out = entry;
            return true;
        }
    }
    free(entry.data);
    return false;
}

typedef struct entry_use {
    const char *name;
    int64_t last_used_ns;
    uint64_t bytes_on_disk;
} entry_use;

/* The folder may hold the user's own files. A killed writer's temporary file counts as ours. */
static int is_ours(const struct dirent *file)
{
    return strstr(file->d_name, ENTRY_SUFFIX) != NULL;
}

static int newest_first(const void *left, const void *right)
{
    int64_t a = ((const entry_use *)left)->last_used_ns;
    int64_t b = ((const entry_use *)right)->last_used_ns;
    return (a < b) - (a > b);
}

static void keep_newest(int folder, struct dirent **files, size_t count, uint64_t limit)
{
    entry_use *uses = calloc(count, sizeof *uses);
    if (!uses)
        return;
    for (size_t i = 0; i < count; i++) {
        struct stat status = {0};
        fstatat(folder, files[i]->d_name, &status, 0);
        uses[i] = (entry_use){files[i]->d_name,
                              status.st_mtim.tv_sec * 1000000000 + status.st_mtim.tv_nsec,
                              round_up((uint64_t)status.st_size, 4096)};
    }
    qsort(uses, count, sizeof *uses, newest_first);
    uint64_t total = 0;
    for (size_t i = 0; i < count; i++) {
        total += uses[i].bytes_on_disk;
        if (total > limit)
            unlinkat(folder, uses[i].name, 0);
    }
    free(uses);
}

static void trim(const cache *store)
{
    int folder = open(store->folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder < 0)
        return;
    struct dirent **files = NULL;
    int count = scandir(store->folder, &files, is_ours, NULL);
    if (count > 0)
        keep_newest(folder, files, (size_t)count, store->limit);
    for (int i = 0; i < count; i++)
        free(files[i]);
    free(files);
    close(folder);
}

void cache_save(cache *store, cache_key key, const void *bytes, size_t size)
{
    char path[PATH_MAX];
    if (!locate(store, &key, path) || size > store->limit)
        return;
    cache_key sum = checksum(key, bytes, size);
    const struct iovec parts[] = {{(void *)bytes, size}, {&sum, sizeof sum}};
    bool saved = file_write_parts(path, parts, COUNT_OF(parts));

    /* Listing the folder is too slow for every save, and a running total would need a lock. The key
     * serves as a random number, so that a save trims with a chance in proportion to its size. */
    if (saved && key.low % (store->limit / TRIMS_PER_LIMIT) < round_up(size, 4096))
        trim(store);
}

bool cache_load_with_facts(cache *store, cache_key key, blob *out, void *facts, size_t size)
{
    if (!cache_load(store, key, out))
        return false;
    out->size -= size;
    memcpy(facts, (char *)out->data + out->size, size);
    return true;
}

void cache_save_with_facts(cache *store, cache_key key, blob output, const void *facts, size_t size)
{
    char *entry = store ? malloc(output.size + size) : NULL;
    if (!entry)
        return;
    memcpy(mempcpy(entry, output.data, output.size), facts, size);
    cache_save(store, key, entry, output.size + size);
    free(entry);
}
