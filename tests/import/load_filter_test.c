/* `export` and `dump` drop what is not selected while they read. The oracle is a whole load. */
#include "export/dump.h"
#include "export/format.h"
#include "import/import.h"
#include "model/query/counts.h"
#include "support/paje.h"
#include "support/sample.h"
#include "support/support.h"

SUITE(load_filter);

static void release_trace(void *trace)
{
    trace_free(trace);
}

static const struct trace *load_filtered(const char *path, const char *text)
{
    struct filter filter;
    struct filter_error err;
    cr_assert(filter_parse(&filter, text, &err));
    struct trace *trace = import_trace((struct paths){&path, 1},
                                       &(struct import_options){.needed = &filter}, &err.error);
    filter_free(&filter);
    cr_assert(trace, "%s", err.error.message);
    return keep(trace, release_trace);
}

static char *written(const struct trace *trace, const char *filter)
{
    const struct selection *selection = select_from(trace, filter);
    struct output output;
    struct error err;
    cr_assert(
        output_open(&output, &(struct destination){.path = "written", .replace = true}, &err));
    dump_write(selection, (struct dump_options){9, true}, &output);
    for (size_t i = 0; export_formats[i]; i++)
        if (export_formats[i]->write && !export_formats[i]->is_figure)
            export_formats[i]->write(selection, (struct export_options){0}, &output);
    buffer_printf(&output.text, "%lu %lu\n", trace_anomaly_count(trace),
                  counts_of(selection).unmatched);
    cr_assert(output_close(&output, &err));
    return read_file("written");
}

/* Returns how many states were dropped. */
static size_t expect_unchanged(const char *path, const struct trace *whole, const char *filter)
{
    const struct trace *filtered = load_filtered(path, filter);
    char *actual = written(filtered, filter);
    char *expected = written(whole, filter);
    expect_same_lines(actual, expected, format("%s under '%s'", path, filter));
    cr_assert(strcmp(actual, expected) == 0, "%s under '%s': the order differs", path, filter);
    return whole->state_count - filtered->state_count;
}

Test(load_filter, random_subsets_are_unchanged)
{
    size_t dropped = 0;
    for (int seed = 0; seed < 150; seed++) {
        random_seed(seed);
        const struct sample *sample = sample_make(60);
        dropped += expect_unchanged("trace.paje", sample->trace, filter_make(sample).text);
    }
    cr_assert_gt(dropped, 1000);
}

static void expect_unchanged_in_thirds(const char *record_visitor)
{
    size_t dropped = 0;
    lines files = split_lines(record_visitor);
    ARRAY_EACH (file, files) {
        const struct trace *whole = load_file(*file);
        time_ns third = (whole->span.to - whole->span.from) / 3;
        dropped += expect_unchanged(*file, whole, "rank:1-2");
        dropped += expect_unchanged(
            *file, whole,
            format("from:%ldns to:%ldns", whole->span.from + third, whole->span.to - third));
    }
    cr_assert_gt(dropped, 1000);
}

Test(load_filter, broken_links_and_other_quirks_are_unchanged)
{
    expect_unchanged_in_thirds(
        output_of("ls $SOURCE/tests/traces/*/*.{paje,trace,ept} $SOURCE/data/*.paje"));
}

Test(load_filter, public_traces_are_unchanged)
{
    expect_unchanged_in_thirds(output_of("ls %s/*/*", corpus("paje")));
}

Test(load_filter, a_variable_that_goes_back_in_time_is_read_again)
{
    load_records(1, "let 1 V r0 1\nadd 3 V r0 10\nadd 4 V r0 100\nlet 2 V r0 5\nadd 9 V r0 1\n");
    expect_has(output_of("ranklane dump -l 0 --from 5 trace.paje"), "5, 9, 4, 115\n");
}

Test(load_filter, links_outside_the_window_take_no_room)
{
    output_of("awk -v bytes=2e6 -f $SOURCE/bench/repeat.awk $SOURCE/data/halo.paje >long.paje");
    cr_assert_gt(trace_link_count(load_file("long.paje")), 5000);
    STORAGE_ACCESS_BEGIN
    cr_assert_lt(load_filtered("long.paje", "from:20ms to:22ms")->links.capacity, 500);
    STORAGE_ACCESS_END
}
