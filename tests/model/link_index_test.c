#include "model/query/link_index.h"
#include "support/sample.h"

SUITE(link_index);

struct visits {
    const struct trace *trace;
    int *counts; /* by the sample's link number and side */
};

static bool note_visit(void *context, uint32_t link, enum side side)
{
    struct visits *visits = context;
    struct link whole = trace_link(visits->trace, link);
    visits->counts[2 * strtol(strrchr(trace_link_key(visits->trace, &whole), '_') + 1, NULL, 10) +
                   side]++;
    return true;
}

static bool crosses(const struct plain_link *link, struct span span)
{
    return MIN(link->half[0].at, link->half[1].at) <= span.to &&
           MAX(link->half[0].at, link->half[1].at) >= span.from;
}

/* Returns how many ends there were. */
static int check_window(const struct sample *sample, const struct plain_filter *filter,
                        const struct link_index *index, struct span span)
{
    struct visits visits = {sample->trace, keep(NEW(int, 2 * sample->links.count), memory_free)};
    int found = 0;
    for (uint32_t container = 0; container < trace_container_count(sample->trace); container++)
        for (enum side side = SEND; side <= RECEIVE; side++)
            link_index_visit(index, container, side, span, note_visit, &visits);
    for (size_t i = 0; i < 2 * sample->links.count; i++) {
        const struct plain_link *link = &sample->links.at[i / 2];
        bool expected = plain_has_rank(filter, plain_rank(sample, link, (int)(i % 2))) &&
                        plain_link_passes(filter, sample, link) && crosses(link, filter->window) &&
                        crosses(link, span);
        if (visits.counts[i] != expected)
            cr_assert_fail("link %zu in %ld..%ld under '%s'", i / 2, span.from, span.to,
                           filter->text);
        found += expected;
    }
    return found;
}

Test(link_index, finds_the_links_in_a_window_that_brute_force_does)
{
    int found = 0;
    for (int seed = 0; seed < 60; seed++) {
        random_seed(seed);
        const struct sample *sample = sample_make(400);
        for (int round = 0; round < 8; round++) {
            struct plain_filter filter = filter_make(sample);
            struct link_index *index = link_index_new(select_from(sample->trace, filter.text));
            for (int window = 0; window < 8; window++) {
                time_ns from = random_below(sample->end);
                found +=
                    check_window(sample, &filter, index,
                                 (struct span){from, from + random_below(sample->end >> window)});
            }
            link_index_free(index);
        }
    }
    cr_assert_gt(found, 10000, "the samples hardly hold any links");
}
