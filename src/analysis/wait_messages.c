/* Late senders and late receivers. */
#include "analysis/waits_internal.h"

/* A receive that ended in a Wait or Test, which does not say where it was posted. */
struct completion {
    uint32_t container, link;
    time_ns at;
};

typedef ARRAY(struct completion) completions;

/* The call of a link's end, unless that is a collective, which waits by its own rule. */
static struct state_ref call_of(const struct survey *survey, const struct link *link,
                                enum side side)
{
    struct state_ref call = call_around(survey->trace, link->half[side].state);
    return state_exists(call) && call_is_collective(waits_call_kind(survey->waits, call)) ? NO_STATE
                                                                                          : call;
}

static void check_sender(struct survey *survey, uint32_t id, struct state_ref receive)
{
    const struct link_half *sent = &trace_link(survey->trace, id).half[SEND];
    struct state_ref send = call_around(survey->trace, sent->state);
    survey_add_wait(survey,
                    (struct wait){.kind = WAIT_LATE_SENDER,
                                  .call = receive,
                                  .cause = send,
                                  .peer = sent->container,
                                  .link = id},
                    state_exists(send) ? trace_state_span(survey->trace, send).from : sent->at);
}

/* Returns whether the sender was waiting when the receive was posted. */
static bool check_receiver(struct survey *survey, uint32_t id, struct state_ref post)
{
    struct link link = trace_link(survey->trace, id);
    struct state_ref send = call_of(survey, &link, SEND);
    if (!state_exists(send) || waits_call_kind(survey->waits, send) != CALL_BLOCKING_SEND)
        return false;
    time_ns posted = trace_state_span(survey->trace, post).from;
    struct span sending = trace_state_span(survey->trace, send);
    if (posted <= sending.from || posted >= sending.to)
        return false;
    survey_add_wait(survey,
                    (struct wait){.kind = WAIT_LATE_RECEIVER,
                                  .call = send,
                                  .cause = post,
                                  .peer = link.half[RECEIVE].container,
                                  .link = id},
                    posted);
    return true;
}

static int compare_completions(const void *left, const void *right)
{
    const struct completion *a = left;
    const struct completion *b = right;
    if (a->container != b->container)
        return COMPARE(a->container, b->container);
    return a->at != b->at ? COMPARE(a->at, b->at) : COMPARE(a->link, b->link);
}

/* Receives are taken to end in the order of their Irecvs. Where some Irecvs have no receive in the
 * trace that order would drift, so each wait then takes the latest ones. */
static void match_posts(struct survey *survey, const struct completion *done, size_t count)
{
    const struct trace *trace = survey->trace;
    const call_list *posts = &survey->rosters[done->container].posts;
    size_t next = 0;
    size_t posted = 0;
    for (size_t first = 0, last = 0; first < count; first = last) {
        while (last < count && done[last].at == done[first].at)
            last++;
        struct link link = trace_link(trace, done[first].link);
        time_ns entered = trace_state_span(trace, call_of(survey, &link, RECEIVE)).from;
        while (posted < posts->count && trace_state_span(trace, posts->at[posted]).to <= entered)
            posted++;
        if (posts->count > count && posted - next > last - first)
            next = posted - (last - first);
        for (size_t i = first; i < last && next < posted; i++)
            survey->waits->guesses.posts += check_receiver(survey, done[i].link, posts->at[next++]);
    }
}

static void count_guesses(struct waits *waits, const struct link *link)
{
    struct guesses *guesses = &waits->guesses;
    struct state_ref send = link->half[SEND].state;
    guesses->has_immediate_sends =
        guesses->has_immediate_sends ||
        (state_exists(send) && waits_call_kind(waits, send) == CALL_OTHER);
    guesses->messages++;
    guesses->unmatched += !link_is_paired(link);
    guesses->backward += link->half[RECEIVE].at < link->half[SEND].at;
    guesses->inferred += trace_label(waits->trace, link->half[RECEIVE].label)->inferred;
}

static void check_link(struct survey *survey, uint32_t id, completions *unposted)
{
    const struct trace *trace = survey->trace;
    struct link link = trace_link(trace, id);
    struct state_ref receive = call_of(survey, &link, RECEIVE);
    count_guesses(survey->waits, &link);
    if (!state_exists(receive))
        return;
    if (link_is_paired(&link))
        check_sender(survey, id, receive);
    if (survey->waits->guesses.blocking_sends == 0)
        return;
    if (id < trace->posts.count && state_exists(trace->posts.at[id]))
        check_receiver(survey, id, trace->posts.at[id]);
    else if (waits_call_kind(survey->waits, receive) != CALL_COMPLETION)
        check_receiver(survey, id, receive);
    else
        ARRAY_PUSH(*unposted,
                   (struct completion){link.half[RECEIVE].container, id, link.half[RECEIVE].at});
}

void survey_messages(struct survey *survey)
{
    const struct trace *trace = survey->trace;
    completions unposted = {0};
    for (uint32_t id = 0; id < trace_link_count(trace) && survey_step(survey); id++)
        if (trace_label(trace, trace_link(trace, id).half[SEND].label)->role == LINK_MESSAGE)
            check_link(survey, id, &unposted);
    ARRAY_SORT(unposted, compare_completions);
    for (size_t first = 0, last = 0; first < unposted.count; first = last) {
        while (last < unposted.count && unposted.at[last].container == unposted.at[first].container)
            last++;
        match_posts(survey, &unposted.at[first], last - first);
    }
    ARRAY_FREE(unposted);
}
