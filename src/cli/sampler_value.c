/* A sampler from the options that MSL gives a constexpr one: filter::linear,s_address::repeat. The
 * part up to :: may be left out, and then is the first here that has such a value. */
#include "cli/message.h"
#include "cli/value.h"
#include "core/basics.h"

#include <stdlib.h>
#include <string.h>

/* Each list is in the order of the API's numbers. */
static const char *const filters[] = {"nearest", "linear", NULL};
static const char *const mip_filters[] = {"none", "nearest", "linear", NULL};
static const char *const coordinates[] = {"normalized", "pixel", NULL};
static const char *const addresses[] = {
    "clamp_to_edge", "mirror_clamp_to_edge", "repeat", "mirrored_repeat",
    "clamp_to_zero", "clamp_to_border",      NULL};
static const char *const borders[] = {"transparent_black", "opaque_black", "opaque_white", NULL};
static const char *const comparisons[] = {"never",         "less",    "equal",
                                          "less_equal",    "greater", "not_equal",
                                          "greater_equal", "always",  NULL};

typedef enum field {
    MIN_FILTER,
    MAG_FILTER,
    MIP_FILTER,
    S_ADDRESS,
    T_ADDRESS,
    R_ADDRESS,
    BORDER,
    COMPARE,
    COORDINATES,
    FIELD_COUNT
} field;

static const struct {
    const char *name;
    const char *const *values;
    field first, last;
} families[] = {
    {"filter", filters, MIN_FILTER, MAG_FILTER},
    {"min_filter", filters, MIN_FILTER, MIN_FILTER},
    {"mag_filter", filters, MAG_FILTER, MAG_FILTER},
    {"mip_filter", mip_filters, MIP_FILTER, MIP_FILTER},
    {"address", addresses, S_ADDRESS, R_ADDRESS},
    {"s_address", addresses, S_ADDRESS, S_ADDRESS},
    {"t_address", addresses, T_ADDRESS, T_ADDRESS},
    {"r_address", addresses, R_ADDRESS, R_ADDRESS},
    {"border_color", borders, BORDER, BORDER},
    {"compare_func", comparisons, COMPARE, COMPARE},
    {"coord", coordinates, COORDINATES, COORDINATES},
};

static bool set_named(unsigned *fields, const char *option)
{
    const char *colons = strstr(option, "::");
    for (size_t f = 0; f < COUNT_OF(families); f++) {
        size_t length = strlen(families[f].name);
        if (colons && (colons != option + length || strncmp(option, families[f].name, length) != 0))
            continue;
        for (unsigned v = 0; families[f].values[v]; v++) {
            if (strcmp(families[f].values[v], colons ? colons + 2 : option) != 0)
                continue;
            for (field each = families[f].first; each <= families[f].last; each++)
                fields[each] = v;
            return true;
        }
    }
    return false;
}

static bool set_number(const char *option, const char *prefix, float *out)
{
    if (strncmp(option, prefix, strlen(prefix)) != 0)
        return false;
    char *end;
    *out = strtof(option + strlen(prefix), &end);
    return end > option + strlen(prefix) && !*end;
}

bool sampler_value_create(value *self)
{
    unsigned fields[FIELD_COUNT] = {0};
    sprue_sampler_desc desc = {.struct_size = sizeof desc, .label = self->typed.name};
    for (char *rest = checked(arena_copy_string(self->memory, self->typed.value)); rest;) {
        const char *option = strsep(&rest, ",");
        option += strspn(option, " ");
        if (set_number(option, "lod_max=", &desc.lod_max))
            desc.has_lod_max = true;
        else if (!set_number(option, "lod_min=", &desc.lod_min) && !set_named(fields, option) &&
                 strcmp(option, "default") != 0)
            return complain(
                "'%s': '%s' is no option of a sampler; write 'default', or a list such "
                "as linear,repeat or mag_filter::linear,s_address::clamp_to_zero,lod_max=2",
                self->typed.name, option);
    }
    desc.min_filter = fields[MIN_FILTER];
    desc.mag_filter = fields[MAG_FILTER];
    desc.mip_filter = fields[MIP_FILTER];
    for (int axis = 0; axis < 3; axis++)
        desc.address[axis] = fields[S_ADDRESS + axis];
    desc.border_color = fields[BORDER];
    desc.compare = fields[COMPARE];
    desc.pixel_coordinates = fields[COORDINATES];

    sprue_sampler *sampler;
    sprue_error *error;
    if (sprue_sampler_create(self->device, &desc, &sampler, &error) != SPRUE_OK)
        return report(error);
    self->object = sampler;
    return true;
}
