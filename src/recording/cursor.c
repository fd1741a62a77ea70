#include "recording/cursor.h"

#include "base/memory.h"
#include "base/numeric.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

/* A record is decoded before its end is checked, so the chunk is followed by room for one. */
enum { CHUNK = 32 * RECORDING_BLOCK, OVERRUN = (MOST_NUMBERS + 2) * LONGEST_NUMBER };

#define SHAPE(name, numbers, has_text) {numbers, has_text},
static const struct {
    uint8_t numbers, has_text;
} shapes[] = {RECORD_KINDS(SHAPE)};

static bool end_as(struct record_cursor *c, enum file_end end)
{
    c->end = end;
    return false;
}

/* Only what the file held at first is read, so that a job cannot outrun its reader. */
static bool read_chunk(struct record_cursor *c)
{
    struct stat status = {0};
    int file = open(c->path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    bool is_open = file >= 0 && fstat(file, &status) == 0;
    c->offset += c->length;
    c->size = c->offset == 0 ? (uint64_t)status.st_size : c->size;
    ssize_t length =
        !is_open ? -1
        : S_ISREG(status.st_mode)
            ? pread(file, c->chunk, MIN(c->size - c->offset, (uint64_t)CHUNK), (off_t)c->offset)
            : 0;
    c->failure = errno;
    if (file >= 0)
        close(file);
    c->length = (size_t)MAX(length, 0);
    c->next = 0;
    return length > 0 || end_as(c, length < 0                           ? END_UNREADABLE
                                   : (uint64_t)status.st_size > c->size ? END_OPEN
                                                                        : END_CUT);
}

static bool is_zero(const uint8_t *at, size_t length)
{
    return length == 0 || (at[0] == 0 && memcmp(at, at + 1, length - 1) == 0);
}

/* The last block that was written has no checksum yet. */
static bool enter_block(struct record_cursor *c)
{
    if (c->next >= c->length && !read_chunk(c))
        return false;
    uint32_t checksum = 0;
    if (c->next + RECORDING_BLOCK <= c->length)
        memcpy(&checksum, c->chunk + c->next + BLOCK_PAYLOAD, sizeof checksum);
    return checksum == 0 || FUZZING ||
           checksum == block_checksum(c->chunk + c->next, c->offset + c->next) ||
           end_as(c, END_DAMAGED);
}

static const uint8_t *decode_number(const uint8_t *at, int64_t *number)
{
    uint64_t bits = *at & 0x7f;
    for (int shift = 7; *at++ >= 0x80 && shift < 64; shift += 7)
        bits |= (uint64_t)(*at & 0x7f) << shift;
    *number = (int64_t)(bits >> 1 ^ -(bits & 1));
    return at;
}

static bool decode(struct record_cursor *c, struct recorded *record)
{
    const uint8_t *at = c->chunk + c->next + 1;
    size_t limit = c->next / RECORDING_BLOCK * RECORDING_BLOCK + BLOCK_PAYLOAD;
    int64_t length = 0;
    if (record->kind == RECORD_POLLS) {
        memcpy(record->numbers, at, shapes[RECORD_POLLS].numbers * sizeof(int64_t));
        at += shapes[RECORD_POLLS].numbers * sizeof(int64_t);
    }
    for (int i = 0; record->kind != RECORD_POLLS && i < shapes[record->kind].numbers; i++)
        at = decode_number(at, &record->numbers[i]);
    if (shapes[record->kind].has_text)
        at = decode_number(at, &length);
    if ((size_t)(at - c->chunk) > c->length)
        return end_as(c, END_CUT);
    if (length < 0 || length > LONGEST_RECORD_TEXT || (size_t)(at + length - c->chunk) >= limit)
        return end_as(c, END_DAMAGED);
    record->text = (struct slice){(const char *)at, (size_t)length};
    c->next = (size_t)(at + length - c->chunk);
    c->records++;
    return c->next <= c->length || end_as(c, END_CUT);
}

/* Past its last record, a file holds at most the half of one. */
static enum file_end kind_of_end(const struct record_cursor *c)
{
    size_t block_end = (c->next / RECORDING_BLOCK + 1) * RECORDING_BLOCK;
    if (c->size % RECORDING_BLOCK != 0)
        return END_CUT;
    return block_end > c->length ||
                   is_zero(c->chunk + block_end - sizeof(uint32_t), sizeof(uint32_t))
               ? END_OPEN
               : END_DAMAGED;
}

bool cursor_next(struct record_cursor *cursor, struct recorded *record)
{
    struct record_cursor *c = cursor;
    while (c->end == END_NOT_YET && (c->next % RECORDING_BLOCK != 0 || enter_block(c))) {
        if (c->next >= c->length)
            return end_as(c, END_CUT);
        uint8_t kind = c->chunk[c->next];
        if (kind == RECORD_NOTHING || kind == RECORD_CLOSED || kind >= RECORD_KIND_COUNT)
            return end_as(c, kind == RECORD_NOTHING  ? kind_of_end(c)
                             : kind == RECORD_CLOSED ? END_CLOSED
                                                     : END_DAMAGED);
        record->kind = (enum record_kind)kind;
        if (kind != RECORD_PADDING)
            return decode(c, record);
        c->next = (c->next / RECORDING_BLOCK + 1) * RECORDING_BLOCK;
        if (c->next > c->length)
            return end_as(c, END_CUT);
    }
    return false;
}

struct record_cursor cursor_open(char *path)
{
    struct record_cursor c = {.path = path, .chunk = NEW(uint8_t, CHUNK + OVERRUN)};
    struct recorded mark = {0};
    if (!cursor_next(&c, &mark))
        return c;
    if (mark.kind != RECORD_MARK || !slice_equals(mark.text, slice_of(RECORDING_MARK)))
        c.end = END_FOREIGN;
    else if (mark.numbers[0] > RECORDING_VERSION)
        c.end = END_NEWER;
    return c;
}

void cursor_close(struct record_cursor *cursor)
{
    memory_free(cursor->path);
    memory_free(cursor->chunk);
    cursor->path = NULL;
    cursor->chunk = NULL;
}

const char *cursor_fault(const struct record_cursor *cursor)
{
    switch (cursor->end) {
    case END_CUT:
        return "the file is cut off";
    case END_DAMAGED:
        return "the file is damaged";
    case END_FOREIGN:
        return "this is no file of a recording";
    case END_NEWER:
        return "this recording needs a newer ranklane";
    case END_UNREADABLE:
        return strerror(cursor->failure);
    default:
        return NULL;
    }
}
