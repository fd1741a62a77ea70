/* Opens ranklane's own indexed file. */
#include "model/lanes/lanes.h"

#include "import/format.h"

/* It is tried last, and by its name too, so that a file whose start is damaged is called so. */
static bool probe(const struct import_input *input)
{
    const char *extension = strrchr(input->paths.at[0], '.');
    struct slice line = input->text ? input->text->line.text : slice_of("");
    return slice_skip(&line, LANES_MARK) ||
           (input->text && extension && strcasecmp(extension, ".lanes") == 0);
}

static struct trace *load(const struct import_input *input, const struct import_options *options,
                          struct error *err)
{
    const char *path = input->paths.at[0];
    struct trace *trace = NULL;
    if (input_is_compressed(input->text->input))
        error_set(err, "a .lanes file cannot be read compressed; unpack it first");
    else
        trace = lanes_open(path, options->checks_all, err);
    if (!trace)
        error_prefix(err, "%s: ", path_display_name(path));
    return trace;
}

const struct import_format lanes_import = {
    .name = "lanes",
    .summary = "a .lanes file",
    .probe = probe,
    .load = load,
};
