#include "import/import.h"

#include "import/input.h"
#include "import/paje/paje.h"

#include <inttypes.h>

const char *import_display_name(const char *path)
{
    return strcmp(path, "-") == 0 ? "(standard input)" : path;
}

static bool has_byte(struct slice text, char byte)
{
    return memchr(text.at, byte, text.length) != NULL;
}

/* Says what the file is instead, going by its first line. */
static bool refuse(struct slice text, struct error *err)
{
    enum { TAR_MAGIC_AT = 257 };
    if (slice_skip(&text, "\xff\xfe") || slice_skip(&text, "\xfe\xff"))
        return error_set(err, "the file is UTF-16; convert it with iconv -f UTF-16 -t UTF-8");
    struct slice magic = slice_from(text, text.length > TAR_MAGIC_AT ? TAR_MAGIC_AT : 0);
    if (slice_skip(&magic, "ustar") || slice_skip(&text, "PK\3\4"))
        return error_set(err, "this is an archive; unpack the trace from it first");
    if (has_byte(text, '\0'))
        return error_set(err, "not a trace: this is a binary file");
    if (has_byte(text, '\r'))
        return error_set(err, "lines end with a lone carriage return; convert them with tr");
    return error_set(err, "not a Paje trace: expected %%EventDef, found '%.*s'",
                     SLICE_QUOTED(text));
}

static bool is_comment(struct slice text)
{
    text = slice_trimmed(text);
    return text.length == 0 || (text.at[0] == '#' && !has_byte(text, '\r'));
}

/* Leaves `line` at the place of a failure, or with number 0 if that has none. */
static bool read_lines(struct input *input, struct paje *paje, struct line *line, struct error *err)
{
    bool recognised = false;
    enum input_status status;
    while ((status = input_next(input, line, err)) == INPUT_LINE) {
        if (!recognised && !is_comment(line->text)) {
            if (!paje_recognises(line->text) || has_byte(line->text, '\r'))
                return refuse(line->text, err);
            recognised = true;
        }
        if (!paje_read_line(paje, line, err))
            return false;
    }
    if (recognised && status == INPUT_CUT)
        paje_note_cut(paje, line->number);
    if (recognised)
        return status != INPUT_FAILED;
    if (status == INPUT_END)
        error_set(err, line->number == 1 ? "the file is empty"
                                         : "the file holds only comments and blank lines");
    line->number = 0;
    return false;
}

struct trace *import_trace(const char *path, const struct import_options *options,
                           struct error *err)
{
    const char *name = import_display_name(path);
    struct input *input = input_open(path, err);
    if (!input) {
        error_prefix(err, "%s: ", name);
        return NULL;
    }
    struct line line;
    struct paje *paje = paje_new(options);
    bool read = read_lines(input, paje, &line, err);
    input_close(input);
    struct trace *trace = paje_finish(paje);
    if (read)
        return trace;
    if (line.number > 0)
        error_prefix(err, "%s:%" PRIu64 ": ", name, line.number);
    else
        error_prefix(err, "%s: ", name);
    trace_free(trace);
    return NULL;
}
