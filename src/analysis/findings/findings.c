/* Gathers the suspects, re-times the run without each, and keeps those whose fix gains something.
 */
#include "analysis/findings/findings.h"

#include "analysis/findings/search.h"
#include "base/text.h"
#include "base/union_find.h"

#include <math.h>

/* Each costs two passes over the run. */
enum { MOST_SUSPECTS = 8 };

/* Every parallel program pays for some transfer. From this share of the run on, it is worth a word.
 */
static const double least_transfer_gain = 1.0 / 3;

/* A fault that shortens only its own, independent group must do so by this much. */
static const double least_group_gain = 0.1;

/* Where gains cannot be told, a rank is named only for this much extra computing. */
static const double least_measured_excess = 0.05;

/* A run is not healthy if one change to all of it gains more than this. */
static const double least_remedy_gain = 0.1;

struct trial {
    struct fault_search search;
    struct retiming retiming;
    uint32_t *groups;                         /* sets of containers that exchange data */
    ARRAY(struct parsed_fix) fixes;           /* by suspect */
    ARRAY(const struct run_change *) changes; /* of the last run */
};

struct parsed_fix {
    ARRAY(struct run_change) changes;
};

/* A Finalize or a Comm_split joins no ranks in their work. */
static uint32_t *find_groups(const struct run_graph *graph)
{
    const struct trace *trace = graph->trace;
    const struct mpi_facts *facts = graph->facts;
    uint32_t *parents = union_find_new(trace_container_count(trace));
    ARRAY_EACH (like, graph->similar_messages)
        union_find_join(parents, like->ends[SEND], like->ends[RECEIVE]);
    for (uint32_t id = 0; id < facts->collectives.count; id++) {
        struct collective collective = facts->collectives.at[id];
        uint32_t first =
            trace_level_container(trace, facts->members.at[collective.first_member].post.level);
        for (uint32_t i = 1; i < collective.member_count &&
                             operations[collective.operation].family != FAMILY_MAY_SYNCHRONISE;
             i++)
            union_find_join(
                parents, first,
                trace_level_container(trace, mpi_member(facts, collective, i).post.level));
    }
    for (uint32_t id = 1; id < trace_container_count(trace); id++) {
        const struct container *container = trace_container(trace, id);
        if (graph_is_unreliable(graph) ||
            (container->rank != NO_RANK &&
             trace_container(trace, container->parent)->rank == container->rank))
            union_find_join(parents, id, container->parent);
    }
    return parents;
}

/* Ranks that exchange nothing at all are compared with each other. */
static void suspect_computing(struct trial *t)
{
    const struct waits *waits = t->search.waits;
    id_list *members = NEW(id_list, trace_container_count(waits->trace));
    id_list loners = {0};
    ARRAY_EACH (lane, waits->ranks) {
        id_list *own = &members[union_find_root(t->groups, *lane)];
        ARRAY_PUSH(*own, *lane);
    }
    for (uint32_t id = 0; id < trace_container_count(waits->trace); id++) {
        if (members[id].count > 1)
            find_imbalance(&t->search, &members[id]);
        else if (members[id].count == 1)
            ARRAY_PUSH(loners, members[id].at[0]);
        ARRAY_FREE(members[id]);
    }
    if (loners.count > 1)
        find_imbalance(&t->search, &loners);
    ARRAY_FREE(loners);
    memory_free(members);
}

static int compare_costs(const void *left, const void *right)
{
    const struct finding *a = left;
    const struct finding *b = right;
    if (llround(fmin(a->cost, (double)TIME_MAX)) != llround(fmin(b->cost, (double)TIME_MAX)))
        return COMPARE(b->cost, a->cost);
    return a->kind != b->kind ? COMPARE(a->kind, b->kind)
                              : COMPARE(a->worst.container, b->worst.container);
}

static void keep_likeliest(struct fault_search *s, double least)
{
    ARRAY_SORT(s->suspects, compare_costs);
    while (s->suspects.count > MOST_SUSPECTS ||
           (s->suspects.count > 0 && ARRAY_LAST(s->suspects).cost < least * s->elapsed))
        finding_free(&s->suspects.at[--s->suspects.count]);
}

static struct parsed_fix parse_fix(const struct trial *t, const change_texts *texts)
{
    struct parsed_fix fix = {0};
    struct run_change change;
    ARRAY_EACH (text, *texts)
        if (change_parse(&change, t->search.graph->facts, *text, &(struct error){0}))
            ARRAY_PUSH(fix.changes, change);
    return fix;
}

static void fix_free(struct parsed_fix *fix)
{
    ARRAY_EACH (change, fix->changes)
        change_free(change);
    ARRAY_FREE(fix->changes);
}

static void parse_new_fixes(struct trial *t)
{
    while (t->fixes.count < t->search.suspects.count) {
        struct parsed_fix fix = parse_fix(t, &t->search.suspects.at[t->fixes.count].what_ifs);
        ARRAY_PUSH(t->fixes, fix);
    }
}

/* The gain of fixing the suspects whose bits are set. */
static double gain_of(struct trial *t, uint32_t chosen)
{
    parse_new_fixes(t);
    t->changes.count = 0;
    for (int pass = 0; pass < 2; pass++) /* a balancing expects the other faults to be there */
        for (size_t i = 0; i < t->fixes.count; i++)
            if (chosen & 1U << i &&
                (t->search.suspects.at[i].kind == FINDING_MOVING_IMBALANCE) == (pass == 0))
                ARRAY_EACH (change, t->fixes.at[i].changes)
                    ARRAY_PUSH(t->changes, change);
    if (t->changes.count > 0 || !t->retiming.shifts || t->retiming.change_count > 0)
        retiming_run(&t->retiming, t->changes.at, t->changes.count);
    /* A call that lies across the edge of a window is changed as a whole. */
    return fmin(retiming_gain(&t->retiming, NULL), t->search.elapsed);
}

static uint32_t bits_below(size_t count)
{
    return (1U << count) - 1;
}

/* They are compared with the other suspects fixed, since those could hide both. */
static void choose_fix(struct trial *t, size_t place)
{
    struct finding *finding = &t->search.suspects.at[place];
    uint32_t all = bits_below(t->search.suspects.count);
    double wide_gain = gain_of(t, all);
    struct parsed_fix wide = t->fixes.at[place];
    t->fixes.at[place] = parse_fix(t, &finding->narrower);
    if (gain_of(t, all) > wide_gain + LEAST_GAIN * t->search.elapsed) {
        change_texts texts = finding->what_ifs;
        finding->what_ifs = finding->narrower;
        finding->narrower = texts;
        fix_free(&wide);
    } else {
        fix_free(&t->fixes.at[place]);
        t->fixes.at[place] = wide;
    }
}

/* Of the run that was re-timed last. */
static double gain_of_own_group(struct trial *t, const struct finding *finding)
{
    uint32_t containers = trace_container_count(t->search.trace);
    bool *chosen = NEW(bool, containers);
    for (uint32_t id = 0; id < containers; id++)
        chosen[id] =
            union_find_root(t->groups, id) == union_find_root(t->groups, finding->worst.container);
    double gain = retiming_gain(&t->retiming, chosen);
    memory_free(chosen);
    return gain;
}

static void add_joint_gain(struct finding *finding, const struct trial *t, uint32_t standing,
                           double joint)
{
    buffer_printf(&finding->text, " Most of it is hidden behind %s. Fixing %s gains %s (%s).",
                  __builtin_popcount(standing) == 2 ? "another fault" : "other faults",
                  __builtin_popcount(standing) == 2 ? "both" : "them all",
                  duration_text(joint).text,
                  decimal_format_percent(joint / t->search.elapsed).text);
}

/* A fault in computing stands if its fix gains alone, or once the others are fixed. One in
 * communication must gain then, or it is only their symptom. Returns the bits of those that stand.
 */
static uint32_t try_suspects(struct trial *t, size_t in_computing)
{
    finding_list *suspects = &t->search.suspects;
    double least = LEAST_GAIN * t->search.elapsed;
    uint32_t all = bits_below(suspects->count);
    double joint = gain_of(t, all);
    double further[MOST_SUSPECTS + 2];
    uint32_t standing = 0;
    uint32_t apart = 0;
    for (size_t i = 0; i < suspects->count; i++) {
        struct finding *finding = &suspects->at[i];
        further[i] = suspects->count == 1 ? joint : joint - gain_of(t, all & ~(1U << i));
        finding->gain = finding->cost = fmax(0, suspects->count == 1 ? joint : gain_of(t, 1U << i));
        if (further[i] >= least || (i < in_computing && finding->gain >= least))
            standing |= 1U << i;
        else if (finding->culprits.count > 0 &&
                 gain_of_own_group(t, finding) >= least_group_gain * t->search.elapsed)
            apart |= 1U << i;
    }
    joint = standing == all ? joint : gain_of(t, standing);
    standing = joint >= least ? standing : 0;
    for (size_t i = 0; i < suspects->count; i++) {
        if (apart & 1U << i)
            buffer_add_text(
                &suspects->at[i].text,
                " It holds up only its own group of ranks, which is not the last to finish.");
        else if (standing & 1U << i && __builtin_popcount(standing) > 1 &&
                 2 * suspects->at[i].gain < further[i])
            add_joint_gain(&suspects->at[i], t, standing, joint);
    }
    return standing | apart;
}

/* Returns the gain of an instant network. */
static double try_transfer(struct trial *t, uint32_t *standing)
{
    size_t place = t->search.suspects.count;
    suspect_transfer(&t->search);
    if (t->search.suspects.count == place)
        return 0;
    struct finding *finding = &t->search.suspects.at[place];
    double least = least_transfer_gain * t->search.elapsed;
    finding->gain = finding->cost = gain_of(t, 1U << place);
    if (finding->gain >= least &&
        (*standing == 0 || gain_of(t, *standing | 1U << place) - gain_of(t, *standing) >= least))
        *standing |= 1U << place;
    return finding->gain;
}

static struct remedy find_remedy(struct trial *t)
{
    static const struct remedy remedies[] = {
        {.change = "balance", .text = "sharing the work evenly"},
        {.change = "overlap", .text = "posting the receives early"},
        {.change = "network:0", .text = "an instant network"}};
    struct remedy best = {.gain = least_remedy_gain * t->search.elapsed};
    for (const struct remedy *each = remedies; each < remedies + COUNT_OF(remedies); each++) {
        struct run_change change;
        char *text = text_printf("%s%s", each->change, buffer_text(&t->search.window_terms));
        if (change_parse(&change, t->search.graph->facts, text, &(struct error){0})) {
            retiming_run(&t->retiming, &(const struct run_change *){&change}, 1);
            double gain = fmin(retiming_gain(&t->retiming, NULL), t->search.elapsed);
            if (gain >= best.gain)
                best = (struct remedy){each->change, each->text, gain};
            change_free(&change);
        }
        memory_free(text);
    }
    return best.text ? best : (struct remedy){0};
}

static bool concerns(const struct selection *selection, const struct finding *finding)
{
    ARRAY_EACH (culprit, finding->culprits)
        if (selection_has_container(selection, *culprit))
            return true;
    return finding->culprits.count == 0;
}

static void trial_free(struct trial *t)
{
    ARRAY_EACH (fix, t->fixes)
        fix_free(fix);
    ARRAY_FREE(t->fixes);
    ARRAY_FREE(t->changes);
    ARRAY_FREE(t->search.suspects);
    buffer_free(&t->search.window_terms);
    retiming_free(&t->retiming);
    memory_free(t->groups);
}

static struct fault_search begin_search(const struct waits *waits,
                                        const struct selection *selection)
{
    struct span whole = waits->trace->span;
    struct fault_search s = {.waits = waits,
                             .trace = waits->trace,
                             .graph = waits->graph,
                             .iterations = &waits->facts->iterations,
                             .window = selection_clip(selection, whole)};
    s.elapsed = (double)span_length(s.window);
    if (s.window.from > whole.from)
        buffer_printf(&s.window_terms, " from:%s", time_format_seconds(s.window.from).text);
    if (s.window.to < whole.to)
        buffer_printf(&s.window_terms, " to:%s", time_format_seconds(s.window.to).text);
    return s;
}

struct findings findings_make(const struct waits *waits, const struct selection *selection,
                              struct watch *watch)
{
    struct trial t = {.search = begin_search(waits, selection)};
    struct findings findings = {.network_gain = NAN};
    bool can_predict = !graph_is_unreliable(t.search.graph);
    t.retiming = (struct retiming){.graph = t.search.graph, .watch = watch};
    t.groups = find_groups(t.search.graph);
    suspect_computing(&t);
    keep_likeliest(&t.search, can_predict ? LEAST_GAIN / 2 : least_measured_excess);
    size_t in_computing = t.search.suspects.count;
    uint32_t standing = bits_below(in_computing);
    double largest_cost = in_computing > 0 ? t.search.suspects.at[0].cost : 0;
    if (can_predict) {
        for (size_t i = 0; i < in_computing; i++)
            if (t.search.suspects.at[i].narrower.count > 0)
                choose_fix(&t, i);
        gain_of(&t, standing);
        find_late_receives(&t.search, &t.retiming);
        find_slow_links(&t.search);
        standing = try_suspects(&t, in_computing);
        findings.network_gain = try_transfer(&t, &standing);
    }
    findings.has_idle_excess = in_computing > 0 && !(standing & 1) &&
                               largest_cost >= least_measured_excess * t.search.elapsed;
    for (size_t i = 0; i < t.search.suspects.count; i++) {
        if (standing & 1U << i && concerns(selection, &t.search.suspects.at[i]))
            ARRAY_PUSH(findings.list, t.search.suspects.at[i]);
        else
            finding_free(&t.search.suspects.at[i]);
    }
    ARRAY_SORT(findings.list, compare_costs);
    if (can_predict && findings.list.count == 0)
        findings.remedy = find_remedy(&t);
    trial_free(&t);
    return findings;
}
