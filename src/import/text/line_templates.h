/* Numbers the lines that differ only in their second value, the time, and in their key. Apart from
 * those a trace repeats few lines, so its reader can remember what each number means. Each thread
 * has numbers of its own. */
#pragma once

#include "base/array.h"
#include "base/slice.h"
#include "base/time.h"

#include <stdatomic.h>

enum { NO_LINE_TEMPLATE = 0, ADVISED_WORDS = 1 << 12 };

/* What the reader has learnt from the header, for the threads that split lines ahead of it. They
 * may hear of it late, so each batch and line says what it went by. */
struct line_advice {
    _Atomic uint8_t key_token_of[ADVISED_WORDS]; /* by the hash of a line's first word */
    _Atomic enum time_unit unit;
};

/* Says which value is the key in lines that start with the word. */
void line_advise_key(struct line_advice *advice, struct slice word, size_t token);

/* A stretch among the first 64 bytes of a line. */
struct line_part {
    uint8_t start, length;
};

static inline struct slice line_part_of(const char *line, struct line_part part)
{
    return (struct slice){line + part.start, part.length};
}

struct line_template {
    uint16_t number;
    uint8_t key_token; /* the value that was taken for the key, or 0 */
    bool is_new;       /* until this line the number stood for something else */
    struct line_part time, key;
};

struct template_slot {
    uint32_t first_word;
    uint16_t number, hash;
};

/* Zeroed, it knows no line. */
struct line_templates {
    struct template_slot *slots;
    size_t slot_count, count;
    ARRAY(uint64_t) words;
};

/* A line is read in steps of this many bytes, so that many must follow it in memory. */
enum { LINE_OVERREAD = 64 };

/* A line that is to be numbered. */
struct numbered_line {
    struct slice text;
    uint64_t values; /* a bit for each byte that is in a value, up to the first quote or comment */
    struct line_template *found; /* zeroed; it keeps NO_LINE_TEMPLATE if there is no time or key */
};

/* Lines are numbered so many at a time, so that their cache misses overlap. */
enum { NUMBERED_AT_ONCE = 16 };

void line_templates_number(struct line_templates *templates, const struct line_advice *advice,
                           const struct numbered_line *lines, size_t count);

void line_templates_free(struct line_templates *templates);
