/* Uneven work that no particular ranks are at fault for. */
#include "analysis/findings/loads.h"

struct movement {
    double loss;
    double alone;     /* where half of the ranks or more have hardly any work */
    double lasting;   /* where the busiest rank is still loaded the next time */
    double irregular; /* where the next time has another number of loaded ranks */
    double own,
        mean; /* the computing of the busiest rank and of the mean one, where there is a loss */
    size_t hits;
    double changes; /* how often the busiest rank is another than in the hit before */
};

/* The ranks that have a part of what the busiest has above the median. */
static size_t count_loaded(const struct unevenness *u, size_t phase, double excess)
{
    struct index_range range = phase_stints(u->phases, phase);
    size_t count = 0;
    for (size_t i = range.first; i < range.last; i++)
        count += u->loads[i] - u->figures[phase].median > a_part * excess;
    return count;
}

static size_t count_idle(const struct unevenness *u, size_t phase)
{
    struct index_range range = phase_stints(u->phases, phase);
    size_t count = 0;
    for (size_t i = range.first; i < range.last; i++)
        count += u->loads[i] < most_jitter * u->loads[u->figures[phase].leader];
    return count;
}

static struct movement follow(const struct unevenness *u, const bool *kinds)
{
    struct movement m = {0};
    uint32_t leader = NO_ID;
    for (size_t id = 0; id < phase_count(u->phases); id++) {
        const struct phase_figures *own = &u->figures[id];
        struct index_range range = phase_stints(u->phases, id);
        double load = u->loads[own->leader];
        double excess = load - own->median;
        if (!kinds[u->phases->list.at[id].kind] || own->loss <= u->jitter * own->mean)
            continue;
        m.loss += own->loss;
        m.own += load;
        m.mean += own->mean;
        m.hits++;
        m.changes += u->phases->stints.at[own->leader].rank != leader;
        leader = u->phases->stints.at[own->leader].rank;
        m.alone += 2 * count_idle(u, id) >= range.last - range.first ? own->loss : 0;
        if (own->next == NO_ID)
            continue;
        double next =
            u->loads[phase_stints(u->phases, own->next).first + own->leader - range.first];
        m.lasting += next - u->figures[own->next].median > a_part * excess ? own->loss : 0;
        m.irregular +=
            count_loaded(u, id, excess) != count_loaded(u, own->next, excess) ? own->loss : 0;
    }
    return m;
}

/* The kinds that have some of the loss. */
static struct excess lossy_kinds(const struct unevenness *u)
{
    struct excess excess = {NEW(bool, u->phases->kinds.count), NULL};
    for (size_t kind = 0; kind < u->phases->kinds.count; kind++)
        excess.kinds[kind] = u->kind_losses[kind] > 0;
    return excess;
}

static void add_fixes(struct search *s, struct finding *finding, const bool *kinds)
{
    double jitter = s->unevenness->is_steady ? s->unevenness->jitter : 0;
    add_phase_changes(&finding->what_ifs, s, kinds,
                      finding->kind == FINDING_INTERRUPTIONS ? "trim" : "balance", jitter, "");
    add_phase_changes(&finding->removal, s, kinds, "trim", jitter, "");
}

bool explain_turns(struct search *s, struct finding *finding)
{
    const struct unevenness *u = search_unevenness(s);
    struct excess excess = lossy_kinds(u);
    struct movement m = follow(u, excess.kinds);
    bool is_found = m.alone > nearly_all * m.loss && m.lasting < most * m.loss &&
                    m.changes > most * (double)m.hits && m.hits >= FEWEST_REPEATS;
    if (is_found) {
        finding->kind = FINDING_MOVING_IMBALANCE;
        buffer_add_text(&finding->text, "The ranks take turns: some compute while the others wait");
        place_excess(s, finding, excess);
        buffer_add_text(&finding->text,
                        ". Let them all do that work at once, or share each turn's work out.");
        add_fixes(s, finding, excess.kinds);
    }
    memory_free(excess.kinds);
    return is_found;
}

static void describe(struct search *s, struct finding *finding, struct movement m,
                     struct excess excess)
{
    bool is_lasting = m.lasting > most * m.loss;
    bool is_random = s->unevenness->is_steady && !is_lasting &&
                     m.changes > a_part * (double)m.hits && m.irregular > a_part * m.loss;
    finding->kind = is_random ? FINDING_INTERRUPTIONS : FINDING_MOVING_IMBALANCE;
    if (is_random)
        buffer_printf(&finding->text, "Ranks are held up at random, %s and for %s in all",
                      decimal_format_amount(m.hits, "time").text, duration_text(m.loss).text);
    else
        buffer_printf(&finding->text,
                      "%s. The busiest rank of a phase computes %.*f times as long as the mean",
                      is_lasting ? "The load moves among the ranks as the run goes on"
                                 : "Other ranks are loaded each time",
                      m.own < 1.25 * m.mean ? 2 : 1, m.own / m.mean);
    place_excess(s, finding, excess);
    buffer_add_text(
        &finding->text,
        is_random ? ". Sharing the work anew would not help. Look for other processes on the "
                    "hosts, or synchronise less often."
        : is_lasting
            ? ". Balance it anew as it moves. If the work does not change, the hosts' speed does."
            : ". Share out each step's work, or synchronise less often.");
}

bool explain_moving_load(struct search *s, struct finding *finding)
{
    const struct unevenness *u = search_unevenness(s);
    struct excess excess = lossy_kinds(u);
    struct movement m = follow(u, excess.kinds);
    bool is_found =
        m.loss > 0 && s->account->lines[LINE_IMBALANCE] > most_jitter * s->length &&
        u->loss + u->jitter * s->account->lines[LINE_COMPUTING] > most_jitter * s->length;
    if (is_found) {
        describe(s, finding, m, excess);
        add_fixes(s, finding, excess.kinds);
    }
    memory_free(excess.kinds);
    return is_found;
}
