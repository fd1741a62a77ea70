#include "import/import.h"

#include "import/finish.h"
#include "import/foreign.h"
#include "import/format.h"
#include "import/text/locate.h"

#include <assert.h>

const struct import_format *import_format_of(const struct import_input *input)
{
    size_t i = 0;
    while (import_formats[i] && !import_formats[i]->probe(input))
        i++;
    return import_formats[i];
}

struct builder *import_set_up(struct builder *builder, const struct import_options *options)
{
    if (options->is_copied_out)
        builder_spill_early(builder);
    if (options->skips_link_order)
        builder_skip_link_order(builder);
    return builder;
}

bool import_note_fault(struct builder *builder, uint32_t file, const struct source *source,
                       const struct error *fault)
{
    if (source->status != INPUT_CUT && source->status != INPUT_DAMAGED)
        return false;
    builder_explain(builder, source->status == INPUT_CUT ? ANOMALY_TRUNCATED : ANOMALY_DAMAGED,
                    origin_line(file, source->line.number), "%s", fault->message);
    return true;
}

static void refuse_folder(const char *path, struct error *err)
{
    struct buffer titles = {0};
    for (size_t i = 0; import_formats[i]; i++)
        if (import_formats[i]->reads_folders)
            buffer_printf(&titles, "%s%s", titles.length > 0 ? ", nor " : "",
                          import_formats[i]->summary);
    error_set(err, "%s: is a directory, and neither %s", path, buffer_text(&titles));
    buffer_free(&titles);
}

/* Other tools' text files can pass for actions, but then they fail to load. */
static struct trace *load(const struct import_input *input, const struct import_options *options,
                          struct error *err)
{
    const struct import_format *format = import_format_of(input);
    struct trace *trace = format ? format->load(input, options, err) : NULL;
    if (trace)
        trace->format = format->name;
    if (trace || (format && !format->has_no_mark) || foreign_explain(input->paths.at[0], err))
        return trace;
    if (!format && input->text)
        source_refuse(input->text, err);
    else if (!format)
        refuse_folder(input->paths.at[0], err);
    return NULL;
}

static bool check_followed(const struct import_input *input, struct error *err)
{
    const struct import_format *format = import_format_of(input);
    return !format || format->can_be_followed ||
           error_set(err, "%s: only a recording or a Paje file can be followed, and this is %s",
                     path_display_name(input->paths.at[0]), format->summary);
}

/* A binary file might never end its first line, so it is looked at without waiting first. */
static bool can_follow(struct paths paths, struct error *err)
{
    if (paths.count > 1 || path_is_folder(paths.at[0]))
        return check_followed(&(struct import_input){.paths = paths}, err);
    if (!path_is_file(paths.at[0]))
        return true;
    struct source source;
    bool can = !source_open(&source, paths.at[0], err) ||
               check_followed(&(struct import_input){.paths = paths, .text = &source}, err);
    source_close(&source);
    return can;
}

struct trace *import_trace(struct paths paths, const struct import_options *options,
                           struct error *err)
{
    assert(paths.count > 0);
    if (options->follows && !can_follow(paths, err))
        return NULL;
    if (paths.count > 1 || path_is_folder(paths.at[0]))
        return load(&(struct import_input){.paths = paths}, options, err);

    struct source source;
    struct import_input input = {.paths = paths, .text = &source};
    bool is_open = options->follows
                       ? source_follow(&source, paths.at[0], err) && check_followed(&input, err)
                       : source_open(&source, paths.at[0], err);
    struct trace *trace = is_open ? load(&input, options, err) : NULL;
    source_close(&source);
    return trace;
}

struct trace *import_nothing(const char *path)
{
    struct builder *builder = builder_new();
    builder_add_file(builder, path);
    builder_set_partial(builder);
    return import_finish(builder, (struct finish_hints){0});
}
