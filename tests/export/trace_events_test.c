/* Trace-event JSON, read back with jq. */
#include "support/paje.h"

SUITE(trace_events);

static char *ask(const char *arguments, const char *question)
{
    return output_of("ranklane export %s --format json -o - | jq -cj '.traceEvents | %s'",
                     arguments, question);
}

Test(trace_events, lanes_are_named_in_order_and_times_are_microseconds)
{
    load_records(
        0,
        "create 0 a P 0 rank-10\ncreate 0 b P 0 rank-9\npush 1e-3 S a PMPI_Send\npop 2.5e-3 S a\n"
        "event 1e-9 E b saved\nlet 2e-6 V b 7.5\n");
    cr_assert_str_eq(
        ask("trace.paje", "map(select(.name == \"thread_name\") | [.tid, .args.name])"),
        "[[1,\"rank-9\"],[2,\"rank-10\"]]");
    cr_assert_str_eq(
        ask("trace.paje", "map(select(.name == \"thread_sort_index\").args.sort_index)"), "[1,2]");
    cr_assert_str_eq(
        ask("trace.paje",
            "map(select(.ph != \"M\") | [.ph, .name, .tid, .ts, .dur // .args.value]) | sort"),
        "[[\"C\",\"rank-9: "
        "LOAD\",0,2,7.5],[\"X\",\"PMPI_Send\",2,1000,1500],[\"i\",\"saved\",1,0.001,null]]");
}

Test(trace_events, slices_carry_their_details)
{
    expect_has(ask("$SOURCE/tests/traces/quirks/smpi-call-location.trace",
                   "map(.args | keys?) | flatten | unique"),
               "\"Fname\",\"Lnumber\"");
}

/* A reader binds an end to the last slice that began on its track, and nests that in the one before
 * if it lies within it. Each row is the phase, those two slices, the call that the first names, its
 * tag and size, and the number of such ends. */
static const char bindings[] =
    "reduce .[] as $e ({calls: {}, anchors: {}, ends: []}; ($e.tid | tostring) as $track | "
    "if $e.ph == \"X\" then .calls[$track] = $e "
    "elif $e.ph == \"B\" then .anchors[$track] = $e "
    "elif $e.ph == \"E\" then .anchors[$track] = null "
    "elif $e.ph == \"s\" or $e.ph == \"f\" then .calls[$track] as $call | .anchors[$track] as "
    "$anchor | "
    ".ends += [[$e.ph, (select($anchor.ts == $e.ts) | $anchor.name), "
    "(if $call and $e.ts >= $call.ts and $e.ts <= $call.ts + $call.dur then $call.name else null "
    "end), "
    "$anchor.args.call, ($anchor.args | has(\"tag\") and .bytes > 0)]] "
    "else . end) | .ends | group_by(.) | map(first + [length])";

/* A 4 by 4 grid has 24 pairs of neighbours, which exchange messages in each of 8 iterations. */
Test(trace_events, each_end_of_a_flow_has_a_slice_with_its_tag_and_size_in_its_call)
{
    cr_assert_str_eq(ask("$SOURCE/data/halo.paje", bindings),
                     "[[\"f\",\"message received\",\"PMPI_Waitall\",\"PMPI_Waitall\",true,384],"
                     "[\"s\",\"message sent\",\"PMPI_Isend\",\"PMPI_Isend\",true,384]]");
}

Test(trace_events, an_end_whose_call_is_left_out_lies_in_no_other_call)
{
    expect_has(ask("$SOURCE/data/halo.paje --op waitall", bindings),
               "[\"s\",\"message sent\",null,\"PMPI_Isend\",true,384]]");
}

Test(trace_events, any_bytes_in_a_name_give_valid_text)
{
    load_records(1, "set 0 S r0 a\\b\"c\x01\xff\xc3\xa9\nreset 1 S r0\n");
    output_of("ranklane export trace.paje -o out.json && iconv -f UTF-8 -t UTF-8 out.json");
    cr_assert_str_eq(ask("trace.paje", ".[] | select(.ph == \"X\").name"), "a\\b\"c\\x01\\xFFé");
}

Test(trace_events, every_public_trace_keeps_its_states)
{
    lines files = split_lines(output_of("tail -n +2 %s/SOURCES.tsv | cut -f1", corpus("paje")));
    cr_assert_gt(files.count, 0);
    ARRAY_EACH (file, files) {
        char *path = format("%s/%s", corpus("paje"), *file);
        cr_assert_str_eq(ask(path, "map(select(.ph == \"X\")) | length"),
                         output_of("ranklane info --json %s | jq -j .states", path), "%s", path);
    }
}
