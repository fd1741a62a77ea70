/* Writes a selection as ranklane's own indexed file. */
#include "model/lanes/lanes.h"

#include "compress/codec.h"
#include "export/format.h"
#include "model/derive/derive.h"

enum { PROGRESS_STEPS = 1000 };

static bool write_bytes(void *context, struct slice bytes, double fraction)
{
    struct output *output = context;
    enum { PIECE = 1 << 16 }; /* a long list need not lie in memory twice */
    for (size_t done = 0; done < bytes.length && output->failure == 0; done += PIECE) {
        buffer_add(&output->text,
                   (struct slice){bytes.at + done, MIN(bytes.length - done, (size_t)PIECE)});
        output->records = (uint64_t)(fraction * PROGRESS_STEPS);
        output_continue(output);
    }
    return output->failure == 0;
}

static struct export_result write_lanes(const struct selection *selection,
                                        struct export_options options, struct output *output)
{
    (void)options;
    bool is_ready = selection_keeps_everything(selection) && trace_link_order(selection->trace);
    struct trace *part =
        is_ready ? NULL
                 : trace_derive(&(struct derivation){.selection = selection, .spills_early = true});
    output->expected = PROGRESS_STEPS;
    lanes_write(part ? part : selection->trace, (struct lanes_sink){write_bytes, output});
    trace_free(part);
    return (struct export_result){0};
}

static bool check(const struct destination *destination, struct error *err)
{
    if (codec_for_path(destination->path))
        return error_set(err, "%s: a .lanes file is read in place, so it cannot be compressed",
                         destination->path);
    return output_check(destination, err);
}

const struct export_format lanes_export = {
    .name = "lanes",
    .extensions = {".lanes"},
    .title = "ranklane's indexed file",
    .holds_everything = true,
    .write = write_lanes,
    .check = check,
};
