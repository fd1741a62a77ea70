/* Waits in collectives. */
#include "analysis/waits_internal.h"

#include "base/search.h"

struct member {
    struct request request;
    struct span posting; /* the call that entered the collective */
};

static struct member member_of(const struct wait_finder *finder, struct collective collective,
                               uint32_t index)
{
    struct request request = mpi_collective_member(finder->facts, collective.first_member + index);
    return (struct member){.request = request,
                           .posting = trace_state_span(finder->trace, request.post)};
}

static struct member later_of(struct member a, struct member b)
{
    return b.posting.from > a.posting.from ? b : a;
}

static struct member last_to_enter(const struct wait_finder *finder, struct collective collective)
{
    struct member last = member_of(finder, collective, 0);
    for (uint32_t i = 1; i < collective.member_count; i++)
        last = later_of(last, member_of(finder, collective, i));
    return last;
}

/* A non-blocking collective waits where it is completed, unless its own call outlasted the peer's
 * coming. */
static void add_wait(struct wait_finder *finder, enum family family, struct member member,
                     struct member peer, bool is_seen_only)
{
    time_ns peer_came = peer.posting.from;
    bool in_posting = member.posting.to >= peer_came;
    struct state_ref call = in_posting ? member.request.post : member.request.completion;
    if (!state_exists(call) || (family == FAMILY_MAY_SYNCHRONISE && !in_posting))
        return;

    /* A call that ended long before its peer came cannot have met it, even by skewed clocks. */
    struct span span = mpi_call_span(finder->trace, finder->facts, call);
    if (peer_came - span.to > span_length(span)) {
        finder->waits->guesses.unaligned += family == FAMILY_ALL_TO_ALL;
        return;
    }
    struct wait wait = {.kind = WAIT_COLLECTIVE,
                        .call = call,
                        .cause = peer.request.post,
                        .peer = trace_level_container(finder->trace, peer.request.post.level),
                        .link = NO_ID,
                        .is_seen_only = is_seen_only};
    if (wait_finder_add(finder, wait, peer_came))
        finder->waits->guesses.completions += !in_posting && member.request.guessed;
}

static void add_waits(struct wait_finder *finder, struct collective collective)
{
    enum family family = operations[collective.operation].family;
    if (operation_is_rooted(collective.operation) && collective.root == NO_ID)
        return;
    struct member awaited = family == FAMILY_FROM_ROOT
                                ? member_of(finder, collective, collective.root)
                            : family == FAMILY_SCAN ? member_of(finder, collective, 0)
                                                    : last_to_enter(finder, collective);
    for (uint32_t i = 0; i < collective.member_count && wait_finder_step(finder); i++) {
        struct member member = member_of(finder, collective, i);
        if (family == FAMILY_SCAN)
            awaited = later_of(awaited, member);
        if (collective.members_doubtful && finder->facts->has_unnamed_communicators)
            finder->waits->guesses.unclear_time +=
                (double)MAX(awaited.posting.from - member.posting.from, 0);
        if (family != FAMILY_TO_ROOT || i == collective.root)
            add_wait(finder, family, member, awaited, family == FAMILY_SCAN);
    }
}

static int compare_entries(const void *left, const void *right)
{
    const struct member *a = left;
    const struct member *b = right;
    return a->posting.from != b->posting.from ? COMPARE(a->posting.from, b->posting.from)
                                              : state_compare(a->request.post, b->request.post);
}

/* A library passes a broadcast or a reduction along a tree, and a large one needs its receivers. So
 * a member also waits for others, which shows where it stays far longer than the quickest does, and
 * leaves soon after one of them comes. */
static void add_waits_along_tree(struct wait_finder *finder, struct collective collective)
{
    enum family family = operations[collective.operation].family;
    time_ns root_came = family == FAMILY_FROM_ROOT
                            ? member_of(finder, collective, collective.root).posting.from
                            : TIME_MIN;
    struct member *members = NEW(struct member, collective.member_count);
    time_ns quickest = TIME_MAX;
    for (uint32_t i = 0; i < collective.member_count; i++) {
        members[i] = member_of(finder, collective, i);
        quickest = MIN(quickest, members[i].posting.to - MAX(members[i].posting.from, root_came));
    }
    struct state_ref root = members[collective.root].request.post;
    qsort(members, collective.member_count, sizeof *members, compare_entries);
    for (const struct member *member = members; member < members + collective.member_count;
         member++) {
        struct span ready = {MAX(member->posting.from, root_came), member->posting.to};
        size_t before =
            search_time(&members->posting.from, sizeof *members, collective.member_count, ready.to);
        time_ns came = before > 0 ? members[before - 1].posting.from : TIME_MIN;
        if (came <= span_middle(ready) || span_length(ready) / 2 <= quickest ||
            (family == FAMILY_TO_ROOT && state_equals(member->request.post, root)))
            continue;
        if (collective.root_guessed && !collective.members_guessed)
            finder->waits->guesses.unclear_time += (double)(came - ready.from);
        else
            add_wait(finder, family, *member, members[before - 1], true);
    }
    free(members);
}

void find_collective_waits(struct wait_finder *finder)
{
    struct guesses *guesses = &finder->waits->guesses;
    guesses->unaligned = finder->facts->ungrouped_calls;
    for (uint32_t id = 0; id < mpi_collective_count(finder->facts) && !finder->stopped; id++) {
        struct collective collective = mpi_collective(finder->facts, id);
        if (collective.communicator == NO_ID && !collective.members_guessed &&
            operations[collective.operation].family != FAMILY_MAY_SYNCHRONISE)
            guesses->collectives += collective.member_count;
        guesses->groups += collective.members_guessed;
        guesses->roots += collective.root_guessed;
        add_waits(finder, collective);
        if (collective.root != NO_ID && !operations[collective.operation].nonblocking)
            add_waits_along_tree(finder, collective);
    }
}
