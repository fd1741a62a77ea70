/* Reads the records of one file of a recording. The file may still be growing. */
#pragma once

#include "base/slice.h"
#include "recording/format.h"

struct recorded {
    enum record_kind kind;
    int64_t numbers[MOST_NUMBERS];
    struct slice text; /* valid until the next record */
};

enum file_end {
    END_NOT_YET,
    END_CLOSED,
    END_OPEN, /* its writer was killed, or is still at work */
    END_CUT,
    END_DAMAGED,
    END_FOREIGN, /* it is no file of a recording */
    END_NEWER,
    END_UNREADABLE,
};

struct record_cursor {
    char *path;
    uint8_t *chunk;
    size_t length, next;   /* of the chunk, and the offset of the next record in it */
    uint64_t offset, size; /* of the chunk in the file, and of the file when it was first read */
    uint64_t records;      /* so far */
    enum file_end end;
    int failure; /* errno, if it is unreadable */
};

/* It takes the path. No descriptor stays open, since a rank may have many threads. */
struct record_cursor cursor_open(char *path);
void cursor_close(struct record_cursor *cursor);

/* False at the end, whose kind the cursor then holds. */
bool cursor_next(struct record_cursor *cursor, struct recorded *record);

/* What is wrong with a file that has ended, as a clause. NULL if it was closed or is still open. */
const char *cursor_fault(const struct record_cursor *cursor);
