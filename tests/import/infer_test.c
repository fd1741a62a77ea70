/* What is guessed about requests, and that each guess is marked. Expected waits are arithmetic. */
#include "import/finish.h"
#include "import/producers/spelling.h"
#include "model/query/site.h"
#include "support/calls.h"

SUITE(infer);

Test(infer, a_waitall_that_receives_is_not_blamed_on_the_receiver_of_an_isend)
{
    /* Rank 1's message may have left at once, and rank 2's may take until 7 s. */
    expect_waits("Irecv@0-0 Isend@0-0>a Waitall@1-7<b; Recv@6-6<a; Isend@3-3>b",
                 "0 Waitall 1-3 late_sender 2");
    expect_waits("Irecv@0-0 Issend@0-0>a Waitall@1-7<b; Recv@6-6<a; Isend@3-3>b",
                 "0 Waitall 1-3 late_sender 2; 0 Waitall 3-6 late_receiver 1");
}

Test(infer, a_second_waitall_is_for_the_sends)
{
    expect_waits("Irecv@0-0 Isend@0-0>a Waitall@1-2<b Waitall@2-7; Send@0-0>b Recv@6-7<a",
                 "0 Waitall 2-6 late_receiver 1");
}

Test(infer, a_wait_after_a_halo_exchange_is_for_the_collective_that_it_overlapped)
{
    expect_waits("Iallreduce@0-0 Irecv@0-0 Isend@0-0>a Waitall@0-1<b Wait@2-7;"
                 "Irecv@0-0 Isend@0-0>b Waitall@0-1<a Iallreduce@6-6 Wait@6-7",
                 "0 Wait 2-6 collective 1");
}

Test(infer, waits_in_another_order_than_their_requests_go_by_what_the_times_allow)
{
    const char *peer = "Recv@0-1<a Ibarrier@6-6 Wait@6-7";
    expect_waits(format("Ibarrier@0-0 Isend@0-0>a Wait@0-1 Wait@2-7; %s", peer),
                 "0 Wait 2-6 collective 1");
    expect_waits(format("Isend@0-0>a Ibarrier@0-0 Wait@2-7 Wait@7-7; %s", peer),
                 "0 Wait 2-6 collective 1");
}

Test(infer, a_request_that_a_test_completed_does_not_take_a_later_wait)
{
    expect_waits("Isend@0-0>a Test@0-0 Test@2-2 Isend@3-3>b Wait@3-7; Recv@1-2<a Recv@6-7<b",
                 "0 Wait 3-6 late_receiver 1");
}

Test(infer, with_two_buffers_each_wait_is_for_the_send_before_the_last)
{
    expect_waits("Isend@0-0>a Isend@1-1>b Wait@1-4 Isend@4-4>c Wait@4-8 Wait@8-8;"
                 "Recv@3-4<a; Recv@7-8<b; Recv@4-5<c",
                 "0 Wait 1-3 late_receiver 1; 0 Wait 4-7 late_receiver 2");
}

Test(infer, where_receives_are_missing_a_wait_may_have_been_for_one)
{
    expect_waits("Irecv@0-0 Isend@0-0>a Wait@1-7; Recv@6-6<a; Send@7-7>b", "");
}

Test(infer, a_probe_does_not_wait_for_a_message_that_was_sent_after_it)
{
    expect_waits("Probe@1-3 Recv@3-7<a; Send@6-7>a", "0 Recv 3-6 late_sender 1");
}

Test(infer, a_call_that_only_some_libraries_synchronise_waits_only_where_it_did)
{
    expect_waits("Comm_dup@1-5; Comm_dup@6-7", "");
}

static void expect_request(const struct trace *trace, enum side side, const char *expected)
{
    const struct mpi_facts *facts = waits_of(trace)->facts;
    struct request request = mpi_message_request(facts, 0, side);
    cr_assert_str_eq(format("%s %s %s", call_name(trace, request.post),
                            call_name(trace, request.completion),
                            request.guessed ? "guessed" : "known"),
                     expected);
}

Test(infer, a_replay_states_the_requests_that_plain_paje_leaves_to_be_guessed)
{
    write_file("actions.txt", "0 isend 1 7 100000 0\n0 wait 0 1 7\n"
                              "1 sleep 6\n1 irecv 0 7 100000 0\n1 waitall 1\n");
    output_of("ranklane export actions.txt -o kept.paje && grep -v '^#:' kept.paje >export.paje");
    expect_request(load_file("kept.paje"), SEND, "Isend Wait known");
    expect_request(load_file("kept.paje"), RECEIVE, "Irecv Waitall known");
    const struct trace *replay = load_file("actions.txt");
    const struct trace *export = load_file("export.paje");
    expect_request(replay, SEND, "Isend Wait known");
    expect_request(replay, RECEIVE, "Irecv Waitall known");
    expect_request(export, SEND, "Isend Wait guessed");
    expect_request(export, RECEIVE, "Irecv Waitall guessed");
    expect_request(load_calls("Send@0-1>a; Recv@0-1<a"), SEND, "Send Send known");
    cr_assert_str_eq(describe_waits(replay), "0 Wait 0-6 late_receiver 1");
    cr_assert_str_eq(describe_waits(export), "0 Wait 0-6 late_receiver 1");
}

Test(infer, a_replay_knows_that_a_small_isend_needs_no_receiver)
{
    write_file("actions.txt", "0 isend 1 7 1 0\n0 irecv 2 7 100000000 0\n0 waitall 2\n"
                              "1 sleep 0.01\n1 recv 0 7 1 0\n2 send 0 7 100000000 0\n");
    cr_assert_str_empty(describe_waits(load_file("actions.txt")));
}

static struct collective first_collective(const struct trace *trace)
{
    return waits_of(trace)->facts->collectives.at[0];
}

Test(infer, a_root_is_stated_by_a_replay_and_its_export_and_else_marked_as_a_guess)
{
    write_file("actions.txt", "0 bcast 8 1 0\n1 bcast 8 1 0\n2 bcast 8 1 0\n");
    output_of("ranklane export actions.txt -o export.paje");
    struct collective stated[] = {first_collective(load_file("actions.txt")),
                                  first_collective(load_file("export.paje"))};
    for (size_t i = 0; i < COUNT_OF(stated); i++)
        cr_assert(stated[i].operation == OP_BCAST && stated[i].member_count == 3 &&
                  stated[i].root == 1 && !stated[i].root_guessed);
    struct collective guessed = first_collective(load_calls("Bcast@0-4; Bcast@3-4; Bcast@6-7"));
    cr_assert(guessed.root == 1 && guessed.root_guessed && guessed.communicator == NO_ID);
}

static char *site_of_state(const struct trace *trace, uint32_t index)
{
    struct site site = site_of(trace, (struct state_ref){0, index});
    return format("%s:%u", site.file, site.line);
}

Test(infer, call_sites_come_from_a_replay_and_from_paje)
{
    write_file("actions.txt", "0 location main.c 12\n0 barrier\n0 barrier\n");
    output_of("ranklane export actions.txt -o export.paje");
    const char *paths[] = {"actions.txt", "export.paje"};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        const struct trace *trace = load_file(paths[i]);
        cr_assert_str_eq(site_of_state(trace, 0), "main.c:12");
        cr_assert_str_eq(site_of_state(trace, 1), "actions.txt:3");
    }
}

static void release_trace(void *trace)
{
    trace_free(trace);
}

/* Each rank is in one call, from `came` to 9 s. Ranks 0 and 2 share a communicator, in reverse
 * order, and so do 1 and 3. */
static const struct trace *build_two_communicators(const char *call, const int *came)
{
    const time_ns second = 1000000000;
    struct builder *builder = builder_new();
    uint32_t rank_type = builder_add_type(builder, TYPE_CONTAINER, slice_of("rank"), NO_RGB);
    uint32_t state_type = builder_add_type(builder, TYPE_STATE, slice_of("call"), NO_RGB);
    uint32_t value = builder_add_value(builder, state_type, slice_of(call), NO_RGB);
    spell_value(builder, value, slice_of(""));
    uint32_t communicators[] = {
        builder_add_communicator(builder, slice_of("even"), (int32_t[]){2, 0}, 2),
        builder_add_communicator(builder, slice_of("odd"), (int32_t[]){3, 1}, 2)};
    for (int32_t rank = 0; rank < 4; rank++) {
        struct record record = {.container =
                                    builder_add_container(builder, slice_of("lane"), rank_type),
                                .type = rank_type,
                                .fields = NO_ID};
        struct call_details details = NO_CALL_DETAILS;
        details.communicator = communicators[rank % 2];
        builder_create_container(builder, record, slice_of("lane"), ROOT);
        builder_set_rank(builder, record.container, rank);
        record.type = state_type;
        record.at = came[rank] * second;
        builder_set_call_details(builder, builder_push_state(builder, record, value),
                                 builder_add_call_details(builder, details));
        record.at = 9 * second;
        builder_pop_state(builder, record);
    }
    return keep(import_finish(builder, (struct finish_hints){0}), release_trace);
}

Test(infer, collectives_stay_within_the_communicators_that_an_importer_states)
{
    const int came[] = {1, 8, 3, 2};
    const struct trace *trace = build_two_communicators("MPI_Allreduce", came);
    cr_assert_str_eq(describe_waits(trace),
                     "0 Allreduce 1-3 collective 2; 3 Allreduce 2-8 collective 1");
    cr_assert_eq(waits_of(trace)->graph->guesses.collectives, 0);
    uint32_t communicator = first_collective(trace).communicator;
    cr_assert_str_eq(trace_name(trace, trace_communicator(trace, communicator).name), "even");
    cr_assert_str_eq(describe_waits(build_two_communicators("MPI_Scan", came)),
                     "0 Scan 1-3 collective 2; 3 Scan 2-8 collective 1");
}

static bool stop_after(void *reports_left, struct progress_update update)
{
    (void)update;
    return (*(int *)reports_left)-- > 0;
}

Test(infer, an_analysis_that_was_stopped_anywhere_goes_on_to_the_same_result)
{
    const struct trace *trace = load_calls("Ibarrier@1-1 Wait@2-7; Ibarrier@6-6 Wait@6-7");
    int reports = 0;
    for (bool is_done = false; !is_done; reports++) {
        struct run *run = kept_run_of(trace, "trace.paje");
        int left = reports;
        is_done = run_need(run, RUN_DIAGNOSIS, (struct progress){stop_after, &left});
        cr_assert_eq(is_done, left >= 0);
        cr_assert(run_need(run, RUN_DIAGNOSIS, (struct progress){0}));
        cr_assert_eq(run->analysis.diagnosis->waited[WAIT_COLLECTIVE], 4e9);
    }
    cr_assert_gt(reports, 30);
}

Test(infer, a_problem_of_a_binary_file_is_placed_by_its_event_or_its_file)
{
    struct buffer text = {0};
    origin_add(&text, "0.evt", (struct origin){.kind = ORIGIN_EVENT, .number = 12});
    origin_add(&text, " 1.evt", (struct origin){.kind = ORIGIN_FILE});
    origin_add(&text, " a.paje", origin_line(0, 3));
    cr_assert_str_eq(keep(text.at, memory_free), "0.evt: event 12 1.evt a.paje:3");
}
