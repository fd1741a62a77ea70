/* Numbers the lines that differ only in their second value, the time, and in their key. Apart from
 * those a trace repeats few lines, so its reader can remember what each number means. */
#pragma once

#include "base/slice.h"

/* Enough for the distinct lines of a few hundred ranks, within the cache. */
enum { LINE_TEMPLATES = 1 << 13, NO_LINE_TEMPLATE = 0 };

struct line_template {
    uint16_t number;   /* below LINE_TEMPLATES */
    uint8_t key_token; /* the value that was taken for the key, or 0 */
    bool is_new;       /* until this line the number stood for something else */
};

struct templates;

struct line_templates *line_templates_new(void);
void line_templates_free(struct line_templates *templates);

/* Says which value is the key in lines that start with the word. It may come from another thread,
 * and so take effect late: go by each template's own `key_token`. */
void line_templates_advise_key(struct line_templates *templates, struct slice word, size_t token);

/* `mask` is that of tokens.h. A line without one, or without a time or its key, gets NO_PHRASE. */
struct line_template line_templates_number(struct line_templates *templates, struct slice line,
                                           uint64_t mask);
