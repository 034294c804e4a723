#include "core/file.h"

#include "core/basics.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static bool read_to_end(int file, blob *content)
{
    struct stat status;
    if (fstat(file, &status) != 0)
        return false;
    /* One byte for the final zero, and one so that the read which finds the end has room. */
    for (size_t capacity = MAX((size_t)status.st_size + 2, 4096);; capacity *= 2) {
        char *data = realloc(content->data, capacity);
        if (!data)
            return false;
        content->data = data;
        while (content->size + 1 < capacity) {
            ssize_t count =
                TEMP_FAILURE_RETRY(read(file, data + content->size, capacity - content->size - 1));
            if (count <= 0) {
                data[content->size] = '\0';
                return count == 0;
            }
            content->size += (size_t)count;
        }
    }
}

bool file_read(const char *path, blob *out)
{
    *out = (blob){0};
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return false;
    bool succeeded = read_to_end(file, out);
    close(file);
    if (!succeeded) {
        free(out->data);
        *out = (blob){0};
    }
    return succeeded;
}

static bool write_part(int file, struct iovec part)
{
    for (size_t done = 0; done < part.iov_len;) {
        ssize_t count = TEMP_FAILURE_RETRY(
            write(file, (const char *)part.iov_base + done, part.iov_len - done));
        if (count < 0)
            return false;
        done += (size_t)count;
    }
    return true;
}

static bool write_and_close(int file, const struct iovec *parts, size_t count)
{
    bool succeeded = true;
    for (size_t i = 0; i < count && succeeded; i++)
        succeeded = write_part(file, parts[i]);
    return close(file) == 0 && succeeded;
}

/* `old` describes the file that is being replaced, if there is one. */
static bool replace(const char *path, const struct stat *old, const struct iovec *parts,
                    size_t count)
{
    /* Not mkstemp(), which would hide the result from the user's group. */
    char *temporary;
    if (asprintf(&temporary, "%s.%x-%" PRIx64 ".tmp", path, gettid(), clock_nanoseconds()) < 0)
        return false;
    mode_t mode = old ? old->st_mode & ACCESSPERMS : DEFFILEMODE;
    int file = open(temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    bool succeeded =
        file >= 0 && write_and_close(file, parts, count) && rename(temporary, path) == 0;
    if (!succeeded && file >= 0) {
        int reason = errno;
        unlink(temporary);
        errno = reason;
    }
    free(temporary);
    return succeeded;
}

bool file_write_parts(const char *path, const struct iovec *parts, size_t count)
{
    struct stat old;
    if (stat(path, &old) != 0)
        return replace(path, NULL, parts, count);
    if (!S_ISREG(old.st_mode)) {
        int file = open(path, O_WRONLY | O_CLOEXEC);
        return file >= 0 && write_and_close(file, parts, count);
    }
    char *link_target = realpath(path, NULL);
    bool succeeded = link_target && replace(link_target, &old, parts, count);
    free(link_target);
    return succeeded;
}

bool file_write(const char *path, const void *bytes, size_t size)
{
    return file_write_parts(path, &(struct iovec){(void *)bytes, size}, 1);
}
