#include "import/text/source.h"

#include "base/numeric.h"

#include "import/text/tokens.h"
#include "model/trace.h"

#include <inttypes.h>
#include <malloc.h>

static bool has_byte(struct slice text, char byte)
{
    return memchr(text.at, byte, text.length) != NULL;
}

static bool is_comment(struct slice text)
{
    text = slice_trimmed(text);
    return text.length == 0 ||
           (text.at[0] == '#' && !has_byte(text, '\r') && !has_byte(text, '\0'));
}

/* A trace is largest while it is being finished, so a long file's batches go back to the system
 * before that. */
static void free_batches(struct source *source)
{
    enum { LONG_FILE_LINES = 500000 };
    read_ahead_free(source->ahead);
    source->ahead = NULL;
    source->batch = NULL;
    if (source->line.number > LONG_FILE_LINES)
        malloc_trim(0);
}

bool source_next_batch(struct source *source, struct error *err)
{
    if (source->status != INPUT_LINE)
        return false;
    if (!source->ahead)
        source->ahead = read_ahead_new((struct read_ahead_setup){
            source->input, source->advice, source->progress, source->is_followed, source->prepare});
    source->batch = read_ahead_next(source->ahead);
    source->next = 0;
    source->status = source->batch ? source->batch->status : INPUT_STOPPED;
    if (source->status == INPUT_LINE)
        return true;
    source->line = (struct line){.number = source->line.number + 1};
    if (source->batch)
        *err = source->batch->error;
    if (source->status == INPUT_END)
        free_batches(source);
    return false;
}

void source_move_to(struct source *source, size_t index)
{
    const struct batch_line *line = &source->batch->lines.at[index];
    source->line = (struct line){{source->batch->text.at + line->offset, line->length},
                                 source->line.number + index + 1 - source->next,
                                 source->batch->is_terminated};
    source->next = index + 1;
}

bool source_next(struct source *source, struct error *err)
{
    if ((!source->batch || source->next == source->batch->lines.count) &&
        !source_next_batch(source, err))
        return false;
    source_move_to(source, source->next);
    return true;
}

const token_list *source_tokens(struct source *source)
{
    tokens_split(&source->tokens, source->line.text);
    return &source->tokens;
}

bool source_next_content(struct source *source, struct error *err)
{
    while (source_next(source, err))
        if (!is_comment(source->line.text))
            return true;
    return false;
}

static bool open_source(struct source *source, const char *path, bool follows, struct error *err)
{
    /* In bytes. A producer names itself in its first few lines. */
    enum { MOST_COMMENTS = 1 << 16 };
    *source = (struct source){.path = path,
                              .input = input_open(path, follows, err),
                              .is_followed = follows,
                              .status = INPUT_FAILED};
    while (source->input &&
           (source->status = input_next(source->input, &source->line, err)) == INPUT_LINE) {
        if (!is_comment(source->line.text))
            return true;
        if (source->comments.length < MOST_COMMENTS) {
            buffer_add(&source->comments, source->line.text);
            buffer_add_byte(&source->comments, '\n');
        }
    }

    if (source->status == INPUT_REPLACED)
        return false;
    if (source->status == INPUT_END)
        error_set(err, source->line.number == 1 ? "the file is empty"
                                                : "the file holds only comments and blank lines");
    return error_prefix(err, "%s: ", path_display_name(path));
}

bool source_open(struct source *source, const char *path, struct error *err)
{
    return open_source(source, path, false, err);
}

bool source_follow(struct source *source, const char *path, struct error *err)
{
    while (!open_source(source, path, true, err) && source->status == INPUT_REPLACED)
        source_close(source);
    return source->status == INPUT_LINE;
}

void source_close(struct source *source)
{
    if (source->ahead)
        read_ahead_free(source->ahead);
    if (source->input)
        input_close(source->input);
    memory_free(source->advice);
    source->advice = NULL;
    source->input = NULL;
    source->ahead = NULL;
    ARRAY_FREE(source->tokens);
    buffer_free(&source->comments);
}

bool source_blame(struct source *source, struct error *err)
{
    uint64_t line = source->line.number;
    if (source->status == INPUT_LINE && !source->is_followed &&
        input_is_compressed(source->input)) {
        struct error later;
        while (source_next_batch(source, &later))
            continue;
        if (source->status == INPUT_DAMAGED)
            *err = later;
        else
            source->status = INPUT_FAILED;
    }
    return error_prefix(err, "%s:%" PRIu64 ": ", path_display_name(source->path), line);
}

static bool explain(struct slice text, struct error *err)
{
    enum { TAR_MAGIC_AT = 257 };
    bool unmarked = text.length >= 4 && (text.at[0] == 0) == (text.at[2] == 0) &&
                    (text.at[1] == 0) == (text.at[3] == 0) &&
                    (text.at[0] == 0) != (text.at[1] == 0);
    if (unmarked || slice_skip(&text, "\xff\xfe") || slice_skip(&text, "\xfe\xff"))
        return error_set(err, "the file is UTF-16; convert it with iconv -f UTF-16 -t UTF-8");
    struct slice magic = slice_from(text, text.length > TAR_MAGIC_AT ? TAR_MAGIC_AT : 0);
    if (slice_skip(&magic, "ustar") || slice_skip(&text, "PK\3\4"))
        return error_set(err, "this is an archive; unpack the trace from it first");
    if (has_byte(text, '\0'))
        return error_set(err, "not a trace: this is a binary file");
    if (has_byte(text, '\r'))
        return error_set(err, "lines end with a lone carriage return; convert them with tr");
    return error_set(
        err, "not a trace: '%.*s' is no Paje header, replay action or name of an existing file",
        SLICE_QUOTED(text));
}

bool source_is_text(const struct source *source)
{
    return !has_byte(source->line.text, '\r') && !has_byte(source->line.text, '\0');
}

bool source_is_xml(const struct source *source)
{
    return source_is_text(source) && slice_trimmed(source->line.text).at[0] == '<';
}

bool source_refuse(struct source *source, struct error *err)
{
    explain(source->line.text, err);
    return source_blame(source, err);
}
