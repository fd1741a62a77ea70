/* Aligns the clocks of a producer whose ranks each count from their own start. Ranks leave a
 * collective of all of them at nearly the same time, which gives a first shift for each. It is then
 * raised until nothing arrives before it was sent. */
#include "import/otf2/loader.h"

/* Each pass carries a correction one message further. Clocks that drift never settle. */
enum { MOST_PASSES = 32 };

struct alignment {
    struct loader *loader;
    ARRAY(uint32_t) ranks; /* the processes that have events */
    size_t meetings;       /* that all of them recorded */
    time_ns *shifts;       /* by process */
};

static int compare_times(const void *left, const void *right)
{
    return COMPARE(*(const time_ns *)left, *(const time_ns *)right);
}

static void shift_by_meetings(struct alignment *a)
{
    const struct process_state *first = &a->loader->processes[a->ranks.at[0]];
    time_ns *differences = NEW(time_ns, a->meetings);
    ARRAY_EACH (rank, a->ranks) {
        for (size_t i = 0; i < a->meetings; i++)
            differences[i] =
                first->meetings.at[i].to - a->loader->processes[*rank].meetings.at[i].to;
        qsort(differences, a->meetings, sizeof *differences, compare_times);
        a->shifts[*rank] = a->meetings > 0 ? differences[a->meetings / 2] : 0;
    }
    memory_free(differences);
}

/* Makes a time of the process no earlier than `cause`. Returns whether it was. */
static bool keep_after(struct alignment *a, uint32_t process, time_ns at, time_ns cause)
{
    bool is_early = at + a->shifts[process] < cause;
    if (is_early)
        a->shifts[process] = MIN(cause - at, TIME_MAX / 4);
    return is_early;
}

static bool raise_for_meetings(struct alignment *a)
{
    const struct process_state *processes = a->loader->processes;
    bool raised = false;
    for (size_t i = 0; i < a->meetings; i++) {
        time_ns last_came = TIME_MIN;
        ARRAY_EACH (rank, a->ranks)
            last_came = MAX(last_came, processes[*rank].meetings.at[i].from + a->shifts[*rank]);
        ARRAY_EACH (rank, a->ranks)
            raised |= keep_after(a, *rank, processes[*rank].meetings.at[i].to, last_came);
    }
    return raised;
}

static bool raise_for_messages(struct alignment *a, uint32_t process)
{
    const struct process_state *p = &a->loader->processes[process];
    bool raised = false;
    for (size_t i = 0; i < p->receives.count; i++) {
        if (p->partners[i] == NO_ID)
            continue;
        time_ns sent =
            builder_link(a->loader->builder, p->inbox.at[p->partners[i]].link).half[SEND].at;
        raised |= keep_after(a, process, p->receives.at[i].half.at,
                             sent + a->shifts[p->receives.at[i].source]);
    }
    return raised;
}

static bool raise_shifts(struct alignment *a)
{
    bool raised = raise_for_meetings(a);
    ARRAY_EACH (rank, a->ranks)
        raised |= raise_for_messages(a, *rank);
    return raised;
}

static void find_shifts(struct alignment *a)
{
    shift_by_meetings(a);
    int passes = 0;
    while (passes < MOST_PASSES && raise_shifts(a))
        passes++;
    if (passes == MOST_PASSES)
        shift_by_meetings(a);
    time_ns least = TIME_MAX;
    ARRAY_EACH (rank, a->ranks)
        least = MIN(least, a->shifts[*rank]);
    ARRAY_EACH (rank, a->ranks)
        a->loader->processes[*rank].clock_shift = MIN(a->shifts[*rank] - least, TIME_MAX / 4);
}

static void report_shift(struct loader *l, uint32_t process)
{
    const struct process_definition *defined = &l->definitions.processes.at[process];
    const struct location_state *main = &l->locations[defined->main];
    time_ns shift = l->processes[process].clock_shift;
    buffer_clear(&l->text);
    buffer_printf(&l->text,
                  "%s does not align its clocks, so the times of rank %d were moved %s later",
                  l->producer->name, defined->rank, time_format(shift).text);
    builder_add_problem(l->builder,
                        (struct problem){.kind = ANOMALY_SHIFTED_CLOCK,
                                         .origin = {.file = main->file, .kind = ORIGIN_FILE},
                                         .text = buffer_text(&l->text),
                                         .container = main->container,
                                         .at = main->seen.from + shift});
}

static void apply_shifts(const struct alignment *a)
{
    struct loader *l = a->loader;
    time_ns *by_container = NEW(time_ns, l->location_of_container.count);
    for (size_t id = 0; id < l->location_of_container.count; id++)
        if (l->location_of_container.at[id] != NO_ID)
            by_container[id] = process_of_location(l, l->location_of_container.at[id])->clock_shift;
    builder_shift_clocks(l->builder, by_container);
    memory_free(by_container);
    ARRAY_EACH (rank, a->ranks)
        if (l->processes[*rank].clock_shift > 0)
            report_shift(l, *rank);
    builder_add_caveat(l->builder, slice_of("The ranks' clocks were aligned by their collectives "
                                            "and messages, so short waits may be wrong."));
}

void clocks_repair(struct loader *l)
{
    const struct definitions *d = &l->definitions;
    struct alignment a = {
        .loader = l, .meetings = SIZE_MAX, .shifts = NEW(time_ns, d->processes.count)};
    for (uint32_t id = 0; id < d->processes.count; id++) {
        if (d->processes.at[id].rank != NO_RANK && d->processes.at[id].main != NO_ID &&
            l->locations[d->processes.at[id].main].container != NO_ID) {
            ARRAY_PUSH(a.ranks, id);
            a.meetings = MIN(a.meetings, l->processes[id].meetings.count);
        }
    }
    bool disagree = a.ranks.count > 1 && raise_shifts(&a);
    if (disagree && !l->options->no_repair) {
        find_shifts(&a);
        apply_shifts(&a);
    }
    if (a.ranks.count > 1 && (a.meetings == 0 || (disagree && l->options->no_repair)))
        builder_set_note(l->builder, NOTE_DOUBT, slice_of("the ranks' clocks are not aligned"));
    ARRAY_FREE(a.ranks);
    memory_free(a.shifts);
}
