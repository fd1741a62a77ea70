/* Whatever an archive holds or lacks, a load ends, and says what is amiss. */
#include "analysis/diagnosis.h"
#include "export/export.h"
#include "import/import.h"
#include "model/query/counts.h"
#include "support/archive.h"
#include "support/calls.h"
#include "support/paje.h"
#include "support/sample.h"

#include <sys/stat.h>
#include <unistd.h>

SUITE(otf2_damage);

static off_t size_of(const char *path)
{
    struct stat status;
    cr_assert(stat(path, &status) == 0, "no %s", path);
    return status.st_size;
}

/* Returns the number of states, or -1 if the archive is refused. */
static long load_damaged(const char *what)
{
    const char *anchor = "archive/traces.otf2";
    struct error err;
    struct trace *trace =
        import_trace((struct paths){&anchor, 1}, &(struct import_options){0}, &err);
    if (!trace) {
        expect_has(err.message, "archive/traces");
        return -1;
    }
    long states = (long)trace->state_count;
    cr_assert(trace_doubt(trace), "%s goes unnoticed", what);
    struct run *run = run_of(trace, "archive");
    cr_assert(run_need(run, RUN_WAITS, (struct progress){0}));
    run_release(run);
    trace_free(trace);
    return states;
}

Test(otf2_damage, each_file_can_be_cut_at_any_length)
{
    const char *files[] = {"traces.otf2", "traces.def", "traces/1.evt", "traces/1.def"};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        output_of("rm -rf archive; ranklane export $SOURCE/data/solver --rank 0-1 --to 3ms -o "
                  "traces.otf2 --force && mkdir archive && mv traces* archive");
        if (i == COUNT_OF(files) - 1) /* ours hold no mappings */
            output_of("rm -r archive; cp -r $SOURCE/data/solver archive");
        char *path = format("archive/%s", files[i]);
        long states = (long)load_file("archive")->state_count;
        /* An anchor ends in a spare byte. */
        for (off_t length = size_of(path) - 1 - (i == 0); length >= 0; length--) {
            cr_assert(truncate(path, length) == 0);
            long left = load_damaged(format("a cut of %s at %ld", path, length));
            cr_assert(i < 2 || left > 0, "the other ranks are lost with %s", path);
            cr_assert(i != 2 || left <= states);
            states = i == 2 ? left : states;
        }
        cr_assert(unlink(path) == 0);
        load_damaged(format("the loss of %s", path));
    }
}

/* libotf2 alone would read stale bytes for ever here. An Enter or a Leave takes 11 bytes. */
Test(otf2_damage, a_cut_in_a_later_chunk_gives_the_events_before_it)
{
    enum { CALLS = 40000, BYTES_OF_CALL = 22, CHUNK = 256 * 1024 };
    struct buffer events = {0};
    for (int i = 0; i < CALLS; i++)
        buffer_printf(&events, "0 %d enter work; 0 %d.5 leave work;", i, i);
    write_archive(1, keep(events.at, memory_free));
    const off_t cuts[] = {3 * CHUNK + 5000, 3 * CHUNK + 10, 3 * (off_t)CHUNK,
                          2 * CHUNK - 1,    CHUNK + 19,     CHUNK + 1};
    for (size_t i = 0; i < COUNT_OF(cuts); i++) {
        cr_assert(size_of("archive/traces/0.evt") > cuts[i] &&
                  truncate("archive/traces/0.evt", cuts[i]) == 0);
        long states = load_damaged("a cut");
        cr_assert(labs(states - cuts[i] / BYTES_OF_CALL) < 10, "%ld states in %ld bytes", states,
                  cuts[i]);
    }
    struct result result = run("ranklane check archive");
    expect_has(result.out, "traces/0.evt: the file is cut off after");
    expect_lacks(result.err, "[OTF2]");
}

static char *random_events(void)
{
    static const char *const names[] = {
        "main",     "work",        "MPI_Send",  "MPI_Recv",       "MPI_Isend",    "MPI_Irecv",
        "MPI_Wait", "MPI_Waitall", "MPI_Bcast", "MPI_Iallreduce", "MPI_Sendrecv", "MPI_Probe"};
    static const char *const kinds[] = {"send",   "recv",       "isend", "got",  "irecv", "sent",
                                        "cancel", "collective", "begin", "done", "put",   "get",
                                        "landed", "flush",      "off",   "on",   "count"};
    struct buffer events = {0};
    for (int i = 0, at = 0; i < 300; i++, at += random_below(3) == 0) {
        buffer_printf(&events, "%d.%d %d ", random_below(3), random_below(4) == 0, at);
        if (random_below(2) == 0)
            buffer_printf(&events, "%s %s;", random_below(2) ? "enter" : "leave",
                          names[random_below(COUNT_OF(names))]);
        else
            buffer_printf(&events, "%s %d %d %d %d;", kinds[random_below(COUNT_OF(kinds))],
                          random_below(20) ? random_below(3) : random_below(99) - 2,
                          random_below(2), random_below(3), random_below(2));
    }
    return keep(events.at, memory_free);
}

Test(otf2_damage, random_events_load_and_export_as_valid_files)
{
    for (int seed = 0; seed < 100; seed++) {
        random_seed(seed);
        const struct trace *trace = load_archive(3, random_events());
        const struct selection *selection =
            select_from(trace, seed % 2 ? "" : "rank:0,2 from:20 to:70 !op:work");
        const char *paths[] = {"again.otf2", "again.paje"};
        cr_assert_not_null(list_waits(trace));
        for (size_t i = 0; i < COUNT_OF(paths); i++) {
            struct export_request request = {.destination = {.path = paths[i], .replace = true}};
            struct error err;
            cr_assert(export_format_for(paths[i], &request.format) &&
                      export_save(selection, &request, &(struct export_result){0}, &err));
            struct counts before = counts_of(selection);
            struct counts after = counts_of(select_from(load_file(paths[i]), ""));
            cr_assert(after.states == before.states && after.links == before.links &&
                          after.unmatched == 0,
                      "seed %d as %s", seed, paths[i]);
        }
        if (seed % 10 < 2)
            output_of("otf2-print -Werror --silent again.otf2 && pj_dump -q again.paje && ranklane "
                      "diagnose archive && ranklane render archive");
    }
}
