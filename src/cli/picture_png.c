/* PNG files, with their samples as stored: libpng's simplified calls would apply gamma. */
#include "cli/message.h"
#include "cli/picture.h"
#include "core/file.h"

#include <png.h>
#include <stdlib.h>

/* Past these, a picture fits no texture. */
enum { MAX_WIDTH = 16384, MAX_HEIGHT = 6 * MAX_WIDTH, MAX_PIXELS = MAX_WIDTH * MAX_WIDTH };

static void fail_reading(png_structp png, const char *message)
{
    complain("cannot read '%s' as a PNG picture: %s", (const char *)png_get_error_ptr(png),
             message);
    png_longjmp(png, 1);
}

static void fail_writing(png_structp png, const char *message)
{
    complain("cannot write '%s': %s", (const char *)png_get_error_ptr(png), message);
    png_longjmp(png, 1);
}

/* Warnings are about chunks that do not affect the samples. */
static void ignore(png_structp png, const char *message)
{
    (void)png;
    (void)message;
}

static unsigned char *row_of(picture whole, uint64_t row)
{
    return whole.texels.bytes + row * whole.size.width * whole.texels.layout->size;
}

static bool decode(png_structp png, png_infop info, arena *memory, picture *out)
{
    if (setjmp(png_jmpbuf(png)))
        return false;
    png_read_info(png, info);
    sprue_size size = {png_get_image_width(png, info), png_get_image_height(png, info), 1};
    if (size.width > MAX_WIDTH || size.height > MAX_HEIGHT || size.width * size.height > MAX_PIXELS)
        png_error(png, "it is larger than a texture of 16384 by 16384");
    bool is_deep = png_get_bit_depth(png, info) == 16;
    png_set_expand(png);
    png_set_gray_to_rgb(png);
    png_set_add_alpha(png, 0xffff, PNG_FILLER_AFTER);
    png_set_swap(png);
    int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);

    *out = picture_allocate(memory, size, is_deep ? SPRUE_SCALAR_USHORT : SPRUE_SCALAR_UCHAR, 4);
    for (int pass = 0; pass < passes; pass++)
        for (uint64_t y = 0; y < size.height; y++)
            png_read_row(png, row_of(*out, y), NULL);
    return true;
}

bool picture_read_png(arena *memory, const char *path, picture *out)
{
    FILE *file = fopen(path, "rb");
    if (!file)
        return complain("cannot read '%s': %m", path);
    png_structp png =
        checked(png_create_read_struct(PNG_LIBPNG_VER_STRING, (void *)path, fail_reading, ignore));
    png_infop info = checked(png_create_info_struct(png));
    png_init_io(png, file);
    bool succeeded = decode(png, info, memory, out);
    png_destroy_read_struct(&png, &info, NULL);
    fclose(file);
    return succeeded;
}

static bool encode(png_structp png, png_infop info, picture from)
{
    static const int color_types[] = {
        [1] = PNG_COLOR_TYPE_GRAY, [3] = PNG_COLOR_TYPE_RGB, [4] = PNG_COLOR_TYPE_RGBA};
    if (setjmp(png_jmpbuf(png)))
        return false;
    const layout *texel = from.texels.layout;
    uint64_t rows = from.size.height * from.size.depth;
    png_set_IHDR(png, info, from.size.width, rows, 8 * (int)scalar_size(layout_scalar(texel)),
                 color_types[texel->scalar_count], PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT,
                 PNG_FILTER_TYPE_DEFAULT);
    png_write_info(png, info);
    png_set_swap(png);
    for (uint64_t y = 0; y < rows; y++)
        png_write_row(png, row_of(from, y));
    png_write_end(png, NULL);
    return true;
}

bool picture_write_png(const char *path, picture from)
{
    char *bytes;
    size_t size;
    FILE *stream = checked(open_memstream(&bytes, &size));
    png_structp png =
        checked(png_create_write_struct(PNG_LIBPNG_VER_STRING, (void *)path, fail_writing, ignore));
    png_infop info = checked(png_create_info_struct(png));
    png_init_io(png, stream);
    bool succeeded = encode(png, info, from);
    png_destroy_write_struct(&png, &info);
    if (fclose(stream) != 0 || (succeeded && !file_write(path, bytes, size)))
        succeeded = complain("cannot write '%s': %m", path);
    free(bytes);
    return succeeded;
}
