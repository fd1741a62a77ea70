/* Threads that wait for others of their rank: in serial code, or because their work is uneven. */
#include "analysis/findings/search.h"

/* Of all ranks together. */
struct thread_sums {
    ARRAY(double) parallel; /* by a thread's number in its rank: its computing beside others */
    double serial;          /* the computing of a first thread alone */
    double longest[2];      /* span of each of the two */
    struct trace_location worst[2];
    struct function_sums functions[2];
};

enum { SERIAL, PARALLEL };

/* Serial code ends where the other threads are set going, and no other computes meanwhile. */
static void add_thread(struct thread_sums *sums, const struct search *s, const id_list *threads,
                       size_t number)
{
    uint32_t id = threads->at[number];
    const interval_set *computing = &s->graph->timelines[id].working;
    struct index_range range = interval_set_within(computing, s->account->focus);
    if (sums->parallel.count == number)
        ARRAY_PUSH(sums->parallel, 0);
    for (size_t i = range.first; i < range.last; i++) {
        struct span span = interval_span(&computing->at[i]);
        double length = (double)span_length(span);
        size_t beside = 1;
        while (number == 0 && beside < threads->count &&
               interval_set_time(&s->graph->timelines[threads->at[beside]].working, span) == 0)
            beside++;
        int part = beside < threads->count ? PARALLEL : SERIAL;
        *(part == SERIAL ? &sums->serial : &sums->parallel.at[number]) += length;
        if (length > most * sums->longest[part])
            function_sums_add(&sums->functions[part], id, span, 1);
        if (length > sums->longest[part])
            sums->worst[part] = (struct trace_location){id, span, NO_STATE};
        sums->longest[part] = fmax(sums->longest[part], length);
    }
}

static void describe_uneven(struct finding *finding, const struct thread_sums *sums, double mean,
                            double largest)
{
    id_list loaded = {0};
    for (uint32_t number = 0; number < sums->parallel.count; number++)
        if (sums->parallel.at[number] - mean > most_jitter * mean)
            ARRAY_PUSH(loaded, number);
    if (largest > (1 + most_jitter) * mean) {
        buffer_printf(&finding->text, "Within the ranks, thread%s ", loaded.count == 1 ? "" : "s");
        add_number_list(&finding->text, &loaded);
        buffer_printf(&finding->text, " compute%s %.1f times as long as the mean thread",
                      loaded.count == 1 ? "s" : " up to", largest / mean);
    } else {
        buffer_add_text(&finding->text,
                        "Threads wait for each other, and not always for the same one");
    }
    ARRAY_FREE(loaded);
}

bool explain_threads(struct search *s, struct finding *finding)
{
    struct thread_sums sums = {.functions = {function_sums_begin(s), function_sums_begin(s)}};
    double mean = 0;
    double largest = 0;
    ARRAY_EACH (lane, s->waits->ranks) {
        id_list threads = graph_working_threads(s->graph, *lane);
        for (size_t number = 0; number < threads.count; number++)
            add_thread(&sums, s, &threads, number);
        ARRAY_FREE(threads);
    }
    ARRAY_EACH (time, sums.parallel) {
        mean += *time / (double)sums.parallel.count;
        largest = fmax(largest, *time);
    }
    int part =
        per_rank(s, sums.serial) > most * s->account->lines[LINE_THREADS] ? SERIAL : PARALLEL;
    finding->kind = FINDING_THREADS;
    add_change(&finding->what_ifs, s, "threads");
    if (part == SERIAL)
        buffer_printf(
            &finding->text,
            "The first thread of the mean rank computes for %s while its other threads idle",
            duration_text(per_rank(s, sums.serial)).text);
    else
        describe_uneven(finding, &sums, mean, largest);
    if (sums.longest[part] > 0)
        place_finding(s, finding, sums.worst[part]);
    name_function(s, finding, &sums.functions[part], NO_STATE);
    function_sums_free(&sums.functions[!part]);
    buffer_add_text(&finding->text,
                    part == SERIAL
                        ? ". Make that code parallel, or run more ranks with fewer threads."
                        : ". Share that work out among the threads, as with a dynamic schedule.");
    ARRAY_FREE(sums.parallel);
    return true;
}
