#include "core/kernel_log.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include "core/basics.h"

/* Widths and precisions may come from a kernel's data, so they are capped. */
enum { MAX_FIELD = 1024 };

typedef struct {
    const uint64_t *next;
    uint32_t left;
} value_list;

/* %[flags][width][.precision][vN][length]kind */
typedef struct {
    char flags[8];
    int width;
    int precision; /* negative: none */
    int elements;
    int bits;
    char kind;
} conversion;

static uint64_t take_value(value_list *values)
{
    if (values->left == 0)
        return 0;
    values->left--;
    return *values->next++;
}

static bool skip_prefix(const char **text, const char *prefix)
{
    size_t length = strlen(prefix);
    bool found = strncmp(*text, prefix, length) == 0;
    *text += found ? length : 0;
    return found;
}

static int parse_number(const char **text, value_list *values)
{
    if (skip_prefix(text, "*")) {
        int given = (int)take_value(values);
        return MAX(-MAX_FIELD, MIN(given, MAX_FIELD));
    }
    int number = 0;
    for (; **text >= '0' && **text <= '9'; ++*text)
        number = MIN(number * 10 + (**text - '0'), MAX_FIELD);
    return number;
}

static int parse_length(const char **text)
{
    static const struct {
        const char *prefix;
        int bits;
    } lengths[] = {{"hh", 8}, {"hl", 32}, {"h", 16}, {"ll", 64},
                   {"l", 64}, {"z", 64},  {"j", 64}, {"t", 64}};
    for (size_t i = 0; i < COUNT_OF(lengths); i++)
        if (skip_prefix(text, lengths[i].prefix))
            return lengths[i].bits;
    return 32;
}

/* `*text` starts just after the percent sign and ends after the conversion. */
static conversion parse_conversion(const char **text, value_list *values)
{
    conversion parsed = {.precision = -1, .elements = 1};
    size_t flag_count = strspn(*text, "-+ #0");
    memcpy(parsed.flags, *text, MIN(flag_count, sizeof parsed.flags - 1));
    *text += flag_count;
    parsed.width = parse_number(text, values);
    if (skip_prefix(text, "."))
        parsed.precision = parse_number(text, values);
    if (skip_prefix(text, "v"))
        parsed.elements = parse_number(text, values);
    parsed.bits = parse_length(text);
    parsed.kind = **text;
    *text += parsed.kind != '\0';
    return parsed;
}

static void print_value(FILE *out, const conversion *how, uint64_t value)
{
    bool is_integer = strchr("diouxX", how->kind);
    char format[sizeof how->flags + sizeof "%*.*lld"];
    snprintf(format, sizeof format, "%%%s*.*%s%c", how->flags, is_integer ? "ll" : "", how->kind);

    int unused = 64 - how->bits;
    if (how->kind == 'c') {
        fprintf(out, format, how->width, -1, (int)(unsigned char)value);
    } else if (how->kind == 'p') {
        fprintf(out, format, how->width, -1, (void *)(uintptr_t)value);
    } else if (how->kind == 'd' || how->kind == 'i') {
        fprintf(out, format, how->width, how->precision, (long long)(value << unused) >> unused);
    } else if (is_integer) {
        fprintf(out, format, how->width, how->precision,
                (unsigned long long)(value << unused) >> unused);
    } else {
        uint32_t bits = (uint32_t)value;
        float number;
        memcpy(&number, &bits, sizeof number);
        fprintf(out, format, how->width, how->precision, (double)number);
    }
}

/* Returns the text that follows the conversion at `start`. */
static const char *print_conversion(FILE *out, const char *start, value_list *values)
{
    const char *end = start + 1;
    conversion how = parse_conversion(&end, values);
    bool known = how.kind != '\0' && strchr("diouxXcpaAeEfFgG", how.kind);
    if (how.kind == '%') {
        fputc('%', out);
    } else if (!known || how.elements < 1 || (uint32_t)how.elements > values->left) {
        take_value(values);
        fwrite(start, 1, (size_t)(end - start), out);
    } else {
        for (int i = 0; i < how.elements; i++) {
            fputs(i > 0 ? "," : "", out);
            print_value(out, &how, take_value(values));
        }
    }
    return end;
}

void kernel_log_format(FILE *out, const char *format, const uint64_t *values, uint32_t count)
{
    value_list list = {values, count};
    while (*format) {
        if (*format == '%')
            format = print_conversion(out, format, &list);
        else
            fputc(*format++, out);
    }
}

void kernel_log_print(const char *format, const uint64_t *values, uint32_t count)
{
    char *line = NULL;
    size_t length = 0;
    FILE *out = open_memstream(&line, &length);
    if (!out)
        return;
    kernel_log_format(out, format, values, count);
    if (fflush(out) == 0 && (length == 0 || line[length - 1] != '\n'))
        fputc('\n', out);
    if (fclose(out) == 0)
        fwrite(line, 1, length, stderr);
    free(line);
}
