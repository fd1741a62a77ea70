/* Waits in collectives. The k-th call of one operation on every rank is taken to be one collective.
 */
#include "analysis/waits_internal.h"

struct member {
    uint32_t container;
    size_t next; /* in its roster */
    struct state_ref call;
    struct span span;
};

struct meeting {
    struct survey *survey;
    ARRAY(struct member) members; /* in the order of their ranks */
};

/* A call that ended long before its peer came cannot have met it, even by skewed clocks. */
static void add_wait(struct meeting *m, const struct member *member, const struct member *peer)
{
    if (peer->span.from - member->span.to > span_length(member->span)) {
        m->survey->waits->guesses.unaligned +=
            waits_call_kind(m->survey->waits, member->call) == CALL_ALL_TO_ALL;
        return;
    }
    survey_add_wait(m->survey,
                    (struct wait){.kind = WAIT_COLLECTIVE,
                                  .call = member->call,
                                  .cause = peer->call,
                                  .peer = peer->container,
                                  .link = NO_ID},
                    peer->span.from);
}

static const struct member *last_to_enter(const struct meeting *m, time_ns no_later_than)
{
    const struct member *last = NULL;
    ARRAY_EACH (member, m->members)
        if (member->span.from <= no_later_than && (!last || member->span.from > last->span.from))
            last = member;
    return last;
}

static const struct member *named_root(const struct meeting *m)
{
    const struct trace *trace = m->survey->trace;
    struct field field =
        fields_first(&trace->fields, trace_state(trace, m->members.at[0].call).opening);
    while (field.value && strcmp(field.column->name, ROOT_FIELD) != 0)
        fields_next(&field);
    int64_t rank;
    if (field.value && decimal_parse(slice_of(field.value), 0, &rank) == DECIMAL_OK)
        ARRAY_EACH (member, m->members)
            if (trace_container(trace, member->container)->rank == rank)
                return member;
    return NULL;
}

/* Nobody can leave a broadcast before its root has entered, and the root of a reduce leaves last.
 */
static const struct member *find_root(const struct meeting *m, enum call_kind kind)
{
    const struct member *root = named_root(m);
    if (root)
        return root;
    time_ns first_exit = TIME_MAX;
    root = m->members.at;
    ARRAY_EACH (member, m->members) {
        first_exit = MIN(first_exit, member->span.to);
        if (member->span.to > root->span.to ||
            (member->span.to == root->span.to && member->span.from < root->span.from))
            root = member;
    }
    m->survey->waits->guesses.roots++;
    return kind == CALL_TO_ROOT ? root : last_to_enter(m, first_exit);
}

static void meet(struct meeting *m)
{
    enum call_kind kind = waits_call_kind(m->survey->waits, m->members.at[0].call);
    const struct member *awaited = kind == CALL_FROM_ROOT ? find_root(m, kind)
                                   : kind == CALL_SCAN    ? m->members.at
                                                          : last_to_enter(m, TIME_MAX);
    if (kind == CALL_TO_ROOT) {
        add_wait(m, find_root(m, kind), awaited);
        return;
    }
    ARRAY_EACH (member, m->members) {
        if (kind == CALL_SCAN && member->span.from > awaited->span.from)
            awaited = member;
        /* Only some libraries make a barrier of MPI_Finalize. */
        if (kind != CALL_FINALIZE || member->span.to >= awaited->span.from)
            add_wait(m, member, awaited);
    }
}

static bool take_next_call(const struct survey *survey, struct member *member, uint8_t operation)
{
    const call_list *calls = &survey->rosters[member->container].collectives;
    while (member->next < calls->count) {
        member->call = calls->at[member->next++];
        member->span = trace_state_span(survey->trace, member->call);
        if (survey->waits->classes[trace_state_value(survey->trace, member->call)].operation ==
            operation)
            return true;
    }
    return false;
}

/* Returns the number of calls that found all their partners. */
static uint64_t pair_calls(struct meeting *m, uint8_t operation)
{
    ARRAY_EACH (member, m->members)
        member->next = 0;
    for (uint64_t paired = 0;; paired += m->members.count) {
        ARRAY_EACH (member, m->members)
            if (!survey_step(m->survey) || !take_next_call(m->survey, member, operation))
                return paired;
        meet(m);
    }
}

void survey_collectives(struct survey *survey)
{
    struct waits *waits = survey->waits;
    struct meeting m = {.survey = survey};
    uint64_t calls[UINT8_MAX + 1] = {0};
    bool finalizes[UINT8_MAX + 1] = {0};
    ARRAY_EACH (rank, waits->ranks) {
        if (waits->timelines[*rank].calls > 0)
            ARRAY_PUSH(m.members, (struct member){.container = *rank});
        ARRAY_EACH (call, survey->rosters[*rank].collectives) {
            struct call_class class = waits->classes[trace_state_value(survey->trace, *call)];
            calls[class.operation]++;
            finalizes[class.operation] = class.kind == CALL_FINALIZE;
        }
    }
    for (size_t operation = 0; operation < COUNT_OF(calls) && m.members.count > 0; operation++) {
        uint64_t paired = calls[operation] > 0 ? pair_calls(&m, (uint8_t)operation) : 0;
        if (!finalizes[operation]) {
            waits->guesses.collectives += calls[operation];
            waits->guesses.unaligned += calls[operation] - paired;
        }
    }
    ARRAY_FREE(m.members);
}
