#include "support/calls.h"

static void add_call(struct buffer *out, int rank, char *word)
{
    char *rest = strchr(word, '@');
    cr_assert(rest, "no time in '%s'", word);
    *rest++ = '\0';
    long from = strtol(rest, &rest, 10);
    long to = strtol(rest + 1, &rest, 10);
    buffer_printf(out, "push %ld S r%d MPI_%s\n", from, rank, word);
    for (; *rest; rest += 2) {
        if (*rest == '>')
            buffer_printf(out, "send %ld L 0 PTP r%d %c 8\n", from, rank, rest[1]);
        else
            buffer_printf(out, "recv %ld L 0 PTP r%d %c\n", to, rank, rest[1]);
    }
    buffer_printf(out, "pop %ld S r%d\n", to, rank);
}

const struct trace *load_calls(const char *script)
{
    struct buffer records = {0};
    char *rest = format("%s", script);
    int ranks = 0;
    for (char *calls; (calls = strtok_r(rest, ";", &rest)); ranks++)
        for (char *word; (word = strtok_r(calls, " ", &calls));)
            add_call(&records, ranks, word);
    return load_records(ranks, keep(records.at, memory_free));
}

static void release_run(void *run)
{
    run_release(run);
}

struct run *run_of(const struct trace *trace, const char *path)
{
    struct run *run = run_of_trace(NULL, &(struct run_source){.paths = {.at = &path, .count = 1}});
    run->trace = trace;
    return run;
}

struct run *kept_run_of(const struct trace *trace, const char *path)
{
    return keep(run_of(trace, path), release_run);
}

const struct waits *waits_of(const struct trace *trace)
{
    struct run *run = kept_run_of(trace, "trace.paje");
    cr_assert(run_need(run, RUN_WAITS, (struct progress){0}));
    return run->analysis.waits;
}

char *describe_waits(const struct trace *trace)
{
    const struct waits *waits = waits_of(trace);
    char *text = "";
    for (uint32_t id = 0; id < trace_container_count(trace); id++)
        ARRAY_EACH (wait, waits->lanes[id].waits)
            text = format("%s%s%d %s %g-%g %s %d", text, *text ? "; " : "",
                          trace_container(trace, id)->rank, call_name(trace, wait->call),
                          (double)wait->span.from / 1e9, (double)wait->span.to / 1e9,
                          wait_kind_name(wait->kind), trace_container(trace, wait->peer)->rank);
    return text;
}
