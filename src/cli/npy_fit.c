/* Whether a NumPy array suits a kernel's type. Nothing is converted: a wrong type is a mistake. */
#include "cli/npy.h"

#include "cli/message.h"

#include <inttypes.h>
#include <string.h>

static bool is_record(const layout *item)
{
    return item->runs[0].field != NULL;
}

static cursor first_of_one(const layout *element)
{
    return first_scalar((elements){element, NULL, 1});
}

static bool has_field(const layout *element, const char *name)
{
    for (size_t i = 0; i < element->run_count; i++)
        if (element->runs[i].field && strcmp(element->runs[i].field, name) == 0)
            return true;
    return false;
}

/* A record's fields may have names of their own, but not those of other fields of the struct. */
static bool runs_agree(const scalar_run *given, const scalar_run *wanted, const layout *element)
{
    return given->type.scalar == wanted->type.scalar &&
           (!given->field || !wanted->field || strcmp(given->field, wanted->field) == 0 ||
            !has_field(element, given->field));
}

/* Whether each scalar of the element is at the same offset in the record. */
static bool has_same_bytes(const layout *record, const layout *element)
{
    cursor given = first_of_one(record);
    for (cursor wanted = first_of_one(element); wanted.run; next_scalar(&wanted)) {
        while (given.run && cursor_offset(&given) < cursor_offset(&wanted))
            next_scalar(&given);
        if (!given.run || cursor_offset(&given) != cursor_offset(&wanted) ||
            wanted.run->type.bit_count || !runs_agree(given.run, wanted.run, element))
            return false;
    }
    return record->size == element->size;
}

static bool fit_records(const char *name, const npy_array *array, const layout *element,
                        npy_fit *out)
{
    const layout *record = array->items.layout;
    bool has_same_count = record->scalar_count == element->scalar_count;
    *out = has_same_count ? FIT_SCALARS : FIT_BYTES;
    if (!has_same_count)
        return has_same_bytes(record, element) ||
               complain("'%s': each record of '%s' has %" PRIu64 " scalars, but a %s has %" PRIu64,
                        name, array->path, record->scalar_count, element->name,
                        element->scalar_count);

    cursor given = first_of_one(record);
    for (cursor wanted = first_of_one(element); wanted.run; next_scalar(&wanted)) {
        if (!runs_agree(given.run, wanted.run, element))
            return complain("'%s': '%s' has the %s field '%s' where the kernel has %s %s", name,
                            array->path, npy_scalar_name(given.run->type.scalar), given.run->field,
                            scalar_name(wanted.run->type.scalar),
                            wanted.run->field ? wanted.run->field : name);
        next_scalar(&given);
    }
    return true;
}

/* Whether some of the last axes together hold exactly `count` items. */
static bool ends_in(const shape *axes, uint64_t count)
{
    uint64_t product = 1;
    for (size_t axis = axes->rank; axis-- && product < count;)
        product *= axes->sizes[axis];
    return product == count;
}

static bool fit_scalars(const char *name, const npy_array *array, const layout *element,
                        npy_fit *out)
{
    const shape *axes = &array->shape;
    uint64_t scalars = element->scalar_count;
    uint64_t with_padding = element->size / array->items.layout->size;
    *out = FIT_SCALARS;
    if (ends_in(axes, scalars))
        return true;
    /* Three rows of four are three padded float3, and not four without padding. */
    if (ends_in(axes, with_padding)) {
        *out = FIT_BYTES;
        return true;
    }
    uint64_t row = axes->rank ? axes->sizes[axes->rank - 1] : 1;
    return row % scalars == 0 ||
           complain("'%s': a %s has %" PRIu64 " scalars, so %s%" PRIu64
                    " in '%s' do not make whole ones",
                    name, element->name, scalars, row == array->items.count ? "the " : "rows of ",
                    row, array->path);
}

bool npy_choose_fit(const char *name, const npy_array *array, const layout *element, npy_fit *out)
{
    const layout *item = array->items.layout;
    if (is_record(item))
        return fit_records(name, array, element, out);
    sprue_scalar given = layout_scalar(item), wanted = layout_scalar(element);
    if (given == wanted)
        return fit_scalars(name, array, element, out);

    *out = FIT_BYTES;
    bool is_struct = element->run_count && is_record(element);
    if (is_struct && given == SPRUE_SCALAR_UCHAR)
        return array->items.count % element->size == 0 ||
               complain("'%s': the %" PRIu64 " bytes of '%s' are no multiple of a %s's %" PRIu64,
                        name, array->items.count, array->path, element->name, element->size);
    if (wanted == SPRUE_SCALAR_NONE)
        return complain(
            "'%s': '%s' holds %s, but the kernel has %s, which takes a structured array "
            "or its bytes as uint8",
            name, array->path, item->name, element->name);
    return complain("'%s': '%s' holds %s, but the kernel has %s, which takes %s", name, array->path,
                    item->name, element->name, npy_scalar_name(wanted));
}
