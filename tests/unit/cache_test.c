#include "ir/cache.h"

#include "core/file.h"

#include <glob.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <cmocka.h>

typedef struct fixture {
    char folder[32];
    cache *store;
} fixture;

static int enter_empty_cache(void **state)
{
    fixture *test = calloc(1, sizeof *test);
    assert_non_null(test);
    assert_non_null(mkdtemp(strcpy(test->folder, "/tmp/sprue-cache-XXXXXX")));
    assert_int_equal(chdir(test->folder), 0);
    setenv("SPRUE_CACHE", ".", 1);
    setenv("SPRUE_CACHE_MB", "1", 1);
    test->store = cache_open();
    assert_non_null(test->store);
    *state = test;
    return 0;
}

static int remove_cache(void **state)
{
    fixture *test = *state;
    glob_t files;
    glob("*", 0, NULL, &files);
    for (size_t i = 0; i < files.gl_pathc; i++)
        unlink(files.gl_pathv[i]);
    globfree(&files);
    int result = rmdir(test->folder);
    cache_close(test->store);
    free(test);
    return result;
}

static cache_key key_of(int number)
{
    cache_key key = {0};
    cache_key_add(&key, &number, sizeof number);
    return key;
}

static bool holds(cache *store, int number)
{
    blob entry = {0};
    bool found = cache_load(store, key_of(number), &entry);
    free(entry.data);
    return found;
}

static void keys_depend_on_where_parts_end(void **state)
{
    (void)state;
    cache_key one = {0}, other = {0};
    cache_key_add(&one, "ab", 2);
    cache_key_add(&one, "c", 1);
    cache_key_add(&other, "a", 1);
    cache_key_add(&other, "bc", 2);
    assert_memory_not_equal(&one, &other, sizeof one);
}

static void gives_back_what_was_saved(void **state)
{
    fixture *test = *state;
    cache_save(test->store, key_of(1), "kernel", 6);

    cache *reopened = cache_open();
    blob entry;
    assert_true(cache_load(reopened, key_of(1), &entry));
    assert_int_equal(entry.size, 6);
    assert_string_equal(entry.data, "kernel");
    assert_false(holds(reopened, 2));
    free(entry.data);
    cache_close(reopened);
}

static void damage_is_a_miss(void **state)
{
    fixture *test = *state;
    cache_save(test->store, key_of(1), "kernel", 6);
    glob_t files;
    assert_int_equal(glob("*", 0, NULL, &files), 0);
    const char *path = files.gl_pathv[0];
    blob whole;
    assert_true(file_read(path, &whole));

    for (size_t i = 0; i < whole.size; i++) {
        assert_true(file_write(path, whole.data, i));
        assert_false(holds(test->store, 1));
        ((char *)whole.data)[i] ^= 1;
        assert_true(file_write(path, whole.data, whole.size));
        assert_false(holds(test->store, 1));
        ((char *)whole.data)[i] ^= 1;
    }
    cache_save(test->store, key_of(1), "kernel", 6);
    assert_true(holds(test->store, 1));
    free(whole.data);
    globfree(&files);
}

static void stays_within_its_limit(void **state)
{
    fixture *test = *state;
    assert_true(file_write("notes.txt", "mine", 4));
    static const char entry[100 << 10];
    int kept = 0;
    for (int i = 0; i < 40; i++)
        cache_save(test->store, key_of(i), entry, sizeof entry);
    for (int i = 0; i < 40; i++)
        kept += holds(test->store, i);

    assert_in_range(kept, 9, 10);
    assert_int_equal(access("notes.txt", F_OK), 0);
}

static void can_be_off(void **state)
{
    (void)state;
    setenv("SPRUE_CACHE", "off", 1);
    assert_null(cache_open());
    cache_save(NULL, key_of(1), "kernel", 6);
    assert_false(holds(NULL, 1));
}

#define IN_EMPTY_CACHE(test) cmocka_unit_test_setup_teardown(test, enter_empty_cache, remove_cache)

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(keys_depend_on_where_parts_end),
        IN_EMPTY_CACHE(gives_back_what_was_saved),
        IN_EMPTY_CACHE(damage_is_a_miss),
        IN_EMPTY_CACHE(stays_within_its_limit),
        cmocka_unit_test(can_be_off),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
