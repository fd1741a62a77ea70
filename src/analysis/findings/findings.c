/* Asks each explainer in turn, keeps the best fix, and asks again with that made. So a loss that
 * several could explain becomes one finding, and one that only follows from another becomes none.
 */
#include "analysis/findings/findings.h"

#include "analysis/findings/loads.h"

#define LINE(name) (1U << LINE_##name)
#define UNEVEN (LINE(IMBALANCE) | LINE(SERIALISATION) | LINE(UNKNOWN))
#define WAITING (LINE(IMBALANCE) | LINE(SERIALISATION) | LINE(TRANSFER))

enum precedence {
    IS_CAUSE,       /* the others' fixes would hide it, so it counts whatever they gain */
    IS_PLAIN,       /* it counts if it has most of the best gain, or nearly all if it names ranks */
    IS_LAST_RESORT, /* it takes only what no other explains */
};

/* The first that counts is kept, since its fix is easier or its cause lies deeper. */
static const struct explainer_row {
    explainer *explain;
    unsigned lines; /* that its fault shows in */
    enum precedence precedence;
} explainers[] = {
    {explain_missing_cores, WAITING | LINE(COMPUTING), IS_CAUSE},
    {explain_small_messages, LINE(TRANSFER), IS_PLAIN},
    {explain_late_receives, WAITING, IS_PLAIN},
    {explain_turns, LINE(IMBALANCE), IS_PLAIN},
    {explain_barriers, WAITING, IS_PLAIN},
    {explain_slow_ranks, UNEVEN, IS_CAUSE},
    {explain_steady_ranks, LINE(IMBALANCE), IS_CAUSE},
    {explain_slow_links, LINE(TRANSFER), IS_PLAIN},
    {explain_threads, LINE(THREADS), IS_PLAIN},
    {explain_coupled_codes, LINE(SERIALISATION), IS_PLAIN},
    {explain_serialisation, LINE(SERIALISATION), IS_PLAIN},
    {explain_moving_load, LINE(IMBALANCE), IS_PLAIN},
    {explain_files, LINE(IO), IS_PLAIN},
    {explain_shut_down, LINE(SHUT_DOWN), IS_PLAIN},
    {explain_missing_overlap, LINE(TRANSFER), IS_LAST_RESORT},
    {explain_transfer, LINE(TRANSFER), IS_LAST_RESORT},
};

enum { EXPLAINERS = COUNT_OF(explainers) };

/* What a fix gains for the independent group of its first culprit. */
static double gain_of_own_group(struct search *s, const struct finding *finding)
{
    const struct teams *teams = &retiming_phases(s->retiming)->teams;
    bool *chosen = NEW(bool, trace_container_count(s->trace));
    uint32_t own = teams->index_of[finding->culprits.at[0]];
    for (size_t rank = 0; rank < s->waits->ranks.count; rank++)
        chosen[search_lane(s, rank)] = teams->group_of[rank] == teams->group_of[own];
    double gain = retiming_gain(s->retiming, chosen);
    memory_free(chosen);
    return gain;
}

static bool may_apply(const struct search *s, const struct explainer_row *row)
{
    double loss = 0;
    for (enum account_line line = 0; line < LINES; line++)
        loss += row->lines & 1U << line ? s->account->lines[line] : 0;
    ARRAY_EACH (finding, s->found) /* ranks that stand still by turns make all else look slow */
        if (finding->kind == FINDING_NO_CORE && finding->culprits.count == 0)
            return false;
    return loss >= least_gain * s->length &&
           (!graph_is_unreliable(s->graph) || row->lines & LINE(UNKNOWN));
}

/* One fault is one finding, even where its fix leaves something over. A rank's late receives leave
 * its extra work to be found, but not the other way round. */
static bool is_known(const struct search *s, const struct finding *finding)
{
    ARRAY_EACH (found, s->found) {
        if (found->kind == finding->kind && found->culprits.count + finding->culprits.count == 0)
            return true;
        if (finding->culprits.count > 0 && finding_blames(found, finding->culprits.at[0]) &&
            (found->kind != FINDING_LATE_RECEIVES || finding->kind == found->kind))
            return true;
    }
    return false;
}

/* What the finding's fix gains after those so far, or 0 if that is too little. */
static double propose(struct search *s, const struct explainer_row *row, struct finding *finding)
{
    if (!may_apply(s, row) || !row->explain(s, finding) || is_known(s, finding))
        return 0;
    double gain = search_try(s, &finding->what_ifs);
    double least = (finding->culprits.count > 0 ? least_gain : least_loss) * s->length;
    if (row->precedence ==
        IS_LAST_RESORT) /* beside a larger fault, its line of the account will do */
        least = fmax(least, fmin(s->fixed_gain, a_part * s->length));
    if (gain >= least)
        return gain;
    if (s->found.count > 0 || row->explain != explain_slow_ranks || finding->culprits.count == 0 ||
        retiming_phases(s->retiming)->teams.group_count < 2 ||
        !(gain_of_own_group(s, finding) >= least_loss * s->length))
        return 0;
    buffer_add_text(&finding->text,
                    " It holds up only its own group of ranks, which is not the last to finish.");
    return fmax(gain, 1);
}

/* Returns the further gain of the finding that it adds, or 0. */
static double find_next(struct search *s)
{
    struct finding proposed[EXPLAINERS];
    double gains[EXPLAINERS];
    double best = 0;
    for (size_t i = 0; i < EXPLAINERS; i++) {
        proposed[i] = finding_new(FINDING_TRANSFER, search_lane(s, 0), s->account->focus);
        bool is_spared = explainers[i].precedence == IS_LAST_RESORT && best > 0;
        gains[i] = is_spared ? 0 : propose(s, &explainers[i], &proposed[i]);
        best = fmax(best, gains[i]);
    }
    double taken = 0;
    for (size_t i = 0; i < EXPLAINERS; i++) {
        double claim = proposed[i].culprits.count > 0 ? nearly_all : most;
        bool counts = gains[i] >= claim * best || explainers[i].precedence == IS_CAUSE;
        if (taken == 0 && gains[i] > 0 && counts) {
            taken = gains[i];
            complete_evidence(s, &proposed[i]);
            ARRAY_PUSH(s->found, proposed[i]);
        } else {
            finding_free(&proposed[i]);
        }
    }
    unevenness_free(s->unevenness);
    s->unevenness = NULL;
    return taken;
}

/* The order of finding them decides between equals. */
static void sort_by_gain(finding_list *list)
{
    for (size_t i = 1; i < list->count; i++) {
        for (size_t k = i; k > 0 && fmax(list->at[k].gain, -1) > fmax(list->at[k - 1].gain, -1);
             k--) {
            struct finding moved = list->at[k];
            list->at[k] = list->at[k - 1];
            list->at[k - 1] = moved;
        }
    }
}

static bool has_loss_left(const struct search *s)
{
    const double *lines = s->account->lines;
    return s->length - lines[LINE_COMPUTING] + lines[LINE_SHUT_DOWN] - s->fixed_gain >=
           least_gain * s->length;
}

finding_list findings_make(const struct waits *waits, const struct account *account,
                           struct retiming *retiming)
{
    struct search s = {.waits = waits,
                       .trace = waits->trace,
                       .graph = waits->graph,
                       .account = account,
                       .length = account_focus_length(account),
                       .retiming = retiming};
    if (graph_is_unreliable(s.graph)) {
        retiming->omitted = 1U << FOR_UNKNOWN;
        s.fixed_gain = search_try(&s, &(change_texts){0});
    }
    while (s.found.count < MOST_FINDINGS && !retiming->watch->is_stopped &&
           (s.found.count == 0 || has_loss_left(&s))) {
        double further = find_next(&s);
        if (further == 0)
            break;
        struct finding *finding = &ARRAY_LAST(s.found);
        changes_add(&s.fixes, s.graph->facts, (const char *const *)finding->what_ifs.at,
                    finding->what_ifs.count, &(struct error){0});
        s.fixed_gain += further;
        measure_gains(&s, finding, further);
        if (finding->culprits.count == 0 && finding->gain < least_gain * s.length) {
            finding_free(&s.found.at[--s.found.count]); /* it is what an earlier fix has left */
            break;
        }
    }
    if (s.found.count == 0 && !retiming->omitted)
        add_unexplained(&s);
    retiming->omitted = 0;
    changes_keep(&s.fixes, 0);
    buffer_free(&s.tried);
    sort_by_gain(&s.found);
    return s.found;
}
