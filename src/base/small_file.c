#include "base/small_file.h"

#include "base/hash.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

/* It reads no more than the file's size, which is 0 for the endless ones under /proc. */
bool small_file_read(const char *path, struct buffer *bytes, struct error *err)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return error_set(err, "%s", strerror(errno));
    if (!S_ISREG(status.st_mode))
        return error_set(err, "it is no regular file");
    if (status.st_size > LARGEST_SMALL_FILE)
        return error_set(err, "it is larger than %d MiB", LARGEST_SMALL_FILE >> 20);
    int file = open(path, O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
    size_t size = (size_t)status.st_size;
    bool is_read = file >= 0 && read(file, buffer_extend(bytes, size), size) == status.st_size;
    if (!is_read)
        error_set(err, "%s", file < 0 ? strerror(errno) : "it cannot be read whole");
    if (file >= 0)
        close(file);
    return is_read;
}

uint64_t small_file_hash(struct slice bytes)
{
    return XXH3_64bits(bytes.at, bytes.length) | 1;
}

bool file_is_newer(const char *path, const char *other)
{
    struct stat one;
    struct stat two;
    return stat(path, &one) == 0 && stat(other, &two) == 0 && one.st_mtime > two.st_mtime;
}
