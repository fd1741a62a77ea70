#include "import/text/batch.h"

#include "import/text/byte_mask.h"

void batch_read(struct batch *batch, struct input *input)
{
    struct line first;
    batch->status = input_next(input, &first, &batch->error);
    batch->update = input_progress(input);
    batch->is_terminated = first.terminated;
    buffer_clear(&batch->text);
    if (batch->status != INPUT_LINE)
        return;
    buffer_add(&batch->text, first.text);
    buffer_add_byte(&batch->text, '\n');
    buffer_add(&batch->text, input_take_ready_lines(input));
    memset(buffer_extend(&batch->text, LINE_OVERREAD), '\n', LINE_OVERREAD);
    batch->text.length -= LINE_OVERREAD;
}

/* Bits for the first bytes of a line, and of what follows it. */
struct line_masks {
    uint64_t newlines, blanks, special;
};

static inline void add_masks(struct line_masks *masks, const char *at, int offset)
{
    masks->newlines |= byte_mask(at + offset, '\n', '\n') << offset;
    masks->blanks |= byte_mask(at + offset, ' ', '\t') << offset;
    masks->special |= byte_mask(at + offset, '"', '#') << offset;
}

/* Looking at three vectors of every line costs less than a guess that often fails. */
static inline struct line_masks masks_at(const char *at)
{
    struct line_masks masks = {0};
    add_masks(&masks, at, 0);
    add_masks(&masks, at, MASKED_BYTES);
    add_masks(&masks, at, 2 * MASKED_BYTES);
    if (masks.newlines == 0)
        add_masks(&masks, at, 3 * MASKED_BYTES);
    return masks;
}

/* A value that runs into a quote, or past the masks, is left out. */
static inline uint64_t whole_values(struct line_masks masks, size_t length)
{
    size_t plain = (size_t)__builtin_ctzll(masks.special | UINT64_C(1) << 63);
    if (length <= plain)
        return ~masks.blanks & ((UINT64_C(1) << length) - 1);
    uint64_t blanks = masks.blanks & ((UINT64_C(1) << plain) - 1);
    return blanks == 0 ? 0 : ~blanks & UINT64_MAX >> __builtin_clzll(blanks);
}

/* Finds the next few lines, and returns how many there were. */
static size_t find_lines(struct batch *batch, const char **next, struct numbered_line *lines)
{
    const char *text = batch->text.at;
    const char *end = text + batch->text.length;
    const char *at = *next;
    struct batch_line *found =
        ARRAY_RESERVE(batch->lines, batch->lines.count + NUMBERED_AT_ONCE) + batch->lines.count;
    size_t count = 0;
    for (; count < NUMBERED_AT_ONCE && at < end; count++, found++) {
        struct line_masks masks = masks_at(at);
        const char *newline =
            masks.newlines ? at + __builtin_ctzll(masks.newlines) : rawmemchr(at, '\n');
        struct slice line = input_strip((struct slice){at, (size_t)(newline - at)});
        *found =
            (struct batch_line){(uint32_t)(line.at - text), (uint32_t)line.length, NO_TIME, {0}};
        lines[count] = (struct numbered_line){
            line, line.at == at ? whole_values(masks, line.length) : 0, &found->line_template};
        at = newline + 1;
    }
    *next = at;
    batch->lines.count += count;
    return count;
}

void batch_split(struct batch *batch, struct line_templates *templates,
                 const struct line_advice *advice)
{
    batch->lines.count = 0;
    batch->unit = advice ? advice->unit : UNIT_S;
    for (const char *next = batch->text.at;
         batch->text.length > 0 && next < batch->text.at + batch->text.length;) {
        struct numbered_line lines[NUMBERED_AT_ONCE];
        size_t count = find_lines(batch, &next, lines);
        struct batch_line *found = batch->lines.at + batch->lines.count - count;
        if (!advice || !batch->is_terminated)
            continue;
        line_templates_number(templates, advice, lines, count);
        for (size_t i = 0; i < count; i++)
            decimal_parse(line_part_of(lines[i].text.at, found[i].line_template.time),
                          (int)batch->unit, &found[i].time);
    }
}

void batch_free(struct batch *batch)
{
    buffer_free(&batch->text);
    ARRAY_FREE(batch->lines);
    ARRAY_FREE(batch->numbers);
}
