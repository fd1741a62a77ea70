/* Random programs say what they did, and their recordings must agree. RANKLANE_SEEDS runs more of
 * them. */
#include "model/query/site.h"
#include "support/calls.h"

SUITE(record_random);

static int rank_of(const struct trace *trace, uint32_t container)
{
    return trace_container(trace, container)->rank;
}

static void add_link(struct buffer *out, const struct trace *trace, struct link link)
{
    struct link_label label = trace_link_label(trace, &link);
    char *ends = format("%d %d", rank_of(trace, link.half[SEND].container),
                        rank_of(trace, link.half[RECEIVE].container));
    long tag = label.tag == NO_NUMBER ? -1 : label.tag;
    int64_t received = trace_label(trace, link.half[RECEIVE].label)->bytes;
    cr_assert_leq(link.half[SEND].at, link.half[RECEIVE].at);
    if (link_role_is_one_sided(label.role)) {
        buffer_printf(out, "%s %s %ld\n", label.role == LINK_PUT ? "put" : "get", ends,
                      label.bytes);
        return;
    }
    buffer_printf(out, "sent %s %ld %ld %u\n", ends, tag, label.bytes,
                  site_of(trace, link.half[SEND].state).line);
    buffer_printf(out, "received %s %ld %ld\n", ends, tag,
                  received == NO_NUMBER ? label.bytes : received);
}

static void add_collective(struct buffer *out, const struct mpi_facts *facts,
                           struct collective collective)
{
    const struct trace *trace = facts->trace;
    for (uint32_t i = 0; i < collective.member_count; i++) {
        struct request member = mpi_member(facts, collective, i);
        struct call_details details = trace_call_details(trace, member.post);
        cr_assert(state_exists(member.completion) && !member.guessed && !collective.root_guessed);
        buffer_printf(out, "%s %d %d %u %ld\n", operations[collective.operation].name,
                      rank_of(trace, trace_level_container(trace, member.post.level)), details.root,
                      collective.member_count, details.bytes[SEND]);
    }
}

static void expect_as_reported(const char *path)
{
    const struct trace *trace = load_file(path);
    const struct waits *waits = waits_of(trace);
    struct buffer found = {0};
    cr_assert_eq(trace_anomaly_count(trace), 0, "%s", run("ranklane check %s", path).out);
    for (uint32_t id = 0; id < trace_link_count(trace); id++)
        add_link(&found, trace, trace_link(trace, id));
    ARRAY_EACH (collective, waits->facts->collectives)
        if (operations[collective->operation].family != FAMILY_MAY_SYNCHRONISE)
            add_collective(&found, waits->facts, *collective);
    expect_same_lines(keep(found.at, memory_free), output_of("cat report.*"), path);
    cr_assert_eq(waits->graph->guesses.unaligned, 0);
}

static void try_seeds(const char *mpi, int ranks, int steps)
{
    const char *wanted = getenv("RANKLANE_SEEDS");
    for (int seed = 1; seed <= (wanted ? strtol(wanted, NULL, 10) : 1); seed++) {
        struct result job = run("rm -rf run; run-mpi %s %d ranklane record ./random %d %d", mpi,
                                ranks, seed + steps, steps);
        succeeded(job);
        expect_lacks(job.err, "ranklane");
        output_of("ranklane export run --force -o again.otf2 && otf2-print -Werror --silent "
                  "again.otf2 && ranklane export run --force -o again.paje");
        expect_as_reported("run");
        expect_as_reported("again.otf2");
        expect_as_reported("again.paje");
    }
}

static void try_c(const char *mpi, int steps)
{
    output_of("mpicc.%s -g -O1 -w -o random $SOURCE/tests/programs/random_calls.c", mpi);
    try_seeds(mpi, 4, steps);
}

static void try_fortran(const char *mpi)
{
    const int bindings[] = {77, 90, 2008};
    for (size_t i = 0; i < COUNT_OF(bindings); i++) {
        output_of("mpifort.%s -g -w -fallow-argument-mismatch -DBINDING=%d -o random "
                  "$SOURCE/tests/programs/random_calls.F90",
                  mpi, bindings[i]);
        try_seeds(mpi, 2, 40 + (int)i);
        expect_has(output_of("ranklane stats run --by path --csv"),
                   "main;random_calls;traffic::shift;MPI_Waitall,");
    }
}

Test(record_random, a_stored_recording_of_format_1_opens_whole)
{
    output_of("cp -r $SOURCE/tests/traces/recording-1/* . && mv random.txt report.all");
    expect_as_reported("random");
    expect_json("info threads", "[.messages, .unmatched, .warnings]", "[82,0,[]]");
    expect_json("stats late --rank 0 --op win_wait", ".[0].waiting > 0.15", "true");
    expect_json("diagnose poll", ".findings | map([.kind, .ranks])", "[[\"stuck\",[0,1]]]");
}

/* MPICH spins while it waits, so its ranks take long turns on few cores. */
Test(record_random, c_under_mpich)
{
    try_c("mpich", 150);
}

Test(record_random, c_under_open_mpi)
{
    try_c("openmpi", 1500);
}

Test(record_random, fortran_under_mpich)
{
    try_fortran("mpich");
}

Test(record_random, fortran_under_open_mpi)
{
    try_fortran("openmpi");
}

Test(record_random, python_gives_the_lines_of_its_script)
{
    write_file("script.py", "from mpi4py import MPI\n"
                            "def swap(world):\n"
                            "    return world.sendrecv([world.rank], 1 - world.rank)\n"
                            "assert swap(MPI.COMM_WORLD) == [1 - MPI.COMM_WORLD.rank]\n");
    output_of("run-mpi openmpi 2 ranklane record /usr/bin/python3 script.py");
    expect_json("info run", "[.messages, .unmatched, .warnings]", "[2,0,[]]");
    expect_json("stats run --by site --op mprobe", "map([.function, .line, .calls])",
                "[[\"swap\",3,2]]");
}
