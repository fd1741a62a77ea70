/* A selection as a Paje file that pj_dump accepts with no options. */
#include "export/format.h"

#include "export/paje/writer.h"

static void add_sources(struct merge *merge)
{
    const struct plan *plan = merge->plan;
    const struct trace *trace = plan->selection->trace;
    merge_add_creations(merge);
    for (size_t position = 0; position < trace_container_count(trace); position++) {
        uint32_t id = trace_container_at(trace, position);
        if (!selection_has_container(plan->selection, id))
            continue;
        ARRAY_EACH (track, trace_container(trace, id)->tracks)
            merge_add_track(merge, *track);
        merge_add_series(merge, id);
    }
    merge_add_loose_halves(merge, (struct index_range){plan->first_loose_half, plan->halves.count});
    merge_add_ends(merge);
}

static struct export_result write_paje(const struct selection *selection,
                                       struct export_options options, struct output *output)
{
    (void)options;
    struct plan plan = plan_make(selection, PLAN_ONE_STREAM);
    struct writer writer;
    struct merge merge = {.plan = &plan, .sink = &writer_sink, .context = &writer};
    writer_init(&writer, &plan, output);
    output->expected = merge_count_records(&plan);
    add_sources(&merge);
    merge_run(&merge);
    plan_free(&plan);
    writer_free(&writer);
    return (struct export_result){
        writer.out.altered > 0 ? "Paje cannot hold a quote within quotes, so some became '" : NULL};
}

const struct export_format paje_export = {
    .name = "paje",
    .extensions = {".paje", ".trace", ".ept"},
    .title = "Paje trace",
    .write = write_paje,
};
