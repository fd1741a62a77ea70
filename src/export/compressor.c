#include "export/compressor.h"

#include "base/array.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>

static const struct method {
    const char *suffix;
    int filter;
} methods[] = {
    {.suffix = ".gz", .filter = ARCHIVE_FILTER_GZIP},
    {.suffix = ".zst", .filter = ARCHIVE_FILTER_ZSTD},
    {.suffix = ".xz", .filter = ARCHIVE_FILTER_XZ},
    {.suffix = ".bz2", .filter = ARCHIVE_FILTER_BZIP2},
};

static const struct method *method_for(const char *path)
{
    const char *suffix = strrchr(path, '.');
    for (size_t i = 0; suffix && i < COUNT_OF(methods); i++)
        if (strcasecmp(suffix, methods[i].suffix) == 0)
            return &methods[i];
    return NULL;
}

size_t compressor_suffix_length(const char *path)
{
    const struct method *method = method_for(path);
    return method ? strlen(method->suffix) : 0;
}

static int failure_of(struct archive *compressor, bool done)
{
    return done ? 0 : archive_errno(compressor) > 0 ? archive_errno(compressor) : EIO;
}

int compressor_open(struct archive **compressor, const char *path, int descriptor)
{
    struct archive *archive = *compressor = memory_checked(archive_write_new());
    struct archive_entry *entry = memory_checked(archive_entry_new());
    archive_entry_set_filetype(entry, AE_IFREG);
    bool done = archive_write_add_filter(archive, method_for(path)->filter) == ARCHIVE_OK &&
                archive_write_set_format_raw(archive) == ARCHIVE_OK &&
                archive_write_set_bytes_in_last_block(archive, 1) == ARCHIVE_OK &&
                archive_write_open_fd(archive, descriptor) == ARCHIVE_OK &&
                archive_write_header(archive, entry) == ARCHIVE_OK;
    archive_entry_free(entry);
    return failure_of(archive, done);
}

int compressor_write(struct archive *compressor, struct slice bytes)
{
    return failure_of(compressor, archive_write_data(compressor, bytes.at, bytes.length) ==
                                      (la_ssize_t)bytes.length);
}

int compressor_close(struct archive *compressor)
{
    int failure = failure_of(compressor, archive_write_close(compressor) == ARCHIVE_OK);
    archive_write_free(compressor);
    return failure;
}
