#include "cli/npy.h"

#include "cli/message.h"
#include "core/basics.h"
#include "core/file.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { DATA_ALIGNMENT = 64, SHORT_PREFIX_SIZE = 10, LONG_PREFIX_SIZE = 12 };

static bool has_axis(const sprue_type *type)
{
    return type && (type->kind == SPRUE_TYPE_VECTOR || type->kind == SPRUE_TYPE_MATRIX ||
                    type->kind == SPRUE_TYPE_ARRAY);
}

static void print_shape(FILE *header, const shape *outer, const sprue_type *type)
{
    fputc('(', header);
    for (size_t axis = 0; axis < outer->rank; axis++)
        fprintf(header, "%" PRIu64 ",", outer->sizes[axis]);
    for (; has_axis(type); type = type->element)
        fprintf(header, "%" PRIu64 ",", type->count);
    fputc(')', header);
}

/* `scalar` serves where the type does not say. */
static void print_type(FILE *header, const sprue_type *type, sprue_scalar scalar)
{
    while (has_axis(type))
        type = type->element;
    if (!type || type->kind != SPRUE_TYPE_STRUCT) {
        scalar = type && type->kind == SPRUE_TYPE_SCALAR ? type->scalar : scalar;
        fprintf(header, "'%c%s'", scalar_size(scalar) == 1 ? '|' : '<', npy_scalar_code(scalar));
        return;
    }
    fputc('[', header);
    for (uint32_t i = 0; i < type->member_count; i++) {
        const sprue_member *member = type->members[i];
        if (!member_is_listed(type, i))
            continue;
        if (*member->name)
            fprintf(header, "('%s', ", member->name);
        else
            fprintf(header, "('f%u', ", i);
        print_type(header, member->type, scalar);
        fputs(", ", header);
        print_shape(header, &(shape){0}, member->type);
        fputs("), ", header);
    }
    fputc(']', header);
}

static bool is_ascii(const char *text)
{
    while (*text && (unsigned char)*text < 0x80)
        text++;
    return !*text;
}

static blob make_header(elements array, const sprue_type *type, const shape *outer)
{
    char *text = NULL;
    size_t length = 0;
    FILE *stream = checked(open_memstream(&text, &length));
    fputs("{'descr': ", stream);
    print_type(stream, type, layout_scalar(array.layout));
    fputs(", 'fortran_order': False, 'shape': ", stream);
    print_shape(stream, outer, type);
    fputs(", }", stream);
    text = checked(fclose(stream) == 0 ? text : NULL);

    bool is_short = length < UINT16_MAX - DATA_ALIGNMENT && is_ascii(text);
    size_t prefix = is_short ? SHORT_PREFIX_SIZE : LONG_PREFIX_SIZE;
    size_t size = round_up(prefix + length + 1, DATA_ALIGNMENT), padded_length = size - prefix;
    char *header = memset(checked(malloc(size)), ' ', size);
    memcpy(header, is_short ? "\x93NUMPY\1\0" : "\x93NUMPY\3\0", 8);
    memcpy(header + 8, &padded_length, prefix - 8);
    memcpy(header + prefix, text, length);
    header[size - 1] = '\n';
    free(text);
    return (blob){header, size};
}

/* Bit-fields widen to their declared types. */
static blob pack(elements array)
{
    uint64_t element_size = 0;
    for (size_t i = 0; i < array.layout->run_count; i++)
        element_size +=
            array.layout->runs[i].count * scalar_size(array.layout->runs[i].type.scalar);
    unsigned char *packed = checked(calloc(array.count + 1, element_size)), *next = packed;
    for (cursor at = first_scalar(array); at.run; next_scalar(&at)) {
        sprue_scalar scalar = at.run->type.scalar;
        if (at.run->type.bit_count)
            number_store((encoding){scalar}, next, cursor_load(&at));
        else
            memcpy(next, array.bytes + cursor_offset(&at), scalar_size(scalar));
        next += scalar_size(scalar);
    }
    return (blob){packed, array.count * element_size};
}

bool npy_write(const char *path, elements array, const sprue_type *type, const shape *outer)
{
    if (array.layout->scalar_count == 0)
        return complain("cannot save '%s': %s holds no numbers", path, array.layout->name);
    blob header = make_header(array, type, outer);
    blob packed = layout_is_dense(array.layout) ? (blob){0} : pack(array);
    struct iovec parts[] = {{header.data, header.size}, {packed.data, packed.size}};
    if (!packed.data)
        parts[1] = (struct iovec){array.bytes, array.count * array.layout->size};
    bool saved =
        file_write_parts(path, parts, COUNT_OF(parts)) || complain("cannot write '%s': %m", path);
    free(packed.data);
    free(header.data);
    return saved;
}
