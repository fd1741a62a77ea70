#include "import/text/input.h"

#include "base/buffer.h"
#include "base/memory.h"

struct input {
    struct stream *stream;
    struct slice block;   /* what is left of the last block */
    struct buffer joined; /* a line that lies across blocks */
    uint64_t lines;
};

struct input *input_open(const char *path, bool follows, struct error *err)
{
    struct stream *stream = stream_open(path, follows, err);
    if (!stream)
        return NULL;
    struct input *input = NEW(struct input, 1);
    input->stream = stream;
    return input;
}

void input_close(struct input *input)
{
    stream_close(input->stream);
    buffer_free(&input->joined);
    memory_free(input);
}

/* Damage can be what made the line so long, and is then the thing to report. */
static enum input_status refuse_long_line(struct input *input, struct error *err)
{
    enum input_status status = INPUT_LINE;
    while (status == INPUT_LINE && stream_is_compressed(input->stream))
        status = stream_read(input->stream, &input->block, err);
    if (status == INPUT_DAMAGED)
        return status;
    error_set(err, "a line is longer than %d MiB: is this a text trace?", INPUT_LONGEST_LINE >> 20);
    return INPUT_FAILED;
}

/* Takes the block up to its next newline, or all of it. */
static bool take_from_block(struct input *input, struct slice *text)
{
    struct slice block = input->block;
    const char *newline = block.length ? memchr(block.at, '\n', block.length) : NULL;
    *text = (struct slice){block.at, newline ? (size_t)(newline - block.at) : block.length};
    input->block = newline ? slice_from(block, text->length + 1) : (struct slice){0};
    return newline != NULL;
}

static enum input_status join_blocks(struct input *input, struct line *line, struct error *err)
{
    buffer_clear(&input->joined);
    buffer_add(&input->joined, line->text);
    while (!line->terminated) {
        enum input_status status = stream_read(input->stream, &input->block, err);
        if (status == INPUT_END && input->joined.length > 0)
            break;
        if (status != INPUT_LINE)
            return status;
        line->terminated = take_from_block(input, &line->text);
        buffer_add(&input->joined, line->text);
        if (input->joined.length > INPUT_LONGEST_LINE)
            return refuse_long_line(input, err);
    }
    line->text = buffer_slice(&input->joined);
    return INPUT_LINE;
}

enum input_status input_next(struct input *input, struct line *line, struct error *err)
{
    line->number = ++input->lines;
    line->terminated = take_from_block(input, &line->text);
    enum input_status status = line->terminated ? INPUT_LINE : join_blocks(input, line, err);
    line->text = input_strip(line->text);
    return status;
}

struct slice input_take_ready_lines(struct input *input)
{
    struct slice block = input->block;
    const char *last = block.length ? memrchr(block.at, '\n', block.length) : NULL;
    struct slice lines = {block.at, last ? (size_t)(last + 1 - block.at) : 0};
    if (last)
        input->block = slice_from(block, lines.length);
    return lines;
}

bool input_may_stall(const struct input *input)
{
    return stream_may_stall(input->stream);
}

bool input_is_long(const struct input *input)
{
    return stream_is_long(input->stream);
}

bool input_is_compressed(const struct input *input)
{
    return stream_is_compressed(input->stream);
}

struct progress_update input_progress(const struct input *input)
{
    return stream_progress(input->stream);
}

void input_abandon(struct input *input)
{
    stream_abandon(input->stream);
}
