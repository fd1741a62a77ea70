/* Records a program that says what it did, and holds each request against that. */
#include "model/mpi.h"
#include "model/query/call_walk.h"
#include "support/calls.h"
#include "support/paje.h"

SUITE(requests);

static int rank_of(const struct trace *trace, struct state_ref call)
{
    return trace_container(trace, trace_level_container(trace, call.level))->rank;
}

static int number_of(const struct trace *trace, struct state_ref call)
{
    cr_assert(state_exists(call));
    struct call_walk walk = call_walk_begin(trace, trace_level_container(trace, call.level));
    int number = 0;
    while (call_walk_next(&walk) && !state_equals(walk.call, call))
        number++;
    call_walk_free(&walk);
    return number;
}

static void add_messages(struct buffer *out, const struct trace *trace,
                         const struct mpi_facts *facts)
{
    for (uint32_t id = 0; id < trace_link_count(trace); id++) {
        struct request send = mpi_message_request(facts, id, SEND);
        struct request receive = mpi_message_request(facts, id, RECEIVE);
        int64_t bytes = trace_label(trace, trace_link(trace, id).half[SEND].label)->bytes;
        cr_assert(!send.guessed && !receive.guessed);
        buffer_printf(out, "send %d %ld %d %d\n", rank_of(trace, send.post), bytes,
                      number_of(trace, send.post), number_of(trace, send.completion));
        buffer_printf(out, "receive %d %ld %d %d %d\n", rank_of(trace, receive.post), bytes,
                      number_of(trace, receive.post), number_of(trace, receive.completion),
                      rank_of(trace, send.post));
    }
}

static void add_collective(struct buffer *out, const struct trace *trace,
                           const struct mpi_facts *facts, struct collective collective)
{
    int root = collective.root == NO_ID
                   ? -1
                   : rank_of(trace, mpi_member(facts, collective, collective.root).post);
    cr_assert(!collective.root_guessed);
    for (uint32_t i = 0; i < collective.member_count; i++) {
        struct request member = mpi_member(facts, collective, i);
        cr_assert(!member.guessed);
        buffer_printf(out, "collective %d %d %d %d", rank_of(trace, member.post),
                      number_of(trace, member.post), number_of(trace, member.completion), root);
        for (uint32_t k = 0; k < collective.member_count; k++)
            buffer_printf(out, " %d", rank_of(trace, mpi_member(facts, collective, k).post));
        buffer_add_byte(out, '\n');
    }
}

static void expect_as_reported(const char *report)
{
    output_of("ranklane export run -o again.otf2 && ranklane export run -o again.paje");
    const char *paths[] = {"run", "again.otf2", "again.paje"};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        const struct trace *trace = load_file(paths[i]);
        const struct mpi_facts *facts = waits_of(trace)->facts;
        struct buffer found = {0};
        cr_assert_eq(trace_anomaly_count(trace), 0);
        add_messages(&found, trace, facts);
        for (uint32_t id = 0; id < facts->collectives.count; id++)
            if (operations[facts->collectives.at[id].operation].family != FAMILY_MAY_SYNCHRONISE)
                add_collective(&found, trace, facts, facts->collectives.at[id]);
        expect_same_lines(keep(found.at, memory_free), report, paths[i]);
    }
}

Test(requests, under_smpi)
{
    expect_as_reported(output_of(
        "$SOURCE/scripts/smpi-record run $SOURCE/tests/programs/requests.c -np 4 "
        "-platform $SOURCE/data/replay/platform.xml -hostfile $SOURCE/data/replay/hostfile --"));
}
