#include "cli/generator.h"

#include "cli/message.h"
#include "core/basics.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static const struct {
    const char *prefix;
    const char *usage;
} forms[] = {
    [GENERATOR_ZEROS] = {"zeros:", "zeros:N"},
    [GENERATOR_IOTA] = {"iota:", "iota:N"},
    [GENERATOR_FILL] = {"fill:", "fill:N:V"},
    [GENERATOR_RANDOM] = {"random:", "random:N[:SEED]"},
    [GENERATOR_UNINIT] = {"uninit:", "uninit:N"},
};

generator_kind generator_kind_of(const char *text)
{
    for (size_t kind = GENERATOR_NONE + 1; kind < COUNT_OF(forms); kind++)
        if (strncmp(text, forms[kind].prefix, strlen(forms[kind].prefix)) == 0)
            return (generator_kind)kind;
    return GENERATOR_NONE;
}

/* `parts` is what follows the prefix, and is cut up in place. */
static bool parse_parts(char *parts, generator *out)
{
    const char *size = strsep(&parts, ":");
    out->axis_count = parse_counts(&size, 'x', out->axes, COUNT_OF(out->axes));
    if (!out->axis_count || *size ||
        __builtin_mul_overflow(out->axes[0], out->axes[1], &out->count) ||
        __builtin_mul_overflow(out->count, out->axes[2], &out->count) || !out->count)
        return false;
    if (out->kind == GENERATOR_FILL && !(out->fill = strsep(&parts, ":")))
        return false;
    if (out->kind == GENERATOR_RANDOM && parts && strspn(parts, "0123456789")) {
        const char *seed = strsep(&parts, ":");
        if (!parse_count(&seed, &out->seed) || *seed)
            return false;
    }
    out->format = strsep(&parts, ":");
    return !parts;
}

bool generator_parse(arena *memory, setting typed, generator *out)
{
    generator_kind kind = generator_kind_of(typed.value);
    *out = (generator){.name = typed.name, .kind = kind, .axes = {1, 1, 1}};
    char *parts = checked(arena_copy_string(memory, typed.value + strlen(forms[kind].prefix)));
    return parse_parts(parts, out) ||
           complain("'%s': expected %s, where N is a whole number from 1 up or a texture's WxH, "
                    "not '%s'",
                    typed.name, forms[kind].usage, typed.value);
}

uint64_t literal_length(const char *text)
{
    uint64_t length = 1;
    for (; *text; text++)
        length += *text == ',';
    return length;
}

/* Stores the number that *text starts with, and moves on to the next. */
static bool store_text(const char *name, const cursor *at, const char **text)
{
    const char *start = *text;
    number value;
    const char *problem = number_parse(at->run->type, text, &value);
    if (**text && **text != ',')
        problem = "is not a number";
    if (problem)
        return complain("'%s': '%.*s' %s, where the kernel has %s%s%s", name,
                        (int)strcspn(start, ","), start, problem, scalar_name(at->run->type.scalar),
                        at->run->field ? " " : "", at->run->field ? at->run->field : "");
    cursor_store(at, value);
    *text += **text == ',';
    return true;
}

bool literal_write(setting typed, elements target)
{
    for (cursor at = first_scalar(target); at.run; next_scalar(&at))
        if (!store_text(typed.name, &at, &typed.value))
            return false;
    return true;
}

static bool write_fill(const generator *recipe, elements target)
{
    uint64_t length = literal_length(recipe->fill);
    if (length != 1 && length != target.layout->scalar_count)
        return complain("'%s': fill takes one number, or the %" PRIu64 " of a %s", recipe->name,
                        target.layout->scalar_count, target.layout->name);
    elements first = {target.layout, target.bytes, 1};
    const char *text = recipe->fill;
    for (cursor at = first_scalar(first); at.run; next_scalar(&at)) {
        if (!store_text(recipe->name, &at, &text))
            return false;
        text = length == 1 ? recipe->fill : text;
    }
    for (uint64_t i = 1; i < target.count; i++)
        memcpy(target.bytes + i * target.layout->size, target.bytes, target.layout->size);
    return true;
}

/* SplitMix64 (Steele, Lea and Flood). The sequence must never change: users keep its results. */
static uint64_t next_random(uint64_t *state)
{
    uint64_t bits = *state += 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return bits ^ bits >> 31;
}

/* A real from 0 up to but never 1, or any value of another type. */
static number random_number(encoding type, uint64_t *state)
{
    unsigned precision = encoding_precision(type);
    uint64_t bits = next_random(state) >> (64 - precision);
    return scalar_is_real(type.scalar) ? (double)bits / ldexp(1, (int)precision) : (number)bits;
}

bool generator_write(const generator *recipe, elements target)
{
    if (recipe->kind == GENERATOR_FILL)
        return write_fill(recipe, target);
    if (recipe->kind != GENERATOR_IOTA && recipe->kind != GENERATOR_RANDOM)
        return true;
    uint64_t state = recipe->seed;
    for (cursor at = first_scalar(target); at.run; next_scalar(&at))
        cursor_store(&at, recipe->kind == GENERATOR_IOTA ? (number)at.index
                                                         : random_number(at.run->type, &state));
    return true;
}
