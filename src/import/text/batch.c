#include "import/text/batch.h"

#include "import/text/tokens.h"

static void add_line(struct batch *batch, struct line_templates *templates, struct slice text,
                     size_t offset)
{
    struct batch_line line = {
        (uint32_t)offset, (uint32_t)text.length, tokens_mask(text), NO_TIME, {0}};
    decimal_parse(tokens_at(text, line.mask, 1), UNIT_S, &line.time);
    if (templates)
        line.line_template = line_templates_number(templates, text, line.mask);
    ARRAY_PUSH(batch->lines, line);
}

void batch_fill(struct batch *batch, struct input *input, struct line_templates *templates)
{
    batch->lines.count = 0;
    batch->status = input_next(input, &batch->first, &batch->error);
    batch->update = input_progress(input);
    if (batch->status != INPUT_LINE)
        return;
    struct slice rest = input_ready(input);
    buffer_clear(&batch->text);
    buffer_add(&batch->text, batch->first.text);
    buffer_add(&batch->text, rest);
    add_line(batch, templates, batch->first.text, 0);
    for (struct slice text; input_next_ready(input, &text);)
        add_line(batch, templates, text, batch->first.text.length + (size_t)(text.at - rest.at));
}

void batch_free(struct batch *batch)
{
    buffer_free(&batch->text);
    ARRAY_FREE(batch->lines);
}
