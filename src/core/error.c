#include "core/error.h"

#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct sprue_error {
    atomic_uint references;
    sprue_status status;
    sprue_rule rule;
    sprue_location location;
    const char *message;
    char storage[]; /* the message, then the file name */
};

/* Never freed or changed. */
static sprue_error out_of_memory = {
    .status = SPRUE_ERROR_OUT_OF_MEMORY,
    .message = "error: out of memory",
};

sprue_status fail_out_of_memory(sprue_error **error)
{
    if (error)
        *error = &out_of_memory;
    return SPRUE_ERROR_OUT_OF_MEMORY;
}

static sprue_status store(sprue_error **error, sprue_status status, sprue_rule rule,
                          sprue_location at, const char *text)
{
    size_t length = strlen(text);
    while (length && text[length - 1] == '\n')
        length--;
    size_t file_size = at.file ? strlen(at.file) + 1 : 0;
    sprue_error *made = calloc(1, sizeof *made + length + 1 + file_size);
    if (!made)
        return fail_out_of_memory(error);

    atomic_init(&made->references, 1);
    made->status = status;
    made->rule = rule;
    made->message = memcpy(made->storage, text, length);
    made->location = at;
    if (at.file)
        made->location.file = memcpy(made->storage + length + 1, at.file, file_size);
    *error = made;
    return status;
}

sprue_status fail_verbatim(sprue_error **error, sprue_status status, sprue_location at,
                           const char *text)
{
    return error ? store(error, status, SPRUE_RULE_NONE, at, text) : status;
}

sprue_status vfail_at(sprue_error **error, sprue_status status, sprue_rule rule, sprue_location at,
                      const char *format, va_list arguments)
{
    if (!error)
        return status;
    char *text = NULL;
    size_t length = 0;
    FILE *stream = open_memstream(&text, &length);
    if (!stream)
        return fail_out_of_memory(error);

    if (at.file)
        fprintf(stream, "%s:%u:%u: ", at.file, at.line, at.column);
    fputs("error: ", stream);
    vfprintf(stream, format, arguments);
    if (rule != SPRUE_RULE_NONE)
        fprintf(stream, " [%s]", sprue_rule_name(rule));

    bool written = fclose(stream) == 0;
    status = written ? store(error, status, rule, at, text) : fail_out_of_memory(error);
    free(text);
    return status;
}

sprue_status fail_at(sprue_error **error, sprue_status status, sprue_rule rule, sprue_location at,
                     const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    status = vfail_at(error, status, rule, at, format, arguments);
    va_end(arguments);
    return status;
}

sprue_status fail_with(sprue_error **error, sprue_status status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    status = vfail_at(error, status, SPRUE_RULE_NONE, (sprue_location){0}, format, arguments);
    va_end(arguments);
    return status;
}

void error_add_note(sprue_error **error, const char *format, ...)
{
    char *note, *text;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&note, format, arguments);
    va_end(arguments);
    if (length < 0)
        return;

    sprue_error *plain = *error;
    if (asprintf(&text, "%s\nnote: %s", plain->message, note) >= 0) {
        if (store(error, plain->status, plain->rule, plain->location, text) == plain->status)
            sprue_error_release(plain);
        else
            *error = plain;
        free(text);
    }
    free(note);
}

sprue_status sprue_error_status(const sprue_error *error)
{
    return error->status;
}

sprue_rule sprue_error_rule(const sprue_error *error)
{
    return error->rule;
}

const char *sprue_error_message(const sprue_error *error)
{
    return error->message;
}

sprue_location sprue_error_location(const sprue_error *error)
{
    return error->location;
}

sprue_error *sprue_error_retain(sprue_error *error)
{
    if (error && error != &out_of_memory)
        atomic_fetch_add(&error->references, 1);
    return error;
}

void sprue_error_release(sprue_error *error)
{
    if (error && error != &out_of_memory && atomic_fetch_sub(&error->references, 1) == 1)
        free(error);
}
