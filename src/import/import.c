#include "import/import.h"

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

struct builder *import_builder_new(const struct import_options *options)
{
    struct builder *builder = builder_new();
    if (options->scratch_folder)
        builder_spill_into(builder, options->scratch_folder);
    return builder;
}

static void refuse_folder(const char *path, struct error *err)
{
    struct buffer titles = {0};
    for (size_t i = 0; import_formats[i]; i++)
        if (import_formats[i]->reads_folders)
            buffer_printf(&titles, "%s%s", titles.length > 0 ? " or " : "",
                          import_formats[i]->title);
    error_set(err, "%s: is a directory with no %s trace in it", path, buffer_text(&titles));
    buffer_free(&titles);
}

static struct trace *load(const struct import_input *input, const struct import_options *options,
                          struct error *err)
{
    const struct import_format *format = import_format_of(input);
    if (!format) {
        if (input->text)
            source_refuse(input->text, err);
        else
            refuse_folder(input->paths.at[0], err);
        return NULL;
    }
    struct trace *trace = format->load(input, options, err);
    if (trace)
        trace->format = format->name;
    return trace;
}

struct trace *import_trace(struct paths paths, const struct import_options *options,
                           struct error *err)
{
    assert(paths.count > 0);
    if (paths.count > 1 || path_is_folder(paths.at[0]))
        return load(&(struct import_input){.paths = paths}, options, err);

    struct source source;
    struct trace *trace = NULL;
    if (source_open(&source, paths.at[0], err))
        trace = load(&(struct import_input){.paths = paths, .text = &source}, options, err);
    source_close(&source);
    return trace;
}
