#include "import/text/input.h"

#include "base/buffer.h"
#include "base/memory.h"

#include <archive.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

/* A shorter file is read before a thread has started. A wait is short enough for Esc. */
enum { READ_BYTES = 64 * 1024, LONG_FILE = 256 * 1024, PATIENCE_MS = 50 };

struct input {
    int descriptor;
    int64_t size; /* negative unless it is a regular file */
    char *bytes;
    atomic_bool abandoned;
    struct archive *archive;
    struct slice block;   /* what is left of the last block */
    struct buffer joined; /* a line that lies across blocks */
    uint64_t lines;
    bool exhausted;
};

static bool archive_failed(struct input *input, struct error *err)
{
    int cause = archive_errno(input->archive);
    const char *text = archive_error_string(input->archive);
    if (cause > 0 && cause != EILSEQ) /* EILSEQ stands for a format error */
        return error_set(err, "%s", strerror(cause));
    return error_set(err, "damaged compressed data (%s)", text ? text : "it ends too early");
}

/* A pipe can stay silent for ever, so it is waited for in short spells. */
static la_ssize_t read_bytes(struct archive *archive, void *context, const void **bytes)
{
    struct input *input = context;
    struct pollfd pipe = {input->descriptor, POLLIN, 0};
    while (input->size < 0 && poll(&pipe, 1, PATIENCE_MS) == 0)
        if (input->abandoned)
            return 0;
    ssize_t count = TEMP_FAILURE_RETRY(read(input->descriptor, input->bytes, READ_BYTES));
    if (count < 0)
        archive_set_error(archive, errno, "cannot read");
    *bytes = input->bytes;
    return count;
}

static bool start_reading(struct input *input, struct error *err)
{
    struct archive_entry *entry;
    input->archive = memory_checked(archive_read_new());
    archive_read_support_filter_gzip(input->archive);
    archive_read_support_filter_zstd(input->archive);
    archive_read_support_filter_xz(input->archive);
    archive_read_support_filter_bzip2(input->archive);
    archive_read_support_format_raw(input->archive);
    archive_read_support_format_empty(input->archive);
    if (archive_read_open(input->archive, input, NULL, read_bytes, NULL) != ARCHIVE_OK)
        return archive_failed(input, err);
    int status = archive_read_next_header(input->archive, &entry);
    input->exhausted = status == ARCHIVE_EOF;
    return status == ARCHIVE_OK || status == ARCHIVE_EOF || archive_failed(input, err);
}

struct input *input_open(const char *path, struct error *err)
{
    int descriptor = strcmp(path, "-") == 0 ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) {
        error_set(err, "%s", strerror(errno));
        return NULL;
    }
    struct input *input = NEW(struct input, 1);
    struct stat status;
    input->descriptor = descriptor;
    input->size = fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode) ? status.st_size : -1;
    input->bytes = memory_resized(NULL, READ_BYTES, 1);
    if (start_reading(input, err))
        return input;
    input_close(input);
    return NULL;
}

void input_close(struct input *input)
{
    archive_read_free(input->archive);
    close(input->descriptor);
    buffer_free(&input->joined);
    free(input->bytes);
    free(input);
}

static enum input_status read_block(struct input *input, struct error *err)
{
    const void *bytes = NULL;
    size_t size = 0;
    la_int64_t offset;
    int status = input->exhausted ? ARCHIVE_EOF
                                  : archive_read_data_block(input->archive, &bytes, &size, &offset);
    input->block = (struct slice){bytes, status == ARCHIVE_OK ? size : 0};
    input->exhausted = status != ARCHIVE_OK;
    if (status == ARCHIVE_OK || status == ARCHIVE_EOF)
        return status == ARCHIVE_OK ? INPUT_LINE : INPUT_END;
    archive_failed(input, err);
    return archive_filter_count(input->archive) > 1 ? INPUT_CUT : INPUT_FAILED;
}

/* Takes the block up to its next newline, or all of it. */
static bool take_from_block(struct input *input, struct slice *text)
{
    struct slice block = input->block;
    const char *newline = block.length ? memchr(block.at, '\n', block.length) : NULL;
    *text = (struct slice){block.at, newline ? (size_t)(newline - block.at) : block.length};
    input->block = newline ? slice_from(block, text->length + 1) : (struct slice){0};
    return newline != NULL;
}

static enum input_status join_blocks(struct input *input, struct line *line, struct error *err)
{
    buffer_clear(&input->joined);
    buffer_add(&input->joined, line->text);
    while (!line->terminated) {
        enum input_status status = read_block(input, err);
        if (status == INPUT_END && input->joined.length > 0)
            break;
        if (status != INPUT_LINE)
            return status;
        line->terminated = take_from_block(input, &line->text);
        buffer_add(&input->joined, line->text);
        if (input->joined.length > INPUT_LONGEST_LINE) {
            error_set(err, "a line is longer than %d MiB: is this a text trace?",
                      INPUT_LONGEST_LINE >> 20);
            return INPUT_FAILED;
        }
    }
    line->text = buffer_slice(&input->joined);
    return INPUT_LINE;
}

static void strip(struct slice *text)
{
    while (text->length > 0 && text->at[text->length - 1] == '\r')
        text->length--;
    if (text->length > 0 && text->at[0] == '\xef')
        slice_skip(text, "\xef\xbb\xbf");
}

enum input_status input_next(struct input *input, struct line *line, struct error *err)
{
    line->number = ++input->lines;
    line->terminated = take_from_block(input, &line->text);
    enum input_status status = line->terminated ? INPUT_LINE : join_blocks(input, line, err);
    strip(&line->text);
    return status;
}

bool input_next_ready(struct input *input, struct slice *text)
{
    if (!take_from_block(input, text)) {
        input->block = *text;
        return false;
    }
    input->lines++;
    strip(text);
    return true;
}

struct slice input_ready(const struct input *input)
{
    return input->block;
}

bool input_is_long(const struct input *input)
{
    return input->size < 0 || input->size > LONG_FILE;
}

struct progress_update input_progress(const struct input *input)
{
    la_int64_t taken = archive_filter_bytes(input->archive, -1);
    return (struct progress_update){
        "Reading", input->size > 0 ? (double)taken / (double)input->size : -1, (uint64_t)taken};
}

void input_abandon(struct input *input)
{
    input->abandoned = true;
}
