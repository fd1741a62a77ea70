#include "model/query/counts.h"
#include "support/paje.h"

SUITE(paje);

/* With whole seconds, and without the containers' lines. */
static void expect_dump(int ranks, const char *records, const char *expected)
{
    load_records(ranks, records);
    expect_same_lines(output_of("ranklane dump -l 0 trace.paje | grep -v ^Container"), expected,
                      records);
}

Test(paje, push_nests_and_set_and_reset_close_everything)
{
    expect_dump(
        1,
        "push 0 S r0 a\npush 1 S r0 b\npop 2 S r0\npush 2 S r0 c\nset 3 S r0 d\n"
        "set 4 S r0 d\nreset 5 S r0\nreset 6 S r0\npush 6 S r0 e\npop 6 S r0\n",
        "State, rank-0, MPI_STATE, 0, 3, 3, 0, a\nState, rank-0, MPI_STATE, 1, 2, 1, 1, b\n"
        "State, rank-0, MPI_STATE, 2, 3, 1, 1, c\nState, rank-0, MPI_STATE, 3, 4, 1, 0, d\n"
        "State, rank-0, MPI_STATE, 4, 5, 1, 0, d\nState, rank-0, MPI_STATE, 6, 6, 0, 0, e\n");
}

Test(paje, each_state_type_has_its_own_stack)
{
    expect_dump(1, "stype T P PHASE\npush 0 S r0 a\npush 1 T r0 b\npop 2 S r0\npop 3 T r0\n",
                "State, rank-0, MPI_STATE, 0, 2, 2, 0, a\nState, rank-0, PHASE, 1, 3, 2, 0, b\n");
}

Test(paje, destroying_closes_descendants_and_the_rest_ends_at_the_largest_time)
{
    expect_dump(
        2, "create 0 t P r0 thread\nset 1 S t a\nset 1 S r1 b\nevent 9 E r1 x\ndestroy 4 P r0\n",
        "State, thread, MPI_STATE, 1, 4, 3, 0, a\nState, rank-1, MPI_STATE, 1, 9, 8, 0, b\n"
        "Event, rank-1, MARK, 9, x\n");
}

Test(paje, changes_of_a_variable_at_one_instant_make_one_step)
{
    expect_dump(1,
                "let 0 V r0 5\nadd 1 V r0 3\nsub 1 V r0 1\nlet 2 V r0 123456789\ndestroy 3 P r0\n",
                "Variable, rank-0, LOAD, 0, 1, 1, 5\nVariable, rank-0, LOAD, 1, 2, 1, 7\n"
                "Variable, rank-0, LOAD, 2, 3, 1, 123456789\n");
}

Test(paje, link_halves_come_in_either_order_and_keys_are_text)
{
    expect_dump(
        2, "recv 3 L 0 m r1 10\nsend 1 L 0 m r0 010 0\nsend 2 L 0 m r0 10 0\nrecv 4 L 0 m r1 010\n",
        "Link, 0, MPI_LINK, 2, 3, 1, m, rank-0, rank-1, 10\n"
        "Link, 0, MPI_LINK, 1, 4, 3, m, rank-0, rank-1, 010\n");
}

Test(paje, fields_go_by_the_header_with_old_names_and_user_data)
{
    write_file(
        "old.paje",
        "%EventDef PajeDefineContainerType 7\n% ContainerType string\n% Name string\n%EndEventDef\n"
        "%EventDef PajeDefineStateType 8\n% Name string\n% ContainerType string\n%EndEventDef\n"
        "7 0 proc\n8 work proc # a comment\n"
        "%EventDef PajeCreateContainer 1\n% Name string\n% Container string\n% Type string\n"
        "% Time date\n%EndEventDef\n"
        "%EventDef PajeSetState 2\n% Job int\n% Value string\n% Container string\n"
        "% EntityType string\n% Time date\n%EndEventDef\n"
        "%EventDef PajeDestroyContainer 3\n% Time date\n% Container string\n% Type "
        "string\n%EndEventDef\n"
        "1 \"P#3\" 0 proc 0\n2 42 \"a b\" \"P#3\" work 1\n3 2 \"P#3\" proc\n");
    cr_assert_str_eq(output_of("ranklane dump -u -l 0 --rank 3 old.paje | grep ^State"),
                     "State, P#3, work, 1, 2, 1, 0, a b, 42\n");
}

Test(paje, epoch_times_keep_their_nanoseconds)
{
    const struct trace *trace =
        load_file(SOURCE_DIR "/tests/traces/cases/nanosecond-states-at-epoch-time.paje");
    char *rows = table_of(select_from(trace, ""), "states");
    expect_has(rows, ",0.000000040,");
    expect_has(rows, ",0.000000060,");
}

Test(paje, the_time_unit_can_be_given_and_an_overflow_names_it)
{
    load_records(1, "set 1500 S r0 a\n");
    expect_has(output_of("ranklane info --json --time-unit ms trace.paje"), "\"end\": 1.500000000");
    struct result huge = run("echo set 1e15 S r0 a >>trace.paje; ranklane info trace.paje");
    cr_assert_eq(huge.status, 1);
    expect_has(huge.err, format("trace.paje:%zu: ", split_lines(read_file("trace.paje")).count));
    expect_has(huge.err, "--time-unit");
}

Test(paje, a_file_as_people_save_it_reads_like_the_clean_one)
{
    static const char *const changes[] = {"sed 's/$/\\r/'",
                                          "sed '1s/^/\\xef\\xbb\\xbf/'",
                                          "sed '/\"/!s/ /\\t/g'",
                                          "sed G",
                                          "sed 's/$/  /'",
                                          "head -c -1",
                                          "gzip",
                                          "zstd",
                                          "xz",
                                          "bzip2"};
    char *clean = output_of("ranklane dump -u $SOURCE/data/pipeline.paje");
    for (size_t i = 0; i < COUNT_OF(changes); i++) {
        struct result piped =
            run("%s <$SOURCE/data/pipeline.paje | tee saved | ranklane dump -u", changes[i]);
        cr_assert_str_eq(succeeded(piped), clean, "%s", changes[i]);
        cr_assert_str_empty(piped.err, "%s: %s", changes[i], piped.err);
        cr_assert_str_eq(output_of("ranklane dump -u saved"), clean, "%s", changes[i]);
    }
}
