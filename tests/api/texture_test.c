#include "fixture.h"

#include <math.h>

#define FLAT(name, ...)                                                                            \
    DESC(texture, .type = SPRUE_TEXTURE_2D, .format = SPRUE_FORMAT_##name, __VA_ARGS__)
#define VIEW(kind, ...) DESC(texture_view, .type = SPRUE_TEXTURE_##kind, __VA_ARGS__)
#define AT(...) ((sprue_texture_place){__VA_ARGS__})
#define BOX(width, height, depth) ((sprue_size){width, height, depth})
#define assert_texels(texture, at, size, ...)                                                      \
    _assert_memory_equal(texels_of(texture, at, size), (const uint8_t[]){__VA_ARGS__},             \
                         sizeof((const uint8_t[]){__VA_ARGS__}), __FILE__, __LINE__)

static const sprue_pitch no_gaps;

static sprue_texture *new_texture(const sprue_texture_desc *desc)
{
    sprue_texture *texture;
    assert_ok(sprue_texture_create(device, desc, &texture, NULL));
    return release_later(texture);
}

static sprue_texture *new_view(sprue_texture *parent, const sprue_texture_view_desc *desc)
{
    sprue_texture *view;
    assert_ok(sprue_texture_create_view(parent, desc, &view, NULL));
    return release_later(view);
}

/* In each slice of each level the bytes count up from 100 * level + 10 * slice. */
static sprue_texture *numbered(const sprue_texture_desc *desc)
{
    sprue_texture *texture = new_texture(desc);
    uint8_t bytes[256];
    for (uint32_t level = 0; level < sprue_texture_describe(texture)->level_count; level++) {
        for (uint32_t slice = 0; slice < sprue_texture_slice_count(texture); slice++) {
            for (size_t i = 0; i < sizeof bytes; i++)
                bytes[i] = 100 * level + 10 * slice + i;
            assert_ok(sprue_texture_replace_region(texture, AT(level, slice),
                                                   sprue_texture_level_size(texture, level), bytes,
                                                   no_gaps, NULL));
        }
    }
    return texture;
}

static sprue_texture *numbered_array(void)
{
    return numbered(DESC(texture, .type = SPRUE_TEXTURE_2D_ARRAY, .format = SPRUE_FORMAT_R8UNORM,
                         .size = {4, 4}, .level_count = 3, .array_length = 8));
}

static const uint8_t *texels_of(sprue_texture *texture, sprue_texture_place at, sprue_size size)
{
    static uint8_t bytes[64];
    assert_ok(sprue_texture_get_bytes(texture, at, size, bytes, no_gaps, NULL));
    return bytes;
}

static sprue_encoder *dispatch(const char *name, sprue_texture *image, sprue_buffer *out,
                               uint64_t width)
{
    sprue_encoder *encoder =
        begin_with(pipeline_for(function_in(library_at("Inputs/textures.metal"), name)), out);
    sprue_encoder_set_texture(encoder, 0, image);
    sprue_encoder_dispatch_groups(encoder, line(1), line(width));
    return encoder;
}

TEST(refuses_textures_that_metal_cannot_make)
{
    const sprue_texture_desc *invalid[] = {
        NULL,
        FLAT(INVALID, .size = {4, 4}),
        FLAT(R8UNORM, .size = {0, 4}),
        FLAT(R8UNORM, .size = {4, 16385}),
        FLAT(R8UNORM, .size = {UINT64_MAX, UINT64_MAX}),
        FLAT(R8UNORM, .size = {4, 4, 2}),
        FLAT(R8UNORM, .size = {4, 4}, .array_length = 2),
        FLAT(R8UNORM, .size = {4, 7}, .level_count = 4),
        FLAT(R8UNORM, .size = {4, 4}, .swizzle = {7}),
        DESC(texture, .type = 99, .format = SPRUE_FORMAT_R8UNORM, .size = {4}),
        DESC(texture, .type = SPRUE_TEXTURE_1D, .format = SPRUE_FORMAT_R8UNORM, .size = {4},
             .level_count = 2),
        DESC(texture, .type = SPRUE_TEXTURE_3D, .format = SPRUE_FORMAT_R8UNORM, .size = {2049}),
        DESC(texture, .type = SPRUE_TEXTURE_CUBE, .format = SPRUE_FORMAT_R8UNORM, .size = {4, 2}),
    };
    sprue_texture *texture;
    for (size_t i = 0; i < sizeof invalid / sizeof *invalid; i++) {
        assert_int_equal(sprue_texture_create(device, invalid[i], &texture, NULL),
                         SPRUE_ERROR_INVALID_ARGUMENT);
        assert_null(texture);
    }
    enum { BC1 = 130 };
    assert_int_equal(
        sprue_texture_create(device, DESC(texture, .format = (sprue_pixel_format)BC1, .size = {4}),
                             &texture, NULL),
        SPRUE_ERROR_UNSUPPORTED);
}

TEST(copies_boxes_to_and_from_the_host)
{
    sprue_texture *volume =
        new_texture(DESC(texture, .type = SPRUE_TEXTURE_3D, .format = SPRUE_FORMAT_R8UINT,
                         .size = {6, 4, 4}, .level_count = 2, .storage = SPRUE_STORAGE_MANAGED));
    const uint8_t padded[] = {1, 2, 99, 3, 4, 99, 99, 5, 6, 99, 7, 8};
    assert_ok(sprue_texture_replace_region(volume, AT(1, 0, {1, 0, 0}), BOX(2, 2, 2), padded,
                                           (sprue_pitch){3, 7}, NULL));
    assert_texels(volume, AT(1), BOX(3, 2, 2), 0, 1, 2, 0, 3, 4, 0, 5, 6, 0, 7, 8);
    assert_texels(volume, AT(0, 0, {5, 3, 3}), BOX(1, 1, 1), 0);
}

TEST(refuses_regions_that_the_host_cannot_reach)
{
    sprue_texture *array = numbered_array();
    uint8_t bytes[64];
    const sprue_texture_place outside[] = {{3},
                                           {0, 8},
                                           {0, 0, {3}},
                                           {1, 0, {0, 1}},
                                           {0, 0, {0, 0, 1}},
                                           {0, 0, {UINT64_MAX}},
                                           {UINT64_C(1) << 32}};
    for (size_t i = 0; i < sizeof outside / sizeof *outside; i++) {
        assert_int_equal(
            sprue_texture_get_bytes(array, outside[i], BOX(2, 2, 1), bytes, no_gaps, NULL),
            SPRUE_ERROR_VALIDATION);
        assert_finding(OUT_OF_RANGE);
    }
    sprue_texture_replace_region(array, AT(0), BOX(4, 2, 1), bytes, (sprue_pitch){3}, NULL);
    assert_finding(OUT_OF_RANGE);
    sprue_texture *hidden =
        new_texture(FLAT(R8UNORM, .size = {2}, .storage = SPRUE_STORAGE_PRIVATE));
    sprue_texture_get_bytes(hidden, AT(0), line(1), bytes, no_gaps, NULL);
    assert_finding(STORAGE_MODE);
}

TEST(views_share_levels_and_slices)
{
    sprue_texture *array = numbered_array();
    sprue_texture *cube = new_view(array, VIEW(CUBE, .levels = {1}, .slices = {2, 6}));
    sprue_texture *face = new_view(cube, VIEW(2D, .levels = {0, 1}, .slices = {3, 1}));
    assert_int_equal(sprue_texture_describe(cube)->level_count, 2);
    assert_int_equal(sprue_texture_describe(cube)->size.width, 2);
    assert_texels(cube, AT(1, 1), line(1), 230);
    uint32_t level, slice;
    assert_ptr_equal(sprue_texture_parent(face, &level, &slice), cube);
    assert_int_equal(slice, 3);

    assert_ok(finish(dispatch("paint", face, NULL, 3)));
    assert_texels(array, AT(1, 5), BOX(2, 2, 1), 150, 151, 255, 255);
    assert_texels(array, AT(1, 6), line(1), 160);
}

TEST(views_change_the_format_and_the_swizzle)
{
    sprue_texture *stored = numbered(FLAT(R32UINT, .size = {1}));
    sprue_texture *first = new_view(
        stored, VIEW(2D, .format = SPRUE_FORMAT_BGRA8UNORM,
                     .swizzle = {SPRUE_SWIZZLE_ALPHA, 0, SPRUE_SWIZZLE_ONE, SPRUE_SWIZZLE_RED}));
    sprue_texture *second = new_view(
        first, VIEW(2D, .swizzle = {SPRUE_SWIZZLE_BLUE, SPRUE_SWIZZLE_RED, SPRUE_SWIZZLE_GREEN}));
    sprue_buffer *out = BUFFER(0, 0, 0, 0);
    assert_ok(finish(dispatch("read_bytes", first, out, 1)));
    assert_ints(out, 3, 1, 255, 2);
    assert_ok(finish(dispatch("read_bytes", second, out, 1)));
    assert_ints(out, 255, 3, 1, 2);
    assert_refused(dispatch("paint", second, NULL, 1), TEXTURE_USAGE);
}

TEST(refuses_views_that_do_not_fit)
{
    sprue_texture *array = numbered_array(), *view;
    const sprue_texture_view_desc *invalid[] = {
        VIEW(3D, .slices = {0, 1}),         VIEW(2D, .slices = {0, 2}),
        VIEW(CUBE_ARRAY, .slices = {0, 8}), VIEW(2D_ARRAY, .slices = {7, 2}),
        VIEW(2D_ARRAY, .levels = {3}),      VIEW(2D_ARRAY, .format = SPRUE_FORMAT_RG8UNORM),
    };
    for (size_t i = 0; i < sizeof invalid / sizeof *invalid; i++)
        assert_int_not_equal(sprue_texture_create_view(array, invalid[i], &view, NULL), SPRUE_OK);

    sprue_texture *plain =
        new_texture(FLAT(RGBA8UNORM, .size = {1}, .usage = SPRUE_TEXTURE_USAGE_READ));
    new_view(plain, VIEW(2D, .format = SPRUE_FORMAT_RGBA8UNORM_SRGB));
    assert_int_equal(
        sprue_texture_create_view(plain, VIEW(2D, .format = SPRUE_FORMAT_R32FLOAT), &view, NULL),
        SPRUE_ERROR_VALIDATION);
}

TEST(lies_in_a_buffer)
{
    sprue_buffer *buffer = BUFFER(1, 2, 3, 4, 5, 6, 7);
    sprue_texture *texture = new_texture(FLAT(RGBA8UNORM, .size = {2, 2}, .buffer = buffer,
                                              .buffer_offset = 4, .bytes_per_row = 12));
    assert_ok(finish(dispatch("paint", texture, NULL, 3)));
    assert_ints(buffer, 1, 2, 3, 4, 0x663300ff, 0x663300ff, 7);

    const sprue_texture_desc *invalid[] = {
        FLAT(RGBA8UNORM, .size = {2, 2}, .buffer = buffer, .buffer_offset = 16),
        FLAT(RGBA8UNORM, .size = {2, 2}, .buffer = buffer, .buffer_offset = 2),
        FLAT(RGBA8UNORM, .size = {2, 2}, .buffer = buffer, .bytes_per_row = 4),
        FLAT(RGBA8UNORM, .size = {2, 3}, .buffer = buffer, .bytes_per_row = UINT64_C(1) << 63),
        FLAT(RGBA8UNORM, .size = {2, 2}, .buffer = buffer, .level_count = 2),
    };
    for (size_t i = 0; i < sizeof invalid / sizeof *invalid; i++)
        assert_int_not_equal(sprue_texture_create(device, invalid[i], &texture, NULL), SPRUE_OK);
}

TEST(lies_in_a_heap)
{
    sprue_texture_desc *desc = FLAT(RGBA8UNORM, .size = {16, 16}, .level_count = 5);
    uint64_t size;
    assert_ok(sprue_texture_measure(device, desc, &size, NULL));
    assert_ok(sprue_heap_create(device, DESC(heap, .size = size), &desc->heap, NULL));
    release_later(desc->heap);
    assert_ptr_equal(sprue_resource_heap(new_texture(desc)), desc->heap);
    assert_int_equal(sprue_heap_used_size(desc->heap), size);
    sprue_texture *second;
    assert_int_equal(sprue_texture_create(device, desc, &second, NULL), SPRUE_ERROR_OUT_OF_MEMORY);
}

TEST(checks_what_a_kernel_may_do)
{
    sprue_texture *input =
        new_texture(FLAT(R8UNORM, .size = {1}, .usage = SPRUE_TEXTURE_USAGE_READ));
    sprue_texture *output =
        new_texture(FLAT(R8UNORM, .size = {1}, .usage = SPRUE_TEXTURE_USAGE_WRITE));
    sprue_buffer *out = BUFFER(0, 0, 0, 0);
    assert_ok(finish(dispatch("read_bytes", input, out, 1)));
    assert_ok(finish(dispatch("paint", output, NULL, 1)));
    assert_refused(dispatch("paint", input, NULL, 1), TEXTURE_USAGE);
    assert_refused(dispatch("read_bytes", output, out, 1), TEXTURE_USAGE);
    assert_refused(dispatch("invert", output, NULL, 1), TEXTURE_USAGE);
    assert_refused(dispatch("paint", numbered_array(), NULL, 1), TEXTURE_USAGE);
    assert_refused(dispatch("paint", new_texture(FLAT(R8UINT, .size = {1})), NULL, 1),
                   TEXTURE_USAGE);
    assert_refused(dispatch("paint", NULL, NULL, 1), MISSING_BINDING);
}

TEST(blits_through_private_storage)
{
    sprue_texture *hidden =
        new_texture(FLAT(R32SINT, .size = {3, 2}, .storage = SPRUE_STORAGE_PRIVATE));
    sprue_buffer *out = BUFFER(9, 9, 9, 9, 9, 9, 9, 9);
    sprue_encoder *encoder = begin(SPRUE_ENCODER_BLIT);
    sprue_blit_copy_buffer_to_texture(encoder, BUFFER(0, 1, 2, 0, 3, 4), 4, (sprue_pitch){12},
                                      BOX(2, 2, 1), hidden, AT(0, 0, {1}));
    sprue_blit_copy_texture(encoder, hidden, AT(0, 0, {2, 1}), line(1), hidden, AT(0));
    sprue_blit_copy_texture_to_buffer(encoder, hidden, AT(0), BOX(3, 2, 1), out, 4,
                                      (sprue_pitch){16});
    assert_ok(finish(encoder));
    assert_ints(out, 9, 4, 1, 2, 9, 0, 3, 4);
}

TEST(blits_whole_levels)
{
    sprue_texture *array = numbered_array();
    sprue_texture *small = new_texture(FLAT(R8UNORM, .size = {2, 2}, .level_count = 2));
    sprue_encoder *encoder = begin(SPRUE_ENCODER_BLIT);
    sprue_blit_copy_texture_levels(encoder, array, (sprue_range){1, 2}, (sprue_range){3, 2}, array,
                                   1, 0);
    sprue_blit_copy_whole_texture(encoder, array, small);
    assert_ok(finish(encoder));
    assert_texels(array, AT(2, 1), line(1), 240);
    assert_texels(array, AT(0, 1), line(1), 10);
    assert_texels(small, AT(0), BOX(2, 2, 1), 130, 131, 132, 133);
    assert_texels(small, AT(1), line(1), 230);
}

TEST(generates_only_the_mipmaps_of_a_view)
{
    sprue_texture *array = numbered_array();
    sprue_encoder *encoder = begin(SPRUE_ENCODER_BLIT);
    sprue_blit_generate_mipmaps(encoder,
                                new_view(array, VIEW(2D_ARRAY, .levels = {1}, .slices = {1, 2})));
    assert_ok(finish(encoder));
    assert_in_range(*texels_of(array, AT(2, 2), line(1)), 121, 122);
    assert_texels(array, AT(2, 3), line(1), 230);
    assert_texels(array, AT(1, 2), line(1), 120);
}

#define assert_blit_refused(rule, call, ...)                                                       \
    do {                                                                                           \
        sprue_encoder *encoder = begin(SPRUE_ENCODER_BLIT);                                        \
        sprue_blit_##call(encoder, __VA_ARGS__);                                                   \
        assert_refused(encoder, rule);                                                             \
    } while (0)

TEST(refuses_bad_blits)
{
    sprue_texture *array = numbered_array(),
                  *words = new_texture(FLAT(R32UINT, .size = {3, 3}, .level_count = 2));
    sprue_texture *slice = new_view(array, VIEW(2D, .slices = {1, 1}));
    sprue_buffer *buffer = BUFFER(0, 0, 0);
    sprue_range first = {0, 1};
    assert_blit_refused(TEXTURE_USAGE, copy_texture, array, AT(0), line(1), words, AT(0));
    assert_blit_refused(OUT_OF_RANGE, copy_texture, array, AT(0), line(3), array, AT(1));
    assert_blit_refused(OVERLAPPING_COPY, copy_texture, array, AT(0, 1), line(2), slice,
                        AT(0, 0, {1}));
    assert_blit_refused(WRONG_OBJECT, copy_whole_texture, array, NULL);
    assert_blit_refused(OUT_OF_RANGE, copy_texture_levels, array, first, first, slice, 1, 0);
    assert_blit_refused(OUT_OF_RANGE, copy_texture_levels, array, first,
                        (sprue_range){0, UINT64_MAX}, slice, 0, 0);
    assert_blit_refused(OUT_OF_RANGE, copy_texture_to_buffer, words, AT(0), line(3), buffer, 4,
                        no_gaps);
    assert_blit_refused(OFFSET_ALIGNMENT, copy_buffer_to_texture, buffer, 1, no_gaps, line(1),
                        words, AT(0));
    assert_blit_refused(TEXTURE_USAGE, generate_mipmaps, words);
}

TEST(checks_samplers)
{
    sprue_sampler *sampler;
    assert_ok(sprue_sampler_create(device, NULL, &sampler, NULL));
    assert_int_not_equal(sprue_resource_id(release_later(sampler)), 0);

    const sprue_sampler_desc *invalid[] = {
        DESC(sampler, .min_filter = 2),
        DESC(sampler, .address[2] = 6),
        DESC(sampler, .max_anisotropy = 17),
        DESC(sampler, .lod_min = NAN),
        DESC(sampler, .lod_min = 2, .has_lod_max = true, .lod_max = 1),
        DESC(sampler, .pixel_coordinates = true, .mag_filter = SPRUE_FILTER_LINEAR),
        DESC(sampler, .pixel_coordinates = true, .address[1] = SPRUE_ADDRESS_REPEAT),
    };
    for (size_t i = 0; i < sizeof invalid / sizeof *invalid; i++)
        assert_int_equal(sprue_sampler_create(device, invalid[i], &sampler, NULL),
                         SPRUE_ERROR_INVALID_ARGUMENT);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CASE(refuses_textures_that_metal_cannot_make),
        CASE(copies_boxes_to_and_from_the_host),
        CASE(refuses_regions_that_the_host_cannot_reach),
        CASE(views_share_levels_and_slices),
        CASE(views_change_the_format_and_the_swizzle),
        CASE(refuses_views_that_do_not_fit),
        CASE(lies_in_a_buffer),
        CASE(lies_in_a_heap),
        CASE(checks_what_a_kernel_may_do),
        CASE(blits_through_private_storage),
        CASE(blits_whole_levels),
        CASE(generates_only_the_mipmaps_of_a_view),
        CASE(refuses_bad_blits),
        CASE(checks_samplers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
