/* A file is a row of chunks of one size. Each has a header and then records: a byte for the type, a
 * length, and so many bytes. */
#include "import/otf2/framing.h"

#include "base/memory.h"
#include "base/numeric.h"
#include "base/small_file.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    END_OF_CHUNK = 0,
    END_OF_BUFFER = 1,
    END_OF_FILE = 2,
    CHUNK_HEADER = 3,
    TIMESTAMP = 5,
    ATTRIBUTES = 6
};
enum { LITTLE_END = 0x42, BIG_END = 0x23, LONG_LENGTH = 0xff };

/* The header's type and byte order are followed by the numbers of the first and last event. */
enum { NUMBER_BYTES = 8, HEADER_BYTES = 2 + 2 * NUMBER_BYTES };

struct chunk {
    uint8_t *at;
    size_t length;
    bool has_events;
    int failure; /* an errno, or 0 */
};

static uint64_t number_at(const struct chunk *chunk, size_t offset)
{
    uint64_t number = 0;
    for (size_t i = 0; i < NUMBER_BYTES; i++)
        number =
            number << 8 | chunk->at[offset + (chunk->at[1] == BIG_END ? i : NUMBER_BYTES - 1 - i)];
    return number;
}

/* These events, among them Enter and Leave, hold one number. Its size in bytes stands where the
 * length would, and 0xff there means "undefined". */
static bool is_one_number(uint8_t type)
{
    static const uint8_t types[] = {12, 13, 16, 17, 20, 21, 24, 28, 29, 30};
    return memchr(types, type, sizeof types) != NULL;
}

/* Where the record ends, or past the chunk if it is cut. */
static uint64_t end_of_record(const struct chunk *chunk, size_t start)
{
    uint8_t type = chunk->at[start];
    uint8_t length = chunk->at[start + 1];
    if (chunk->has_events && type == TIMESTAMP)
        return start + 1 + NUMBER_BYTES;
    if (length != LONG_LENGTH)
        return start + 2 + length;
    if (chunk->has_events && is_one_number(type))
        return start + 2;
    size_t body = start + 2 + NUMBER_BYTES;
    return body + (body <= chunk->length ? MIN(number_at(chunk, start + 2), chunk->length) : 0);
}

static void count_records(struct file_extent *extent, const struct chunk *chunk)
{
    for (uint64_t at = HEADER_BYTES; at + 1 < chunk->length && chunk->at[at] != END_OF_CHUNK;) {
        uint8_t type = chunk->at[at];
        if (type == END_OF_FILE) {
            extent->is_whole = chunk->at[at + 1] == END_OF_BUFFER;
            return;
        }
        at = end_of_record(chunk, at);
        extent->records += at <= chunk->length &&
                           !(chunk->has_events && (type == TIMESTAMP || type == ATTRIBUTES));
    }
}

/* False if there is no chunk at that place. */
static bool read_chunk(struct chunk *chunk, int file, uint64_t size, uint64_t index)
{
    ssize_t length = pread(file, chunk->at, size, (off_t)(index * size));
    chunk->failure = length < 0 ? errno : chunk->failure;
    chunk->length = (size_t)MAX(length, 0);
    return chunk->length >= HEADER_BYTES && chunk->at[0] == CHUNK_HEADER &&
           (chunk->at[1] == LITTLE_END || chunk->at[1] == BIG_END);
}

/* The header of the last chunk says how many events came before it. */
static void count_events(struct file_extent *extent, struct chunk *chunk, int file,
                         uint64_t chunk_size, uint64_t file_size)
{
    for (uint64_t index = file_size / chunk_size + 1; index-- > 0;) {
        if (read_chunk(chunk, file, chunk_size, index) &&
            number_at(chunk, 2) - 1 <= index * chunk_size) {
            extent->records = number_at(chunk, 2) - 1;
            count_records(extent, chunk);
            return;
        }
    }
}

static struct file_extent measure(const char *path, uint64_t chunk_size, bool has_events)
{
    struct file_extent extent = {0};
    struct stat status;
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0)
        return (struct file_extent){.failure = errno};
    if (fstat(file, &status) == 0 && S_ISREG(status.st_mode) && status.st_size > 0) {
        uint64_t size = MIN(chunk_size, (uint64_t)status.st_size);
        struct chunk chunk = {.at = memory_resized(NULL, size, 1), .has_events = has_events};
        if (has_events)
            count_events(&extent, &chunk, file, size, (uint64_t)status.st_size);
        else
            for (uint64_t index = 0; !extent.is_whole && read_chunk(&chunk, file, size, index);
                 index++)
                count_records(&extent, &chunk);
        extent = chunk.failure != 0 ? (struct file_extent){.failure = chunk.failure} : extent;
        memory_free(chunk.at);
    }
    close(file);
    return extent;
}

struct file_extent framing_of_events(const char *path, uint64_t chunk_size)
{
    return measure(path, chunk_size, true);
}

struct file_extent framing_of_definitions(const char *path, uint64_t chunk_size)
{
    return measure(path, chunk_size, false);
}

/* libotf2 makes room for as many properties as an anchor claims. Their count follows three texts.
 */
static bool has_room_for_properties(struct slice anchor)
{
    enum { BYTE_ORDER_AT = 1, FIRST_TEXT_AT = 46, TEXTS = 3 };
    struct slice rest = slice_from(anchor, FIRST_TEXT_AT);
    uint32_t count = 0;
    for (int text = 0; text < TEXTS; text++)
        slice_take_until(&rest, '\0');
    if (rest.length > sizeof count)
        memcpy(&count, rest.at, sizeof count);
    return (anchor.at[BYTE_ORDER_AT] == LITTLE_END ? count : __builtin_bswap32(count)) <=
           rest.length;
}

/* Its end mark is followed by a zero, and by a newline if an editor has been at it. */
struct file_extent framing_of_anchor(const char *path)
{
    /* The word, the versions, the chunk sizes and the counts come first, and can hold any bytes. */
    enum { FIXED_PART = 48, TAIL = 4 };
    static const uint8_t mark[] = {END_OF_FILE, END_OF_BUFFER};
    struct buffer bytes = {0};
    if (access(path, R_OK) != 0)
        return (struct file_extent){.failure = errno};
    bool is_whole = small_file_read(path, &bytes, &(struct error){0}) &&
                    bytes.length > FIXED_PART &&
                    memmem(bytes.at + bytes.length - TAIL, TAIL, mark, sizeof mark) &&
                    has_room_for_properties(buffer_slice(&bytes));
    buffer_free(&bytes);
    return (struct file_extent){.is_whole = is_whole};
}
