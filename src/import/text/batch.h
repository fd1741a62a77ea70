/* A run of lines, prepared on one thread for use on another. It is kept small, since moving it from
 * core to core can cost more than the work that it saves. */
#pragma once

#include "base/array.h"
#include "base/time.h"
#include "import/text/input.h"
#include "import/text/line_templates.h"

#define NO_TIME INT64_MIN

struct batch_line {
    uint32_t offset, length;
    uint64_t mask; /* see tokens.h */
    time_ns time; /* its second value, as seconds: where Paje records have their time; or NO_TIME */
    struct line_template line_template;
};

/* A zeroed batch is empty. */
struct batch {
    struct buffer text;
    ARRAY(struct batch_line) lines;
    struct line first; /* without its text; only this one can be unterminated */
    struct progress_update update;
    enum input_status status; /* unless it is INPUT_LINE, there are no lines */
    struct error error;
};

/* Waits for one line, and adds those that arrived with it. `templates` may be NULL. */
void batch_fill(struct batch *batch, struct input *input, struct line_templates *templates);
void batch_free(struct batch *batch);

/* The other core's cache still holds the lines, and is slow to answer unless asked well ahead. */
static inline struct batch_line batch_take(const struct batch *batch, size_t index)
{
    const size_t ahead = 16;
    if (index + 2 * ahead < batch->lines.count) {
        __builtin_prefetch(&batch->lines.at[index + 2 * ahead]);
        __builtin_prefetch(batch->text.at + batch->lines.at[index + ahead].offset);
    }
    return batch->lines.at[index];
}
