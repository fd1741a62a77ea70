#include "import/text/file_reader.h"

#include "base/array.h"
#include "base/numeric.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <sys/inotify.h>
#include <sys/stat.h>
#include <unistd.h>

/* inotify does not see what other hosts write to a shared file system, so we also look this often.
 */
enum { LOOK_EVERY_MS = 2000 };

static bool is_standard_input(const char *path)
{
    return strcmp(path, "-") == 0;
}

/* A followed file may be removed, and written anew by the next run. */
static int open_path(const char *path, bool follows)
{
    int descriptor;
    while ((descriptor = open(path, O_RDONLY | O_CLOEXEC)) < 0 && follows && errno == ENOENT)
        poll(NULL, 0, LOOK_EVERY_MS);
    return descriptor;
}

bool file_reader_open(struct file_reader *reader, const char *path, bool follows, struct error *err)
{
    struct stat status;
    int descriptor = is_standard_input(path) ? dup(STDIN_FILENO) : open_path(path, follows);
    if (descriptor < 0)
        return error_set(err, "%s", strerror(errno));
    *reader = (struct file_reader){
        .path = is_standard_input(path) ? "/dev/stdin" : path,
        .descriptor = descriptor,
        .size = fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode) ? status.st_size : -1,
        .follows = follows,
        .abandon = -1,
        .changes = -1};
    if (file_reader_may_stall(reader))
        reader->abandon = eventfd(0, EFD_CLOEXEC);
    if (follows && reader->size >= 0) {
        reader->changes = inotify_init1(IN_CLOEXEC | IN_NONBLOCK);
        inotify_add_watch(reader->changes, reader->path, IN_MODIFY | IN_ATTRIB | IN_MOVE_SELF);
    }
    return true;
}

void file_reader_close(struct file_reader *reader)
{
    const int descriptors[] = {reader->descriptor, reader->abandon, reader->changes};
    for (size_t i = 0; i < COUNT_OF(descriptors); i++)
        if (descriptors[i] >= 0)
            close(descriptors[i]);
}

/* False if the wait was called off. */
static bool await(const struct file_reader *reader, int descriptor, int patience_ms)
{
    struct pollfd sources[] = {{.fd = reader->abandon, .events = POLLIN},
                               {.fd = descriptor, .events = POLLIN}};
    TEMP_FAILURE_RETRY(poll(sources, COUNT_OF(sources), patience_ms));
    return sources[0].revents == 0;
}

/* A file that was written anew may have grown past the old length already, so its bytes are
 * compared. One that was only removed may still be written to. */
static bool is_replaced(const struct file_reader *reader)
{
    struct stat own;
    struct stat named;
    char bytes[REMEMBERED_BYTES];
    off_t place = lseek(reader->descriptor, 0, SEEK_CUR) - (off_t)reader->last_count;
    return (fstat(reader->descriptor, &own) == 0 && stat(reader->path, &named) == 0 &&
            (own.st_ino != named.st_ino || own.st_dev != named.st_dev)) ||
           pread(reader->descriptor, bytes, reader->last_count, place) !=
               (ssize_t)reader->last_count ||
           memcmp(bytes, reader->last_bytes, reader->last_count) != 0;
}

static void remember(struct file_reader *reader, const char *bytes, size_t count)
{
    size_t added = MIN(count, (size_t)REMEMBERED_BYTES);
    size_t kept = MIN(reader->last_count, REMEMBERED_BYTES - added);
    memmove(reader->last_bytes, reader->last_bytes + reader->last_count - kept, kept);
    memcpy(reader->last_bytes + kept, bytes + count - added, added);
    reader->last_count = kept + added;
}

static bool await_change(const struct file_reader *reader)
{
    char events[4096];
    bool goes_on = await(reader, reader->changes, LOOK_EVERY_MS);
    while (read(reader->changes, events, sizeof events) > 0)
        continue;
    return goes_on;
}

enum input_status file_reader_read(struct file_reader *reader, char *out, size_t room,
                                   size_t *count, struct error *err)
{
    bool may_grow = reader->follows && reader->size >= 0;
    ssize_t added = 0;
    if (reader->size < 0 && !await(reader, reader->descriptor, -1))
        return INPUT_STOPPED;
    for (;;) {
        if (may_grow && is_replaced(reader))
            return INPUT_REPLACED;
        added = TEMP_FAILURE_RETRY(read(reader->descriptor, out + *count, room));
        if (added != 0 || !may_grow)
            break;
        if (!await_change(reader))
            return INPUT_STOPPED;
    }
    if (added < 0) {
        error_set(err, "%s", strerror(errno));
        return INPUT_FAILED;
    }
    remember(reader, out + *count, (size_t)added);
    *count += (size_t)added;
    reader->bytes_read += (uint64_t)added;
    return added > 0 ? INPUT_LINE : INPUT_END;
}

void file_reader_abandon(struct file_reader *reader)
{
    if (reader->abandon >= 0)
        eventfd_write(reader->abandon, 1);
}
