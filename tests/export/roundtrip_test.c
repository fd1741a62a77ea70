#include "export/export.h"
#include "support/sample.h"

SUITE(roundtrip);

static char *seconds(time_ns time)
{
    return format("%s0.%09lld", time < 0 ? "-" : "", llabs(time));
}

static char *times(struct span span)
{
    return format("%s,%s,%s", seconds(span.from), seconds(span.to), seconds(span.to - span.from));
}

static struct span clipped(const struct plain_filter *filter, struct span span)
{
    return (struct span){MAX(span.from, filter->window.from), MIN(span.to, filter->window.to)};
}

static void list_states(struct buffer *rows, const struct sample *sample,
                        const struct plain_filter *filter)
{
    ARRAY_EACH (state, sample->states) {
        int depth = 0;
        for (int above = state->parent; above >= 0; above = sample->states.at[above].parent)
            depth += plain_has_state(filter, &sample->states.at[above]);
        if (plain_has_state(filter, state))
            buffer_printf(rows, "%d,rank-%d,MPI_STATE,%s,%s,%d,,\n", state->rank, state->rank,
                          operation_names[state->operation], times(clipped(filter, state->span)),
                          depth);
    }
}

static void list_links(struct buffer *rows, const struct sample *sample,
                       const struct plain_filter *filter)
{
    ARRAY_EACH (link, sample->links) {
        int from = plain_rank(sample, link, SEND);
        int to = plain_rank(sample, link, RECEIVE);
        struct span span = {link->half[SEND].at, link->half[RECEIVE].at};
        if (plain_link_passes(filter, sample, link) && plain_has_rank(filter, from) &&
            plain_has_rank(filter, to) && MIN(span.from, span.to) >= filter->window.from &&
            MAX(span.from, span.to) <= filter->window.to)
            buffer_printf(rows, "%d,%d,rank-%d,rank-%d,MPI_LINK,PTP,%s,%d,%d,%d_%d_%d_%td,0,,\n",
                          from, to, from, to, times(span), link->tag, link->bytes, from + 1, to + 1,
                          link->tag, link - sample->links.at);
    }
}

static void list_marks(struct buffer *rows, const struct sample *sample,
                       const struct plain_filter *filter)
{
    ARRAY_EACH (mark, sample->marks) {
        struct span step = {mark->at, mark->until};
        if (plain_has_rank(filter, mark->rank) && plain_has_span(filter, step))
            buffer_printf(rows, "%d,rank-%d,LOAD,%s,%d\n", mark->rank, mark->rank,
                          times(clipped(filter, step)), mark->amount);
        if (plain_has_rank(filter, mark->rank) &&
            plain_has_span(filter, (struct span){mark->at, mark->at}))
            buffer_printf(rows, "%d,rank-%d,MARK,%s,e%d\n", mark->rank, mark->rank,
                          seconds(mark->at), mark->amount);
    }
}

static char *all_tables(const char *path)
{
    const struct selection *all = select_from(load_file(path), "");
    return format("%s%s%s%s", table_of(all, "states"), table_of(all, "links"),
                  table_of(all, "variables"), table_of(all, "events"));
}

static void export_to(const char *path, const struct trace *trace, const char *filter)
{
    struct export_request request = {.destination = {.path = path, .replace = true}};
    cr_assert(export_format_for(request.destination.path, &request.format));
    struct error err;
    struct export_result result;
    cr_assert(export_save(select_from(trace, filter), &request, &result, &err), "%s", err.message);
}

static void export_subset(const struct trace *trace, const char *filter)
{
    export_to("subset.paje", trace, filter);
}

Test(roundtrip, a_subset_reopens_as_the_selection_and_passes_pj_dump)
{
    for (int seed = 0; seed < 200; seed++) {
        random_seed(seed);
        const struct sample *sample = sample_make(40);
        struct plain_filter filter = filter_make(sample);
        struct buffer expected = {0};
        list_states(&expected, sample, &filter);
        list_links(&expected, sample, &filter);
        list_marks(&expected, sample, &filter);
        export_subset(sample->trace, filter.text);
        expect_same_lines(all_tables("subset.paje"), buffer_text(&expected),
                          format("seed %d, filter '%s'", seed, filter.text));
        export_to("subset.lanes", sample->trace, filter.text);
        expect_same_lines(all_tables("subset.lanes"), buffer_text(&expected),
                          format("lanes, seed %d, filter '%s'", seed, filter.text));
        output_of("pj_dump -q subset.paje");
        buffer_free(&expected);
    }
}

Test(roundtrip, links_stay_with_the_calls_that_sent_and_received_them)
{
    for (int seed = 0; seed < 30; seed++) {
        random_seed(seed);
        const struct sample *sample = sample_make(40);
        export_subset(sample->trace, "");
        expect_same_lines(table_of(select_from(load_file("subset.paje"), "wait"), "links"),
                          table_of(select_from(sample->trace, "wait"), "links"),
                          format("seed %d", seed));
    }
}

static void expect_whole_export(const char *path)
{
    output_of("ranklane export '%s' -o whole.paje --force && pj_dump -q whole.paje", path);
    expect_same_lines(output_of("ranklane dump -u -l 9 whole.paje"),
                      output_of("ranklane dump -u -l 9 '%s'", path), path);
}

Test(roundtrip, our_own_traces_export_whole)
{
    lines files =
        split_lines(output_of("ls $SOURCE/tests/traces/*/*.{paje,trace,ept} $SOURCE/data/*.paje"));
    cr_assert_geq(files.count, 25);
    ARRAY_EACH (file, files)
        expect_whole_export(*file);
}

Test(roundtrip, public_traces_export_whole)
{
    lines files = split_lines(output_of("ls %s/*/*", corpus("paje")));
    cr_assert_geq(files.count, 32);
    ARRAY_EACH (file, files)
        expect_whole_export(*file);
}

Test(roundtrip, colours_and_awkward_names_survive)
{
    export_subset(load_records(1, "value a S \"two words #1\" \"1 0.2 0\"\npush 0 S r0 a\n"
                                  "push 1 S r0 \"\"\npush 2 S r0 é漢\nreset 3 S r0\n"),
                  "");
    const struct trace *again = load_file("subset.paje");
    cr_assert_str_eq(trace_value(again, 0)->name, "two words #1");
    cr_assert_eq(trace_value(again, 0)->rgb, 0xff3300);
    cr_assert_str_eq(trace_value(again, 1)->name, "");
    cr_assert_str_eq(trace_value(again, 2)->name, "é漢");
    output_of("pj_dump -q subset.paje");
}

Test(roundtrip, a_key_used_twice_is_made_unique_for_pj_dump)
{
    export_subset(load_records(2, "send 0 L 0 PTP r0 011 1\nsend 1 L 0 PTP r0 011 2\n"
                                  "recv 2 L 0 PTP r1 011\nrecv 3 L 0 PTP r1 011\ndestroy 4 P r0\n"),
                  "");
    expect_same_lines(output_of("pj_dump -l 0 subset.paje | grep ^Link"),
                      "Link, 0, MPI_LINK, 0, 2, 2, PTP, rank-0, rank-1, 011\n"
                      "Link, 0, MPI_LINK, 1, 3, 2, PTP, rank-0, rank-1, 011~2\n",
                      "keys");
}

/* The archive states communicators and requests, which a cut must treat as an export does. */
Test(roundtrip, a_subset_is_analysed_alike_as_paje_and_as_lanes)
{
    const char *filters[] = {"rank:1-3", "from:3ms to:11ms", "rank:0,2 from:1ms", "!allreduce"};
    const char *traces[] = {"solver", "replay", "two-faults.paje"};
    for (size_t i = 0; i < COUNT_OF(filters) * COUNT_OF(traces); i++) {
        const char *filter = filters[i % COUNT_OF(filters)];
        const struct trace *trace =
            load_file(format(SOURCE_DIR "/data/%s", traces[i / COUNT_OF(filters)]));
        export_to("subset.paje", trace, filter);
        export_to("subset.lanes", trace, filter);
        cr_assert_str_eq(output_of("ranklane diagnose --json subset.lanes"),
                         output_of("ranklane diagnose --json subset.paje"), "case %zu", i);
    }
}

Test(roundtrip, a_made_key_never_takes_one_of_the_file)
{
    export_subset(
        load_records(
            2, "send 0 L 0 PTP r0 k~2 1\nsend 0 L 0 PTP r0 k 1\nsend 1 L 0 PTP r0 k 2\n"
               "recv 2 L 0 PTP r1 k\nrecv 3 L 0 PTP r1 k\nrecv 3 L 0 PTP r1 k~2\ndestroy 4 P r0\n"),
        "");
    expect_same_lines(output_of("pj_dump subset.paje | grep ^Link | sed 's/.* //'"),
                      "k\nk~2\nk~3\n", "keys");
}
