/* Aligns the clocks of a producer whose ranks each count from their own start. Ranks leave a
 * collective of all of them at nearly the same time, which gives a first shift for each. It is then
 * raised until nothing arrives before it was sent. */
#include "import/mpi/tracker_internal.h"

/* Each pass carries a correction one message further. Clocks that drift never settle. */
enum { MOST_PASSES = 32 };

struct alignment {
    struct tracker *tracker;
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
    const struct process *first = &a->tracker->processes.at[a->ranks.at[0]];
    time_ns *differences = NEW(time_ns, a->meetings);
    ARRAY_EACH (rank, a->ranks) {
        for (size_t i = 0; i < a->meetings; i++)
            differences[i] =
                first->meetings.at[i].to - a->tracker->processes.at[*rank].meetings.at[i].to;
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
    const struct process *processes = a->tracker->processes.at;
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
    const struct process *p = &a->tracker->processes.at[process];
    bool raised = false;
    for (size_t i = 0; i < p->receives.count; i++) {
        if (p->partners[i] == NO_ID)
            continue;
        time_ns sent =
            builder_link(a->tracker->builder, p->inbox.at[p->partners[i]].link).half[SEND].at;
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
        a->tracker->processes.at[*rank].clock_shift = MIN(a->shifts[*rank] - least, TIME_MAX / 4);
}

static void report_shift(struct tracker *t, const struct process *process)
{
    buffer_clear(&t->text);
    buffer_printf(
        &t->text, "%s does not align its clocks, so the times of rank %d were moved %s later",
        t->setup.producer->name, process->is.rank, time_format(process->clock_shift).text);
    builder_add_problem(
        t->builder,
        (struct problem){.kind = ANOMALY_SHIFTED_CLOCK,
                         .origin = {.file = t->threads.at[process->main].file, .kind = ORIGIN_FILE},
                         .text = buffer_text(&t->text),
                         .container = process->main,
                         .at = MIN(process->first_event, TIME_MAX / 2) + process->clock_shift});
}

static void apply_shifts(const struct alignment *a)
{
    struct tracker *t = a->tracker;
    time_ns *by_container = NEW(time_ns, builder_container_count(t->builder));
    for (size_t id = 0; id < t->threads.count; id++)
        if (t->threads.at[id].process != NO_ID)
            by_container[id] = tracker_clock_shift(t, t->threads.at[id].process);
    builder_shift_clocks(t->builder, by_container);
    memory_free(by_container);
    ARRAY_EACH (rank, a->ranks)
        if (t->processes.at[*rank].clock_shift > 0)
            report_shift(t, &t->processes.at[*rank]);
    builder_add_caveat(t->builder, slice_of("The ranks' clocks were aligned by their collectives "
                                            "and messages, so short waits may be wrong."));
}

void clocks_repair(struct tracker *t)
{
    struct alignment a = {
        .tracker = t, .meetings = SIZE_MAX, .shifts = NEW(time_ns, t->processes.count)};
    for (uint32_t id = 0; id < t->processes.count; id++) {
        if (t->processes.at[id].is.rank != NO_RANK && t->processes.at[id].main != NO_ID) {
            ARRAY_PUSH(a.ranks, id);
            a.meetings = MIN(a.meetings, t->processes.at[id].meetings.count);
        }
    }
    bool disagree = a.ranks.count > 1 && raise_shifts(&a);
    if (disagree && !t->setup.keeps_clocks) {
        find_shifts(&a);
        apply_shifts(&a);
    }
    if (a.ranks.count > 1 && (a.meetings == 0 || (disagree && t->setup.keeps_clocks)))
        builder_set_note(t->builder, NOTE_DOUBT, slice_of("the ranks' clocks are not aligned"));
    ARRAY_FREE(a.ranks);
    memory_free(a.shifts);
}
