#include "record/stream.h"

#include "record/process.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

/* Windows double in size, so a thread that makes few calls takes little room. */
enum { FIRST_WINDOW = 64 << 10, LARGEST_WINDOW = 1 << 20 };

static struct stream *_Atomic streams;
static _Atomic int64_t room = INT64_MAX;

void streams_limit(int64_t bytes)
{
    room = bytes;
}

/* A program may close descriptors that are not its own, and the number then goes to another file.
 */
static bool owns_file(const struct stream *stream)
{
    struct stat status;
    errno = EBADF;
    return fstat(stream->file, &status) == 0 && status.st_ino == stream->inode;
}

/* The room is booked first, since a full disk would otherwise show as a signal. So would a file
 * that passes `ulimit -f`. */
static uint8_t *map_window(const struct stream *stream, off_t offset, size_t size)
{
    struct rlimit limit = {RLIM_INFINITY, RLIM_INFINITY};
    getrlimit(RLIMIT_FSIZE, &limit);
    if (!owns_file(stream))
        return MAP_FAILED;
    int failure = (rlim_t)offset + size > limit.rlim_cur ? EFBIG : EINTR;
    while (failure == EINTR)
        failure = posix_fallocate(stream->file, offset, (off_t)size);
    errno = failure;
    return failure ? MAP_FAILED
                   : mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, stream->file, offset);
}

static void begin_block(struct stream *stream, uint8_t *block)
{
    stream->cursor = block;
    stream->block_end = block + BLOCK_PAYLOAD - 1; /* which leaves a byte for the padding */
}

static void change_window(struct stream *stream, uint8_t *window, size_t size)
{
    uint8_t *old = atomic_exchange(&stream->window, NULL);
    if (old)
        munmap(old, stream->window_size);
    stream->window_offset += (off_t)stream->window_size;
    stream->window_size = size;
    stream->window = window;
    begin_block(stream, window ? window : stream->spare);
}

bool stream_open(struct stream *stream, const char *path)
{
    struct stat status = {0};
    begin_block(stream, stream->spare);
    stream->file = open(path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (stream->file < 0 || fstat(stream->file, &status) != 0)
        return false;
    stream->inode = status.st_ino;
    uint8_t *window = map_window(stream, 0, FIRST_WINDOW);
    if (window == MAP_FAILED) {
        int failure = errno;
        close(stream->file);
        unlink(path);
        errno = failure;
        return false;
    }
    room -= FIRST_WINDOW;
    change_window(stream, window, FIRST_WINDOW);
    stream->next = streams;
    while (!atomic_compare_exchange_weak(&streams, &stream->next, stream)) {
    }
    PUT_TEXT(stream, MARK, RECORDING_MARK, RECORDING_VERSION);
    return true;
}

static void seal(const struct stream *stream, uint8_t *block)
{
    *stream->cursor = RECORD_PADDING;
    uint32_t checksum =
        block_checksum(block, (uint64_t)(stream->window_offset + (block - stream->window)));
    memcpy(block + BLOCK_PAYLOAD, &checksum, sizeof checksum);
}

/* A block is sealed only once the next one exists, so a file that ends with a seal was cut off. */
void stream_next_block(struct stream *stream)
{
    if (!stream->window) {
        begin_block(stream, stream->spare);
        return;
    }
    uint8_t *block = stream->block_end + 1 - BLOCK_PAYLOAD;
    if (block + RECORDING_BLOCK < stream->window + stream->window_size) {
        seal(stream, block);
        begin_block(stream, block + RECORDING_BLOCK);
        return;
    }
    size_t size = stream->window_size < LARGEST_WINDOW ? 2 * stream->window_size : LARGEST_WINDOW;
    bool is_allowed = atomic_fetch_sub(&room, (int64_t)size) >= (int64_t)size;
    uint8_t *window =
        is_allowed ? map_window(stream, stream->window_offset + (off_t)stream->window_size, size)
                   : MAP_FAILED;
    if (window == MAP_FAILED)
        process_stop(is_allowed ? strerror(errno) : "it has reached its size limit");
    else
        seal(stream, block);
    change_window(stream, window == MAP_FAILED ? NULL : window, size);
}

void stream_put_text(struct stream *stream, enum record_kind kind, const char *text,
                     const int64_t *numbers, size_t count)
{
    size_t length = strnlen(text, LONGEST_RECORD_TEXT);
    uint8_t *at = stream_reserve(stream, 1 + (count + 1) * LONGEST_NUMBER + length);
    at = encode_numbers(encode_numbers(at, numbers, count), &(int64_t){(int64_t)length}, 1);
    stream_commit(stream, kind, mempcpy(at, text, length));
}

void stream_close(struct stream *stream)
{
    stream_put(stream, RECORD_CLOSED, NULL, 0);
    if (!stream->window)
        return;
    off_t length = stream->window_offset + (stream->cursor - stream->window);
    change_window(stream, NULL, 0);
    if (owns_file(stream) && ftruncate(stream->file, length) == 0)
        close(atomic_exchange(&stream->file, -1));
}

void streams_flush(void)
{
    for (const struct stream *stream = streams; stream; stream = stream->next)
        sync_file_range(stream->file, 0, 0, SYNC_FILE_RANGE_WRITE);
}

bool streams_rescue(const void *address)
{
    for (const struct stream *stream = streams; stream; stream = stream->next) {
        uint8_t *window = stream->window;
        if (window && (uintptr_t)address - (uintptr_t)window < stream->window_size)
            return mmap(window, stream->window_size, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0) != MAP_FAILED;
    }
    return false;
}
