/* Devices, families, and what all objects share. */
#include "fixture.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

TEST(labels_are_copied)
{
    char label[] = "weights";
    sprue_buffer *buffer;
    assert_ok(sprue_buffer_create(device, DESC(buffer, label, .length = 4), &buffer, NULL));
    release_later(buffer);
    label[0] = 'x';
    assert_string_equal(sprue_label(buffer), "weights");
    assert_ok(sprue_set_label(buffer, NULL, NULL));
    assert_null(sprue_label(buffer));
    assert_int_equal(sprue_kind_of(buffer), SPRUE_OBJECT_BUFFER);
    assert_ptr_equal(sprue_device_of(buffer), device);
}

TEST(the_first_attachment_stays_until_the_object_dies)
{
    static const char key, other_key;
    atomic_int first = 0, second = 0;
    sprue_fence *fence;
    assert_ok(sprue_fence_create(device, NULL, &fence, NULL));
    assert_ptr_equal(sprue_attach(fence, &key, &first, count_call), &first);
    assert_ptr_equal(sprue_attach(fence, &key, &second, count_call), &first);
    assert_ptr_equal(sprue_attachment(fence, &key), &first);
    assert_null(sprue_attachment(fence, &other_key));

    sprue_release(sprue_retain(fence));
    assert_int_equal(first, 0);
    sprue_release(fence);
    assert_int_equal(first, 1);
    assert_int_equal(second, 0);
}

TEST(descriptors_may_be_older_or_newer)
{
    sprue_buffer *buffer;
    sprue_buffer_desc older = {offsetof(sprue_buffer_desc, storage), .length = 4,
                               .storage = SPRUE_STORAGE_PRIVATE};
    assert_ok(sprue_buffer_create(device, &older, &buffer, NULL));
    assert_int_equal(sprue_resource_storage(release_later(buffer)), SPRUE_STORAGE_SHARED);

    struct {
        sprue_buffer_desc known;
        uint64_t added;
    } newer = {{sizeof newer, .length = 4}};
    assert_ok(sprue_buffer_create(device, &newer.known, &buffer, NULL));
    release_later(buffer);
    newer.added = 1;
    assert_int_equal(sprue_buffer_create(device, &newer.known, &buffer, NULL),
                     SPRUE_ERROR_UNSUPPORTED);
    assert_null(buffer);
    assert_int_equal(sprue_buffer_create(device, &(sprue_buffer_desc){.length = 4}, &buffer, NULL),
                     SPRUE_ERROR_INVALID_ARGUMENT);
}

TEST(the_default_device_is_shared)
{
    sprue_device *first, *second;
    assert_ok(sprue_device_default(&first, NULL));
    assert_ok(sprue_device_default(&second, NULL));
    assert_ptr_equal(first, second);
    sprue_release(first);
    sprue_release(second);
    assert_ok(sprue_device_default(&first, NULL));
    assert_int_equal(sprue_reference_count(release_later(first)), 1);
}

TEST(unknown_names_are_refused)
{
    sprue_device *other;
    assert_int_equal(sprue_device_create(DESC(device, .id = "abacus"), &other, NULL),
                     SPRUE_ERROR_NOT_FOUND);
    assert_int_equal(sprue_device_create(DESC(device, .family = "pear2"), &other, NULL),
                     SPRUE_ERROR_NOT_FOUND);
}

TEST(the_environment_gives_defaults)
{
    setenv("SPRUE_FAMILY", "mac2", true);
    setenv("SPRUE_TIMEOUT", "0", true);
    use_device(NULL, 0);
    assert_int_equal(sprue_device_get_info(device)->limits->family, SPRUE_FAMILY_MAC2);
    assert_true(sprue_device_get_info(device)->timeout_seconds == 0);

    setenv("SPRUE_TIMEOUT", "soon", true);
    sprue_device *other;
    assert_int_equal(sprue_device_create(NULL, &other, NULL), SPRUE_ERROR_INVALID_ARGUMENT);
    use_device("apple7", 2);
    unsetenv("SPRUE_FAMILY");
    unsetenv("SPRUE_TIMEOUT");
    assert_int_equal(sprue_device_get_info(device)->limits->family, SPRUE_FAMILY_APPLE7);
    assert_float_equal(sprue_device_get_info(device)->timeout_seconds, 2, 1e-6);
}

TEST(a_family_includes_the_older_ones)
{
    assert_true(sprue_device_supports_family(device, SPRUE_FAMILY_APPLE9));
    assert_true(sprue_device_supports_family(device, SPRUE_FAMILY_METAL3));
    assert_false(sprue_device_supports_family(device, (sprue_family)(SPRUE_FAMILY_METAL3 + 1)));

    use_device("apple3", 0);
    assert_true(sprue_device_supports_family(device, SPRUE_FAMILY_APPLE2));
    assert_false(sprue_device_supports_family(device, SPRUE_FAMILY_APPLE4));
    assert_false(sprue_device_supports_family(device, SPRUE_FAMILY_MAC2));
    assert_int_equal(sprue_device_get_info(device)->limits->max_group_threads, 512);

    use_device("mac2", 0);
    assert_true(sprue_device_supports_family(device, SPRUE_FAMILY_COMMON3));
    assert_false(sprue_device_supports_family(device, SPRUE_FAMILY_APPLE1));
}

TEST(objects_must_be_of_the_right_kind_and_device)
{
    sprue_buffer *foreign = BUFFER(1);
    use_device(NULL, 0);
    assert_refused(begin_with(kernel("twice"), foreign), WRONG_OBJECT);
    assert_refused(begin_with(kernel("twice"), (sprue_buffer *)queue), WRONG_OBJECT);
    assert_refused(begin_with(NULL, NULL), WRONG_OBJECT);

    sprue_encoder *encoder = begin(SPRUE_ENCODER_BLIT);
    sprue_encoder_barrier(encoder);
    assert_refused(encoder, WRONG_OBJECT);
}

TEST(null_objects_do_no_harm)
{
    atomic_int released = 0;
    sprue_queue *made = queue;
    assert_int_equal(sprue_queue_create(NULL, NULL, &made, NULL), SPRUE_ERROR_VALIDATION);
    assert_null(made);
    assert_int_equal(sprue_queue_create(device, NULL, NULL, NULL), SPRUE_ERROR_INVALID_ARGUMENT);
    assert_int_equal(sprue_command_buffer_commit(NULL, NULL), SPRUE_ERROR_VALIDATION);
    assert_int_equal(sprue_command_buffer_wait(NULL, NULL), SPRUE_ERROR_VALIDATION);
    assert_false(sprue_event_wait(NULL, 1, -1));
    sprue_encoder_dispatch_groups(NULL, line(1), line(1));
    sprue_indirect_set_barrier(NULL, 0, true);
    sprue_command_buffer_on_completed(NULL, NULL, &released, count_call);
    assert_int_equal(released, 1);
}

TEST(without_a_handler_a_repeated_finding_is_printed_once)
{
    assert_ok(sprue_device_create(NULL, &device, NULL));
    release_later(device);
    sprue_buffer *buffer = BUFFER(1);
    FILE *log = tmpfile();
    int saved = dup(STDERR_FILENO);
    assert_true(log && saved >= 0 && dup2(fileno(log), STDERR_FILENO) >= 0);
    for (int i = 0; i < 3; i++)
        sprue_buffer_did_modify(buffer, (sprue_range){2, 3}, NULL);
    dup2(saved, STDERR_FILENO);
    close(saved);

    char text[512] = "";
    assert_true(pread(fileno(log), text, sizeof text - 1, 0) > 0);
    fclose(log);
    assert_string_equal(
        text,
        "error: 3 bytes from 2 on run past the end of the buffer, which has 4 [out-of-range]\n"
        "note: keep slots, offsets and ranges within their limits\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CASE(labels_are_copied),
        CASE(the_first_attachment_stays_until_the_object_dies),
        CASE(descriptors_may_be_older_or_newer),
        CASE(the_default_device_is_shared),
        CASE(unknown_names_are_refused),
        CASE(the_environment_gives_defaults),
        CASE(a_family_includes_the_older_ones),
        CASE(objects_must_be_of_the_right_kind_and_device),
        CASE(null_objects_do_no_harm),
        CASE(without_a_handler_a_repeated_finding_is_printed_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
