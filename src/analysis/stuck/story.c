/* Tells who waits for whom. Ranks that stand at the same place are named together, and the story
 * follows the largest such group to the ranks that hold it up. */
#include "analysis/stuck/standstill.h"

#include "base/text.h"
#include "model/query/site.h"

#include <assert.h>
#include <math.h>

enum { LONGEST_LIST = 60, MOST_STEPS = 3, MOST_IN_CYCLE = 8, MOST_GROUPS = 3 };

struct story {
    const struct standstill *standstill;
    const struct trace *trace;
    struct buffer *out;
    bool *is_told; /* by rank */
};

static const struct standing *rank_at(const struct story *s, uint32_t index)
{
    return &s->standstill->ranks.at[index];
}

/* Appends "rank 2" or "ranks 0-1,3-63", with a capital at the start of a sentence. */
static void add_ranks(const struct story *s, const uint32_t *indexes, size_t count)
{
    id_list numbers = {0};
    struct buffer list = {0};
    for (size_t i = 0; i < count; i++)
        ARRAY_PUSH(numbers, (uint32_t)rank_at(s, indexes[i])->rank);
    ARRAY_SORT(numbers, compare_ids);
    add_number_list(&list, &numbers);
    bool begins = s->out->length < 2 || s->out->at[s->out->length - 2] == '.';
    buffer_printf(s->out, "%s%s ", begins ? "Rank" : "rank", count > 1 ? "s" : "");
    if (list.length <= LONGEST_LIST || !numbers.at)
        buffer_add(s->out, buffer_slice(&list));
    else
        buffer_printf(s->out, "%u, %u and %zu more", numbers.at[0], numbers.at[1], count - 2);
    buffer_free(&list);
    ARRAY_FREE(numbers);
}

/* Appends "Recv at halo.c:31", or "Recv in exchange" where the line is unknown. */
static void add_call(struct buffer *out, const struct trace *trace, struct state_ref call)
{
    struct site site = site_of(trace, call);
    buffer_add_text(out, call_name(trace, call));
    if (site.file && site.line > 0)
        buffer_printf(out, " at %s:%u", basename(site.file), site.line);
    else if (site.function) {
        buffer_add_text(out, " in ");
        add_brief_name(out, site.function);
    }
}

static void begin_sentence(const struct story *s)
{
    buffer_add_text(s->out, s->out->length > 0 ? " " : "");
}

void standstill_find_places(struct standstill *s)
{
    struct intern places = {0};
    struct buffer place = {0};
    ARRAY_EACH (rank, s->ranks) {
        buffer_clear(&place);
        buffer_printf(&place, "%d %u %u ", rank->stance, rank->gathering, rank->peer.role);
        add_call(&place, s->trace, rank->call);
        rank->place = intern_add(&places, buffer_slice(&place));
        if (rank->place == s->places.count)
            ARRAY_PUSH(s->places, (standing_list){0});
        assert(s->places.at);
        ARRAY_PUSH(s->places.at[rank->place], (uint32_t)(rank - s->ranks.at));
    }
    buffer_free(&place);
    intern_free(&places);
}

/* The innermost function that the lane is in for most of the span, or NULL. */
static const char *function_during(const struct trace *trace, uint32_t container, struct span span)
{
    const char *name = NULL;
    ARRAY_EACH (id, trace_track(trace, trace_container(trace, container)->tracks.at[0])->levels) {
        const struct level *level = trace_level(trace, *id);
        struct index_range range = level_touching(level, span);
        struct pair_map shares = {0}; /* by value, in millionths */
        for (size_t i = range.first; i < range.last; i++) {
            uint32_t *share = pair_map_at(&shares, level_value(level, i), 0);
            *share = (*share == NO_ID ? 0 : *share) +
                     (uint32_t)(1e6 * (double)span_length(span_clip(level_span(level, i), span)) /
                                (double)MAX(span_length(span), 1));
            if (*share > 1e6 / 2 &&
                trace_value(trace, level_value(level, i))->role == VALUE_FUNCTION)
                name = trace_value(trace, level_value(level, i))->name;
        }
        pair_map_free(&shares);
    }
    return name;
}

static void add_absence(const struct story *s, const struct standing *rank)
{
    const char *function = function_during(s->trace, rank->container, rank->silence);
    if (rank->silence.to + s->standstill->patience / 2 < s->trace->span.to || s->trace->platform)
        buffer_add_text(s->out, "has ended without Finalize");
    else
        buffer_printf(s->out, "has made no MPI call for %s",
                      time_format(span_length(rank->silence)).text);
    buffer_add_text(s->out, ", after ");
    add_call(s->out, s->trace, rank->call);
    if (function)
        buffer_printf(s->out, ", and has since been in %s", function);
}

static void add_need(const struct story *s, const struct standing *rank)
{
    struct call_peer peer = rank->peer;
    char *who =
        peer.rank == NO_RANK ? memory_string("any rank") : text_printf("rank %d", peer.rank);
    char *tag = peer.tag < 0 ? memory_string("") : text_printf(" with tag %d", peer.tag);
    if (rank->gathering != NO_ID) {
        const standing_list *missing = &s->standstill->gatherings.at[rank->gathering].missing;
        buffer_add_text(s->out, "for ");
        add_ranks(s, missing->at, missing->count);
    } else if (peer.role == PEER_SENDER) {
        buffer_printf(s->out, "for a message from %s%s that was never sent", who, tag);
    } else {
        buffer_printf(s->out, "for %s to receive a message%s", who, tag);
    }
    memory_free(who);
    memory_free(tag);
}

/* Appends what follows "rank 2" or "which". */
static void add_predicate(const struct story *s, uint32_t index)
{
    const struct standing *rank = rank_at(s, index);
    s->is_told[index] = true;
    if (rank->stance == STANCE_COMPUTING) {
        add_absence(s, rank);
        return;
    }
    bool aborts = trace_state_operation(s->trace, rank->call) == OP_ABORT;
    buffer_add_text(s->out, aborts                            ? "has called "
                            : rank->stance == STANCE_FINISHED ? "has reached "
                                                              : "is in ");
    add_call(s->out, s->trace, rank->call);
    if (rank->stance == STANCE_WAITING) {
        buffer_add_text(s->out, ", ");
        add_need(s, rank);
    } else if (rank->stance == STANCE_IN_CALL) {
        buffer_add_text(s->out, ", where the trace shows nobody that it waits for");
    }
}

static void tell_rank(const struct story *s, uint32_t index, const char *lead)
{
    begin_sentence(s);
    buffer_add_text(s->out, lead);
    add_ranks(s, &index, 1);
    buffer_add_byte(s->out, ' ');
    add_predicate(s, index);
    buffer_add_byte(s->out, '.');
}

static void tell_cycle(const struct story *s, uint32_t first)
{
    uint32_t i = rank_at(s, first)->awaited;
    buffer_printf(s->out, " So they wait in a cycle: %d", rank_at(s, first)->rank);
    for (int named = 1; i != first; i = rank_at(s, i)->awaited, named++)
        if (named < MOST_IN_CYCLE)
            buffer_printf(s->out, " -> %d", rank_at(s, i)->rank);
        else if (named == MOST_IN_CYCLE)
            buffer_add_text(s->out, " -> ...");
    buffer_printf(s->out, " -> %d.", rank_at(s, first)->rank);
}

/* The rank at which the chain of waits from this one ends, or enters a cycle. */
static uint32_t end_of_chain(const struct story *s, uint32_t index)
{
    for (size_t steps = 0; rank_at(s, index)->awaited != NO_ID && !rank_at(s, index)->is_in_cycle &&
                           steps < s->standstill->ranks.count;
         steps++)
        index = rank_at(s, index)->awaited;
    return index;
}

static void follow(const struct story *s, uint32_t from)
{
    uint32_t end = end_of_chain(s, from);
    uint32_t next = rank_at(s, from)->awaited;
    for (int steps = 0; next != NO_ID && !s->is_told[next] &&
                        rank_at(s, next)->place != rank_at(s, from)->place && steps < MOST_STEPS;
         steps++, next = rank_at(s, next)->awaited)
        tell_rank(s, next, "");
    if (rank_at(s, end)->is_in_cycle)
        tell_cycle(s, end);
    else if (!s->is_told[end])
        tell_rank(s, end, "In the end they wait for a rank that does not come: ");
}

/* The member whose wait leads out of its group, if any does. */
static uint32_t speaker_of(const struct story *s, const standing_list *group)
{
    ARRAY_EACH (member, *group)
        if (rank_at(s, *member)->awaited == NO_ID ||
            rank_at(s, rank_at(s, *member)->awaited)->place != rank_at(s, *member)->place)
            return *member;
    return group->at[0];
}

static void tell_group(const struct story *s, const standing_list *group)
{
    uint32_t speaker = speaker_of(s, group);
    const struct standing *rank = rank_at(s, speaker);
    bool have_one_need = rank->gathering != NO_ID || rank->stance != STANCE_WAITING;
    begin_sentence(s);
    add_ranks(s, group->at, group->count);
    buffer_add_text(s->out, group->count > 1 ? " wait in " : " waits in ");
    add_call(s->out, s->trace, rank->call);
    if (rank->stance == STANCE_WAITING) {
        buffer_add_text(s->out, group->count > 1 && !have_one_need ? ", " : " ");
        if (group->count > 1 && !have_one_need)
            buffer_printf(s->out, "rank %d ", rank->rank);
        add_need(s, rank);
    } else {
        buffer_add_text(s->out, ", and the trace does not show for whom");
    }
    ARRAY_EACH (member, *group)
        s->is_told[*member] = true;
    if (rank->gathering != NO_ID &&
        s->standstill->gatherings.at[rank->gathering].missing.count == 1 &&
        !s->is_told[rank->awaited]) {
        buffer_add_text(s->out, ", which ");
        add_predicate(s, speaker = rank->awaited);
    }
    buffer_add_byte(s->out, '.');
    follow(s, speaker);
}

/* The ranks that make the same call as the one at `first`, which it marks as named. */
static standing_list list_alike(const struct story *s, size_t first, bool *is_named)
{
    const struct disagreement *d = &s->standstill->disagreement;
    struct state_ref call = d->calls.at[first].call;
    standing_list alike = {0};
    for (size_t i = first; i < d->calls.count; i++) {
        struct state_ref other = d->calls.at[i].call;
        if (trace_state_operation(s->trace, other) == trace_state_operation(s->trace, call) &&
            trace_call_details(s->trace, other).root == trace_call_details(s->trace, call).root) {
            ARRAY_PUSH(alike, d->calls.at[i].rank);
            is_named[i] = true;
        }
    }
    return alike;
}

static void tell_disagreement(const struct story *s)
{
    const struct disagreement *d = &s->standstill->disagreement;
    const char *name = trace_communicator_name(s->trace, d->communicator);
    bool *is_named = NEW(bool, d->calls.count);
    buffer_printf(s->out, "The ranks disagree on collective number %u%s%s", d->position + 1,
                  name ? " of " : "", name ? name : "");
    for (size_t first = 0, told = 0; first < d->calls.count && told < MOST_GROUPS; first++) {
        if (is_named[first])
            continue;
        struct state_ref call = d->calls.at[first].call;
        int32_t root = trace_call_details(s->trace, call).root;
        standing_list alike = list_alike(s, first, is_named);
        buffer_add_text(s->out, told++ == 0 ? ": " : ", but ");
        add_ranks(s, alike.at, alike.count);
        buffer_add_text(s->out, alike.count > 1 ? " call " : " calls ");
        add_call(s->out, s->trace, call);
        if (root != NO_RANK)
            buffer_printf(s->out, " with rank %d as the root", root);
        ARRAY_FREE(alike);
    }
    buffer_add_byte(s->out, '.');
    memory_free(is_named);
}

/* The largest group in a call that has not been told, and that waits for a known rank if any does.
 */
static const standing_list *next_group(const struct story *s)
{
    const standing_list *best = NULL;
    ARRAY_EACH (group, s->standstill->places) {
        enum stance stance = rank_at(s, group->at[0])->stance;
        enum stance best_stance = best ? rank_at(s, best->at[0])->stance : STANCE_COMPUTING;
        if (!s->is_told[group->at[0]] && (stance == STANCE_WAITING || stance == STANCE_IN_CALL) &&
            (stance > best_stance || (stance == best_stance && group->count > best->count)))
            best = group;
    }
    return best;
}

static void tell(const struct story *s)
{
    const standing_list *culprits = &s->standstill->culprits;
    if (culprits->count > 0 &&
        trace_state_operation(s->trace, rank_at(s, culprits->at[0])->call) == OP_ABORT) {
        tell_rank(s, culprits->at[0], "");
    } else if (s->standstill->disagreement.calls.count > 0) {
        tell_disagreement(s);
        return;
    }
    const standing_list *group = next_group(s);
    if (group)
        tell_group(s, group);
    int more = 0;
    ARRAY_EACH (culprit, *culprits)
        if (!s->is_told[*culprit] && !rank_at(s, *culprit)->is_in_cycle && more++ < MOST_GROUPS - 1)
            tell_rank(s, *culprit, "");
}

struct place_words standstill_describe_place(const struct standstill *s, size_t place)
{
    struct place_words words = {0};
    struct story story = {.standstill = s, .trace = s->trace, .out = &words.who};
    const standing_list *members = &s->places.at[place];
    const struct standing *speaker = words.speaker = rank_at(&story, speaker_of(&story, members));
    words.is_cause = true;
    ARRAY_EACH (member, *members)
        words.is_cause &= rank_at(&story, *member)->is_culprit;
    add_ranks(&story, members->at, members->count);
    buffer_add_text(&words.where, speaker->stance == STANCE_COMPUTING ? "Outside MPI, after " : "");
    add_call(&words.where, s->trace, speaker->call);
    story.out = &words.why;
    if (members->count > 1 && speaker->gathering == NO_ID && speaker->stance != STANCE_FINISHED)
        buffer_printf(story.out, "rank %d ", speaker->rank);
    if (speaker->stance == STANCE_COMPUTING) {
        add_absence(&story, speaker);
    } else if (speaker->stance == STANCE_WAITING) {
        buffer_add_text(story.out,
                        members->count > 1 && speaker->gathering != NO_ID ? "wait " : "waits ");
        add_need(&story, speaker);
    } else {
        buffer_add_text(story.out, speaker->stance == STANCE_FINISHED
                                       ? "will make no further call"
                                       : "waits, and the trace does not show for whom");
    }
    return words;
}

void standstill_describe(struct buffer *out, const struct standstill *s)
{
    struct story story = {
        .standstill = s, .trace = s->trace, .out = out, .is_told = NEW(bool, s->ranks.count)};
    tell(&story);
    memory_free(story.is_told);
}

/* Of a cycle, a member in a point-to-point call is likelier at fault than all those in a
 * collective. */
struct finding standstill_finding(const struct standstill *s)
{
    struct finding finding = finding_new(FINDING_STUCK, ROOT, s->trace->span);
    for (int is_in_collective = 0; is_in_collective < 2; is_in_collective++)
        ARRAY_EACH (culprit, s->culprits)
            if ((s->ranks.at[*culprit].gathering != NO_ID) == is_in_collective)
                ARRAY_PUSH(finding.culprits, s->ranks.at[*culprit].container);
    assert(finding.culprits.at);
    const struct standing *first = &s->ranks.at[pair_map_get(
        &s->index_of, (uint32_t)trace_container(s->trace, finding.culprits.at[0])->rank, 0)];
    finding.site = site_of(s->trace, first->call);
    finding.span = (struct span){first->silence.from, s->trace->span.to};
    finding.worst =
        (struct trace_location){first->container, first->silence,
                                first->stance == STANCE_COMPUTING ? NO_STATE : first->call};
    standstill_describe(&finding.text, s);
    return finding;
}
