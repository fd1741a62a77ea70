#include "export/output.h"

#include "base/memory.h"
#include "base/spill.h"
#include "base/text.h"
#include "compress/codec.h"
#include "export/staging.h"
#include "model/lanes/lanes.h"

#include <assert.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

/* Enough to make the cost of a write negligible. */
enum { FLUSH_BYTES = 256 * 1024, COMPRESSED_BLOCK = 32 * 1024 };

/* Short enough for Esc to seem instant. */
enum { PATIENCE_MS = 50 };

static bool is_standard(const char *path)
{
    return strcmp(path, "-") == 0;
}

static bool stat_path(const char *path, int standard_descriptor, struct stat *status)
{
    return (is_standard(path) ? fstat(standard_descriptor, status) : stat(path, status)) == 0;
}

static bool is_the_input(const struct destination *destination)
{
    struct stat in;
    struct stat out;
    if (!stat_path(destination->path, STDOUT_FILENO, &out) || !S_ISREG(out.st_mode))
        return false;
    for (size_t i = 0; i < destination->inputs.count; i++)
        if (stat_path(destination->inputs.at[i], STDIN_FILENO, &in) && in.st_dev == out.st_dev &&
            in.st_ino == out.st_ino)
            return true;
    return false;
}

bool output_would_replace(const struct destination *destination)
{
    struct stat status;
    return !is_standard(destination->path) && stat(destination->path, &status) == 0 &&
           S_ISREG(status.st_mode) && !is_the_input(destination);
}

/* A symbolic link keeps pointing to the file. The umask or a default ACL sets a new file's mode. */
static int open_temporary(struct output *output, bool exists)
{
    const char *path = output->destination.path;
    output->target = exists ? realpath(path, NULL) : memory_string(path);
    if (!output->target || (exists && access(path, W_OK) != 0))
        return -1;
    output->staging = staging_new(output->target);
    if (!output->staging)
        return -1;
    output->temporary = text_printf("%s/new", output->staging);
    return open(output->temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, DEFFILEMODE);
}

static void free_paths(struct output *output)
{
    staging_remove(output->staging);
    memory_free(output->target);
    memory_free(output->temporary);
}

static struct progress_update progress_of(const struct output *output)
{
    return (struct progress_update){
        .work = "Writing",
        .fraction = output->expected > 0 ? (double)output->records / (double)output->expected : -1,
        .bytes = output->written};
}

/* A FIFO can go without a reader for ever, so it is waited for in spells that can be stopped. */
static int open_stream(struct output *output, const struct stat *status)
{
    for (;;) {
        int descriptor = open(output->destination.path, O_WRONLY | O_CLOEXEC | O_NONBLOCK);
        if (descriptor >= 0 || errno != ENXIO || !S_ISFIFO(status->st_mode))
            return descriptor;
        poll(NULL, 0, PATIENCE_MS);
        if (!progress_report(
                output->destination.progress,
                (struct progress_update){.work = "Waiting for a reader", .fraction = -1})) {
            errno = ECANCELED;
            return -1;
        }
    }
}

static bool fail(const struct output *output, int cause, struct error *err)
{
    const char *path = output->destination.path;
    return error_set(err, "%s: %s", is_standard(path) ? "(standard output)" : path,
                     strerror(cause));
}

bool output_is_file(const struct destination *destination)
{
    struct stat status;
    return !is_standard(destination->path) &&
           (stat(destination->path, &status) != 0 || S_ISREG(status.st_mode));
}

bool output_check(const struct destination *destination, struct error *err)
{
    const char *path = destination->path;
    if (is_the_input(destination))
        return error_set(err, "%s: this is the trace being read; choose another name", path);
    if (!destination->replace && output_would_replace(destination))
        return error_set(err, "%s: the file exists; use --force to replace it", path);
    return true;
}

bool output_open(struct output *output, const struct destination *destination, struct error *err)
{
    const char *path = destination->path;
    *output = (struct output){.destination = *destination};
    if (!output_check(destination, err))
        return false;
    struct stat status;
    bool exists = stat(path, &status) == 0;
    if (is_standard(path))
        output->descriptor = dup(STDOUT_FILENO);
    else if (!output_is_file(destination)) /* a device or a pipe cannot be swapped */
        output->descriptor = open_stream(output, &status);
    else
        output->descriptor = open_temporary(output, exists);
    if (output->descriptor >= 0) {
        output->codec = codec_for_path(path);
        output->encoder = output->codec ? output->codec->encoder.open() : NULL;
        return true;
    }
    fail(output, errno, err);
    free_paths(output);
    return false;
}

/* A reader may stop reading, so a full pipe is waited for in spells too. */
static void write_all(struct output *output, struct slice rest)
{
    while (output->failure == 0 && rest.length > 0) {
        ssize_t written = write(output->descriptor, rest.at, rest.length);
        if (written >= 0)
            rest = slice_from(rest, (size_t)written);
        else if (errno == EAGAIN)
            poll(&(struct pollfd){.fd = output->descriptor, .events = POLLOUT}, 1, PATIENCE_MS);
        else if (errno != EINTR)
            output->failure = errno;
        if (output->failure == 0 &&
            !progress_report(output->destination.progress, progress_of(output)))
            output->failure = ECANCELED;
    }
}

static void write_compressed(struct output *output, struct slice text, bool finish)
{
    char block[COMPRESSED_BLOCK];
    struct codec_buffers buffers = {
        .in = text, .out = block, .size = sizeof block, .finish = finish};
    enum codec_status status = CODEC_GOING;
    while (output->failure == 0 && (finish ? status != CODEC_ENDED : buffers.in.length > 0)) {
        buffers.filled = 0;
        status = output->codec->encoder.step(output->encoder, &buffers);
        assert(status != CODEC_DAMAGED);
        write_all(output, (struct slice){block, buffers.filled});
    }
}

static void flush(struct output *output, bool finish)
{
    lanes_check_open_files();
    output->written += output->text.length;
    if (output->codec)
        write_compressed(output, buffer_slice(&output->text), finish);
    else
        write_all(output, buffer_slice(&output->text));
    buffer_clear(&output->text);
}

bool output_continue(struct output *output)
{
    output->records++;
    if (output->text.length >= FLUSH_BYTES)
        flush(output, false);
    return output->failure == 0;
}

/* Returns an errno, or 0. */
static int put_in_place(const struct output *output)
{
    if (!staging_seal(output->temporary, output->target))
        return errno;
    if (!output->destination.replace && output_would_replace(&output->destination))
        return EEXIST; /* it appeared while we wrote */
    if (rename(output->temporary, output->target) != 0)
        return errno;
    staging_sync_parent(output->target);
    return 0;
}

bool output_close(struct output *output, struct error *err)
{
    flush(output, true);
    if (output->codec)
        output->codec->encoder.close(output->encoder);
    if (close(output->descriptor) != 0 && output->failure == 0)
        output->failure = errno;
    if (output->temporary && output->failure == 0)
        output->failure = put_in_place(output);
    free_paths(output);
    buffer_free(&output->text);
    return output->failure == 0 || fail(output, output->failure, err);
}

void output_spill_beside(const struct destination *destination)
{
    const char *path = destination->path;
    char *folder = text_printf("%.*s.", (int)(basename(path) - path), path);
    if (output_is_file(destination))
        spill_set_folder(folder);
    memory_free(folder);
}
