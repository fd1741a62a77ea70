/* What real files do that the format forbids, and how each is read. */
#include "support/paje.h"

SUITE(irregular);

/* The dump in whole seconds without containers, and the warnings as "kind:count". */
static void expect_file(const char *expected, const char *warnings)
{
    expect_same_lines(
        output_of("ranklane dump -u -l 0 trace.paje | sed '/^Container/d; s/ MPI_STATE,//'"),
        expected, "dump");
    char *found = output_of("ranklane info --json trace.paje | sed -nE 's/.*\"kind\": \"(\\w+)\", "
                            "\"count\": ([0-9]+).*/\\1:\\2/p'");
    expect_same_lines(found, warnings, "warnings");
    cr_assert_eq(run("ranklane check trace.paje").status, *warnings != '\0');
    cr_assert_eq(split_lines(run("ranklane export trace.paje -o out.paje --force").err).count > 0,
                 *warnings != '\0');
    output_of("pj_dump -q out.paje");
}

static void expect_reading(const char *records, const char *expected, const char *warnings)
{
    load_records(2, records);
    expect_file(expected, warnings);
}

Test(irregular, surplus_values_are_kept_as_data)
{
    expect_reading("set 0 S r0 a extra\nreset 1 S r0\n", "State, rank-0, 0, 1, 1, 0, a",
                   "extra_value:1");
    expect_has(read_file("out.paje"), " extra\n");
}

Test(irregular, a_missing_user_value_is_absent_and_a_missing_required_one_skips_the_line)
{
    expect_reading("send 0 L 0 m r0 k\nset 0 S r0\nrecv 1 L 0 m r1 k\n",
                   "Link, 0, MPI_LINK, 0, 1, 1, m, rank-0, rank-1, k",
                   "missing_field:1\nshort_record:1");
}

Test(irregular, containers_need_no_common_order_and_times_can_be_negative)
{
    expect_reading("set 5 S r0 a\nreset 6 S r0\nset -2 S r1 b\nreset -1 S r1\n",
                   "State, rank-0, 5, 6, 1, 0, a\nState, rank-1, -2, -1, 1, 0, b", "");
    expect_has(output_of("ranklane info --json trace.paje"), "\"start\": -2.000000000");
}

Test(irregular, time_going_back_sorts_variables_and_events_and_clamps_states)
{
    expect_reading(
        "let 2 V r0 7\nlet 1 V r0 5\nevent 3 E r0 y\nevent 1 E r0 x\npush 2 S r1 a\npop 1 S r1\n",
        "Variable, rank-0, LOAD, 1, 2, 1, 5\nVariable, rank-0, LOAD, 2, 3, 1, 7\nEvent, rank-0, "
        "MARK, 1, x\n"
        "Event, rank-0, MARK, 3, y\nState, rank-1, 2, 2, 0, 0, a",
        "time_goes_back:1");
}

Test(irregular, a_backward_link_keeps_both_times_and_its_starts_value)
{
    expect_reading("recv 1 L 0 other r1 k\nsend 3 L 0 m r0 k 8\n",
                   "Link, 0, MPI_LINK, 3, 1, -2, m, rank-0, rank-1, k, 8", "backward_link:1");
}

Test(irregular, the_type_tree_is_not_enforced)
{
    expect_reading(
        "ctype H 0 HOST\ncreate 0 h H 0 host\nsend 0 L r1 m h k 8\nrecv 1 L r1 m r0 k\nset 0 S h "
        "a\n",
        "Link, rank-1, MPI_LINK, 0, 1, 1, m, host, rank-0, k, 8\nState, host, 0, 1, 1, 0, a", "");
}

Test(irregular, distinct_aliases_are_distinct_values_and_a_later_definition_renames)
{
    expect_reading("value Task S First \"1 0 0\"\nvalue t2 S Task \"0 1 0\"\nset 0 S r0 Task\nset "
                   "1 S r0 t2\nset 2 S r0 late\n"
                   "value late S Named \"0 0 255\"\nreset 3 S r0\n",
                   "State, rank-0, 0, 1, 1, 0, First\nState, rank-0, 1, 2, 1, 0, Task\nState, "
                   "rank-0, 2, 3, 1, 0, Named",
                   "");
}

Test(irregular, add_before_set_starts_from_zero_and_a_lone_pop_is_ignored)
{
    expect_reading("sub 0 V r0 4\npop 1 S r0\n", "Variable, rank-0, LOAD, 0, 1, 1, -4",
                   "pop_without_push:1");
}

Test(irregular, a_container_used_early_is_completed_and_a_type_is_made_up)
{
    expect_reading("set 0 T late a\ncreate 1 late P r0 thread\nreset 2 T late\n",
                   "State, thread, T, 0, 2, 2, 0, a", "undefined_type:1\nunknown_container:1");
    expect_has(output_of("ranklane dump --rank 0 trace.paje"), "State, thread");
}

Test(irregular, a_container_called_0_is_told_from_the_root_by_type)
{
    expect_reading("etype R 0 NOTE\ncreate 0 0 P 0 wire\nevent 1 E 0 x\nevent 2 R 0 y\n",
                   "Event, wire, MARK, 1, x\nEvent, 0, NOTE, 2, y", "");
}

Test(irregular, records_after_destroy_are_kept_and_an_alias_can_be_created_again)
{
    expect_reading(
        "destroy 1 P r0\nevent 2 E r0 x\ndestroy 3 P r0\ncreate 4 r0 P 0 reborn\nevent 5 E r0 y\n",
        "Event, rank-0, MARK, 2, x\nEvent, reborn, MARK, 5, y", "used_after_end:1");
    expect_has(output_of("ranklane dump trace.paje"), "0, 2, 2, rank-0\n");
}

Test(irregular, unknown_kinds_and_ids_are_skipped_and_a_repeated_header_is_harmless)
{
    expect_reading(
        format(
            "%%EventDef PajeDance d\n%% Time date\n%%EndEventDef\nd 1\nnever 1\n%sevent 1 E r0 x\n",
            paje_header),
        "Event, rank-0, MARK, 1, x", "bad_definition:1\nunknown_record:2");
}

Test(irregular, absurd_numbers_skip_their_record)
{
    expect_reading("let 0 V r0 1e400\nlet 0 V r0 nan\nevent nan E r0 x\nsend 0 L 0 m r0 k -5\nrecv "
                   "1 L 0 m r1 k\n",
                   "Link, 0, MPI_LINK, 0, 1, 1, m, rank-0, rank-1, k, -5", "bad_number:3");
    expect_has(output_of("ranklane export trace.paje --table links -o -"), ",,,k,0");
}

#define NAMES_FILES                                                                                \
    "%EventDef PajeTraceFile file\n% Container string\n% Type string\n% Filename "                 \
    "string\n%EndEventDef\n"

/* The first part takes the id `set` for something else, which the second must not inherit. */
Test(irregular, parts_inherit_the_header_and_are_read_once)
{
    output_of("mkdir sub");
    write_file("sub/one", "%EventDef PajeNewEvent set\n% Time date\n% Type string\n% Container "
                          "string\n% Value string\n%EndEventDef\n"
                          "set 1 E r0 x\nfile 0 0 ../trace.paje\nfile 0 0 three\n");
    write_file("sub/three", "set 2 E r0 y\n");
    write_file("two", "set 1 S r1 a\nfile 0 0 two\n");
    expect_reading(
        NAMES_FILES
        "file r0 P sub/one\nfile r1 P two\nfile 0 0 trace.paje\nfile 0 0 lost\ndestroy 3 P r1\n",
        "Event, rank-0, MARK, 1, x\nEvent, rank-0, MARK, 2, y\nState, rank-1, 1, 3, 2, 0, a",
        "missing_file:1");
    expect_has(output_of("cd / && ranklane dump $OLDPWD/trace.paje"), "MARK, 2.000000, y");
    expect_has(run("ranklane export trace.paje -o two --force").err, "being read");
}

Test(irregular, a_container_can_name_its_own_file)
{
    write_file("own.ept", "set 1 S r0 a\nreset 2 S r0\n");
    write_with_header("/PajeCreateContainer/,/EndEventDef/s/%EndEventDef/% FileName string\\n&/",
                      "create 0 r0 P 0 rank-0 own.ept\n");
    expect_file("State, rank-0, 1, 2, 1, 0, a", "");
}

static void expect_state_counts(const char *folder, const char *index, int column, size_t files)
{
    lines entries =
        split_lines(output_of("awk -F'\\t' 'NR > 1 {print $1, $%d}' %s/%s", column, folder, index));
    cr_assert_geq(entries.count, files);
    ARRAY_EACH (entry, entries) {
        char *file = strsep(entry, " ");
        expect_has(output_of("ranklane info --json %s/%s", folder, file),
                   format("\"states\": %s,", *entry));
    }
}

Test(irregular, each_quirk_has_a_state_for_each_set_and_push)
{
    expect_state_counts(SOURCE_DIR "/tests/traces/quirks", "INDEX.tsv", 7, 13);
}

Test(irregular, each_public_trace_has_a_state_for_each_set_and_push)
{
    expect_state_counts(corpus("paje"), "SOURCES.tsv", 11, 32);
}
