/* Numbers the lines that differ only in their second value, the time, and in their key. Apart from
 * those a trace repeats few lines, so its reader can remember what each number means. */
#pragma once

#include "base/slice.h"

enum { PHRASES = 1 << 13, NO_PHRASE = 0 };

struct phrase {
    uint16_t number;   /* below PHRASES */
    uint8_t key_token; /* the value that was taken for the key, or 0 */
    bool is_new;       /* until this line the number stood for something else */
};

struct phrases;

struct phrases *phrases_new(void);
void phrases_free(struct phrases *phrases);

/* Says which value is the key in lines that start with the word. It may come from another thread,
 * and so take effect late: go by each phrase's own `key_token`. */
void phrases_advise_key(struct phrases *phrases, struct slice word, size_t token);

/* `mask` is that of tokens.h. A line without one, or without a time or its key, gets NO_PHRASE. */
struct phrase phrases_number(struct phrases *phrases, struct slice line, uint64_t mask);
