/* A run of lines, prepared on one thread for use on another. It is kept small, since moving it from
 * core to core can cost more than the work that it saves. */
#pragma once

#include "base/buffer.h"
#include "import/text/input.h"
#include "import/text/line_templates.h"

#define NO_TIME INT64_MIN

struct batch_line {
    uint32_t offset, length;
    time_ns time; /* its second value, where Paje records have their time; or NO_TIME */
    struct line_template line_template;
};

/* A zeroed batch is empty. */
struct batch {
    struct buffer text;
    ARRAY(struct batch_line) lines;
    ARRAY(int64_t) numbers; /* whatever a format's own preparation leaves here */
    bool is_terminated;     /* if not, there is just one line */
    size_t splitter;        /* the thread whose numbers its templates have */
    enum time_unit unit;    /* that its times were taken to be in */
    struct progress_update update;
    enum input_status status; /* unless it is INPUT_LINE, there are no lines */
    struct error error;
};

/* Waits for one line, and takes those that arrived with it. Batches are read one at a time. */
void batch_read(struct batch *batch, struct input *input);

/* Finds its lines. With `advice`, it also numbers them and reads their times. Several batches can
 * be split at once, each with its thread's own templates. */
void batch_split(struct batch *batch, struct line_templates *templates,
                 const struct line_advice *advice);

void batch_free(struct batch *batch);
