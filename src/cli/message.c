#include "cli/message.h"

#include "cli/commands.h"
#include "core/basics.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_NAMES_LISTED = 40 };

__attribute__((format(printf, 2, 0))) static void say(sprue_location at, const char *format,
                                                      va_list arguments)
{
    if (at.file)
        fprintf(stderr, "%s:%u:%u: ", at.file, at.line, at.column);
    fputs("error: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
}

bool complain(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    say((sprue_location){0}, format, arguments);
    va_end(arguments);
    return false;
}

bool complain_at(sprue_location at, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    say(at, format, arguments);
    va_end(arguments);
    return false;
}

bool report(sprue_error *error)
{
    fprintf(stderr, "%s\n", sprue_error_message(error));
    sprue_error_release(error);
    return false;
}

static size_t edit_distance(const char *from, const char *to)
{
    size_t length = strlen(to);
    size_t *row = checked(calloc(length + 1, sizeof *row));
    for (size_t j = 0; j <= length; j++)
        row[j] = j;
    for (; *from; from++) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= length; j++) {
            size_t replaced = diagonal + (*from != to[j - 1]);
            diagonal = row[j];
            row[j] = MIN(replaced, MIN(row[j], row[j - 1]) + 1);
        }
    }
    size_t distance = row[length];
    free(row);
    return distance;
}

typedef struct candidate {
    const char *name;
    size_t distance;
} candidate;

static int nearest_first(const void *left, const void *right)
{
    const candidate *a = left, *b = right;
    if (a->distance != b->distance)
        return a->distance < b->distance ? -1 : 1;
    return strcmp(a->name, b->name);
}

bool list_names(const char *plural, const char *const *names, size_t count, const char *typed)
{
    if (count == 0) {
        fprintf(stderr, "note: it has no %s\n", plural);
        return false;
    }
    candidate *candidates = checked(calloc(count, sizeof *candidates));
    for (size_t i = 0; i < count; i++)
        candidates[i] = (candidate){names[i], typed ? edit_distance(typed, names[i]) : 0};
    if (count > MOST_NAMES_LISTED)
        qsort(candidates, count, sizeof *candidates, nearest_first);

    fprintf(stderr, "note: its %s are:", plural);
    for (size_t i = 0; i < MIN(count, MOST_NAMES_LISTED); i++)
        fprintf(stderr, "%s %s", i ? "," : "", candidates[i].name);
    if (count > MOST_NAMES_LISTED)
        fprintf(stderr, " and %zu more, which 'sprue inspect' lists", count - MOST_NAMES_LISTED);
    fputc('\n', stderr);
    free(candidates);
    return false;
}

void *checked(void *allocation)
{
    if (!allocation) {
        complain("out of memory");
        exit(EXIT_NOTHING_RAN);
    }
    return allocation;
}
