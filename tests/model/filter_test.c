#include "model/query/counts.h"
#include "support/paje.h"

SUITE(filter);

static const char records[] = "ctype H 0 HOST\ncreate 0 h H 0 node-1\ncreate 0 r2 P h rank-2\n"
                              "push 0 S r0 PMPI_Send\nsend 0 L 0 PTP r0 1_2_7_1 65536\npop 1 S r0\n"
                              "push 0 S r1 PMPI_Recv\nrecv 2 L 0 PTP r1 1_2_7_1\npop 2 S r1\n"
                              "push 2 S r1 PMPI_Isend\nsend 2 L 0 PTP r1 2_3_8_2 8\npop 2 S r1\n"
                              "push 0 S r2 \"my phase\"\nrecv 4 L 0 PTP r2 2_3_8_2\npop 4 S r2\n";

Test(filter, terms_keep_what_they_say)
{
    static const struct {
        const char *filter;
        uint64_t states, links;
    } cases[] = {
        {"", 4, 2},
        {"rank:0-1", 3, 1},
        {"RANK:0,2", 2, 0},
        {"!rank:0", 3, 1},
        {"send", 2, 2},
        {"op:^send$", 1, 1},
        {"pmpi_recv", 1, 1},
        {"!recv", 3, 1},
        {"send !isend", 1, 1},
        {"\"my phase\"", 1, 1},
        {"container:node", 1, 0},
        {"dur>1s", 2, 2},
        {"dur>=1000ms", 3, 2},
        {"tag:7", 4, 1},
        {"size>=64KiB", 4, 1},
        {"size>64KiB", 4, 0},
        {"peer:2", 4, 1},
        {"from:2 to:4", 2, 1},
        {"to:1.5", 3, 0},
        {"rank:9", 0, 0},
    };
    const struct trace *trace = load_records(2, records);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct counts counts = counts_of(select_from(trace, cases[i].filter));
        cr_expect(counts.states == cases[i].states && counts.links == cases[i].links,
                  "'%s' keeps %lu states and %lu links", cases[i].filter, counts.states,
                  counts.links);
    }
}

Test(filter, a_bad_term_is_pointed_at)
{
    static const char *const terms[] = {"rank:3-1",   "rank:", "dur>fast", "size>1XB",
                                        "colour:red", "recv(", "!from:1",  "to:0.5"};
    for (size_t i = 0; i < COUNT_OF(terms); i++) {
        struct filter filter;
        struct filter_error err;
        cr_assert_not(filter_parse(&filter, format("from:1 %s tag:1", terms[i]), &err), "%s",
                      terms[i]);
        cr_assert_eq(err.place.offset, strlen("from:1 "));
        cr_assert_eq(err.place.length, strlen(terms[i]));
    }
}

Test(filter, a_runaway_pattern_is_an_error_and_not_a_miss)
{
    const struct trace *trace =
        load_records(1, "set 0 S r0 aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa!\n");
    struct filter_error err;
    cr_assert_null(selection_new(trace, NULL, "^(a+)+$", &err));
    expect_has(err.error.message, "pattern");
}
