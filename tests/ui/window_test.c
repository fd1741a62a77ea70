/* The panels and the export prompt count within a span, which no filter term states. */
#include "support/sample.h"
#include "ui/state/filtered_trace.h"

SUITE(window);

static size_t drawn_links(const struct selection *selection)
{
    struct link_index *index = link_index_new(selection);
    size_t count = index->link_count;
    link_index_free(index);
    return count;
}

static void expect_same(struct selection *by_span, struct selection *by_terms)
{
    cr_assert_eq(by_span == NULL, by_terms == NULL);
    if (!by_span || !by_terms)
        return;
    struct counts ours = counts_of(by_span);
    struct counts theirs = counts_of(by_terms);
    cr_assert_arr_eq(&ours, &theirs, sizeof ours);
    cr_assert_eq(drawn_links(by_span), drawn_links(by_terms));
}

Test(window, a_span_selects_what_from_and_to_do)
{
    for (int seed = 0; seed < 60; seed++) {
        random_seed(seed);
        const struct sample *sample = sample_make(300);
        const char *filter = seed % 2 ? format("%s", filter_make(sample).text) : "";
        time_ns from = random_below(sample->end);
        struct span span = {from, from + random_below(sample->end - from)};
        struct filter_error err;
        struct selection *wider = selection_new(sample->trace, NULL, filter, &err);
        struct selection *by_span = selection_within(wider, span, &err);
        selection_free(wider);
        struct selection *by_terms =
            selection_new(sample->trace, NULL,
                          format("%s from:%ldns to:%ldns", filter, span.from, span.to), &err);
        expect_same(by_span, by_terms);
        selection_free(by_span);
        selection_free(by_terms);
    }
}
