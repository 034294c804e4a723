/* Argument buffers, filled by hand and by argument encoders. */
#include "fixture.h"

/* As Inputs/arguments.metal lays it out. */
typedef struct arguments {
    uint64_t result;
    int16_t bias;
    struct {
        int32_t weight;
        uint64_t numbers;
    } pairs[2];
    uint64_t inner;
} arguments;

static sprue_function *gather(void)
{
    return function_in(library_at("Inputs/arguments.metal"), "gather");
}

static void run_gather(sprue_buffer *table, uint64_t offset)
{
    sprue_encoder *encoder = begin_with(pipeline_for(gather()), NULL);
    sprue_encoder_set_buffer(encoder, 2, table, offset);
    sprue_encoder_dispatch_threads(encoder, line(2), line(2));
    assert_ok(finish(encoder));
}

static sprue_argument_encoder *make_encoder(const sprue_argument_encoder_desc *desc)
{
    sprue_argument_encoder *encoder;
    assert_ok(sprue_argument_encoder_create(device, desc, &encoder, NULL));
    return release_later(encoder);
}

static void *data_of(sprue_argument_encoder *encoder, uint32_t id)
{
    void *data;
    assert_ok(sprue_argument_encoder_data(encoder, id, &data, NULL));
    return data;
}

TEST(addresses_may_be_written_by_hand)
{
    sprue_buffer *result = BUFFER(0, 0), *inner = BUFFER(0, 0);
    sprue_buffer *table = buffer_of(NULL, sizeof(arguments));
    uint64_t numbers = sprue_resource_id(BUFFER(1, 2, 3));
    *(uint64_t *)sprue_buffer_contents(inner) = numbers;
    *(arguments *)sprue_buffer_contents(table) = (arguments){sprue_resource_id(result),
                                                             5000,
                                                             {{10, numbers}, {100, numbers + 4}},
                                                             sprue_resource_id(inner)};
    run_gather(table, 0);
    assert_ints(result, 5211, 5322);
}

TEST(an_encoder_finds_members_by_id)
{
    sprue_argument_encoder *outer =
        make_encoder(DESC(argument_encoder, .function = gather(), .slot = 2));
    sprue_argument_encoder *nested =
        make_encoder(DESC(argument_encoder, .parent = outer, .id = 20));
    assert_int_equal(sprue_argument_encoder_length(outer), sizeof(arguments));
    assert_int_equal(sprue_argument_encoder_alignment(outer), 8);
    sprue_buffer *result = BUFFER(0, 0), *numbers = BUFFER(1, 2, 3);
    sprue_buffer *table = buffer_of(NULL, 8 + 2 * sizeof(arguments));

    assert_ok(sprue_argument_encoder_set_target(nested, table, 0, 0, NULL));
    assert_ok(sprue_argument_encoder_set(nested, 2, numbers, 0, NULL));
    assert_ok(sprue_argument_encoder_set_target(outer, table, 8, 1, NULL));
    assert_ok(sprue_argument_encoder_set(outer, 0, result, 0, NULL));
    *(int16_t *)data_of(outer, 4) = 5000;
    *(int *)data_of(outer, 10) = 10;
    assert_ok(sprue_argument_encoder_set(outer, 11, numbers, 0, NULL));
    *(int *)data_of(outer, 12) = 100;
    assert_ok(sprue_argument_encoder_set(outer, 13, numbers, 4, NULL));
    assert_ok(sprue_argument_encoder_set(outer, 20, table, 0, NULL));
    run_gather(table, 8 + sizeof(arguments));
    assert_ints(result, 5211, 5322);
}

TEST(described_members_are_laid_out_as_msl_would)
{
    const sprue_argument_member members[] = {
        {0, SPRUE_TYPE_SCALAR, SPRUE_SCALAR_HALF},
        {1, SPRUE_TYPE_POINTER, .array_length = 2},
        {5, SPRUE_TYPE_MATRIX, SPRUE_SCALAR_FLOAT, .rows = 3, .columns = 2},
        {6, SPRUE_TYPE_VECTOR, SPRUE_SCALAR_UCHAR, .rows = 3},
    };
    sprue_argument_encoder *encoder =
        make_encoder(DESC(argument_encoder, .members = members, .member_count = 4));
    assert_int_equal(sprue_argument_encoder_length(encoder), 80);
    sprue_buffer *table = buffer_of(NULL, 80);
    assert_ok(sprue_argument_encoder_set_target(encoder, table, 0, 0, NULL));
    char *start = sprue_buffer_contents(table);
    assert_ptr_equal(data_of(encoder, 2), start + 16);
    assert_ptr_equal(data_of(encoder, 5), start + 32);
    assert_ptr_equal(data_of(encoder, 6), start + 64);
}

TEST(an_encoder_refuses_what_does_not_fit)
{
    sprue_argument_encoder *encoder =
        make_encoder(DESC(argument_encoder, .function = gather(), .slot = 2));
    sprue_buffer *table = buffer_of(NULL, sizeof(arguments));
    sprue_argument_encoder_set_target(encoder, table, 0, 1, NULL);
    assert_finding(OUT_OF_RANGE);
    sprue_argument_encoder_set(encoder, 0, table, 0, NULL);
    assert_finding(MISSING_BINDING);

    assert_ok(sprue_argument_encoder_set_target(encoder, table, 0, 0, NULL));
    sprue_argument_encoder_set(encoder, 1, table, 0, NULL);
    assert_finding(OUT_OF_RANGE);
    sprue_argument_encoder_set(encoder, 4, table, 0, NULL);
    assert_finding(WRONG_OBJECT);
    sprue_argument_encoder_set(encoder, 0, kernel("twice"), 0, NULL);
    assert_finding(WRONG_OBJECT);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CASE(addresses_may_be_written_by_hand),
        CASE(an_encoder_finds_members_by_id),
        CASE(described_members_are_laid_out_as_msl_would),
        CASE(an_encoder_refuses_what_does_not_fit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
