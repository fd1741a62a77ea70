/* Pairs what was sent to each process with its receives. On one channel, which is a sender, a
 * communicator and a tag, the nth send goes with the nth receive in the order of posting. */
#include "base/parallel.h"
#include "import/mpi/tracker_internal.h"
#include "model/build/matcher.h"

static uint32_t process_of_container(const struct tracker *t, uint32_t container)
{
    return t->threads.at[container].process;
}

/* In our own archives, each message has a channel to itself. */
static struct channel channel_of(const struct tracker *t, uint32_t source, uint32_t label_id,
                                 uint32_t serial)
{
    struct link_label label = builder_label_of(t->builder, label_id);
    return serial != NO_ID ? (struct channel){.tag = serial, .source = NO_ID, .communicator = NO_ID}
                           : (struct channel){.tag = label.tag,
                                              .source = source,
                                              .communicator = label.communicator};
}

struct channel channel_of_receive(const struct tracker *t, const struct posted_receive *receive)
{
    return receive->half.container == NO_ID
               ? (struct channel){receive->tag, receive->source, receive->communicator}
               : channel_of(t, receive->source, receive->half.label, receive->serial);
}

bool channel_of_send(const struct tracker *t, const struct sent_message *sent,
                     struct channel *channel)
{
    *channel = channel_of(t, process_of_container(t, sent->container), sent->label, sent->serial);
    return !t->has_cancelled_sends || builder_sent_half(t->builder, sent->link).container != NO_ID;
}

bool *list_paired_sends(const struct process *p)
{
    bool *is_paired = NEW(bool, p->inbox.count);
    for (size_t i = 0; i < p->receives.count; i++)
        if (p->partners[i] != NO_ID)
            is_paired[p->partners[i]] = true;
    return is_paired;
}

/* Those with more sends than receives, or fewer. */
static struct intern list_uneven_channels(const struct tracker *t, const struct process *p)
{
    struct intern uneven = {0};
    struct channel channel;
    for (size_t i = 0; i < p->inbox.count; i++)
        if (!p->inbox.at[i].is_taken && channel_of_send(t, &p->inbox.at[i], &channel))
            intern_add(&uneven, key_of(&channel));
    for (size_t i = 0; i < p->receives.count; i++) {
        if (p->partners[i] == NO_ID && p->receives.at[i].half.container != NO_ID) {
            channel = channel_of_receive(t, &p->receives.at[i]);
            intern_add(&uneven, key_of(&channel));
        }
    }
    return uneven;
}

static bool is_in_doubt(const struct process *p, size_t place)
{
    return p->partners[place] != NO_ID &&
           (p->inbox.at[p->partners[place]].in_doubt || place >= p->first_receive_in_doubt);
}

/* Where both ends have gaps, their counts can agree by chance. A pair is then believed only if it
 * lies between the same two gaps at both ends. */
static bool is_plausible(const struct tracker *t, const struct process *p, size_t place)
{
    const struct posted_receive *receive = &p->receives.at[place];
    const struct sent_message *sent = &p->inbox.at[p->partners[place]];
    struct link_half send = builder_sent_half(t->builder, sent->link);
    bool both_have_gaps = p->gaps > 0 && t->processes.at[receive->source].gaps > 0;
    return (t->setup.producer->has_false_lengths ||
            builder_label_of(t->builder, send.label).bytes ==
                builder_label_of(t->builder, receive->half.label).bytes) &&
           (!both_have_gaps || (sent->gaps == receive->gaps && send.at <= receive->half.at));
}

/* Counting is only right up to the first record that may be missing, unless the counts agree and
 * every pair of the channel is plausible. */
static void part_doubtful_pairs(const struct tracker *t, struct process *p)
{
    struct intern broken = list_uneven_channels(t, p);
    struct channel channel;
    for (size_t i = 0; i < p->receives.count; i++) {
        if (is_in_doubt(p, i) && !is_plausible(t, p, i)) {
            channel = channel_of_receive(t, &p->receives.at[i]);
            intern_add(&broken, key_of(&channel));
        }
    }
    for (size_t i = 0; i < p->receives.count && intern_count(&broken) > 0; i++) {
        if (!is_in_doubt(p, i))
            continue;
        channel = channel_of_receive(t, &p->receives.at[i]);
        if (intern_find(&broken, key_of(&channel)) != NO_ID)
            p->partners[i] = NO_ID;
    }
    intern_free(&broken);
}

static void match_process(void *context, size_t process)
{
    const struct tracker *t = context;
    struct process *p = &t->processes.at[process];
    struct matcher *matcher = matcher_new();
    struct channel channel;
    p->partners = memory_no_ids(p->receives.count);
    for (uint32_t i = 0; i < p->inbox.count; i++)
        if (channel_of_send(t, &p->inbox.at[i], &channel))
            matcher_offer_key(matcher, 0, key_of(&channel), SEND, i);
    for (uint32_t i = 0; i < p->receives.count; i++) {
        struct posted_receive *receive = &p->receives.at[i];
        uint32_t taken = NO_ID;
        if (receive->half.container != NO_ID) {
            channel = channel_of_receive(t, receive);
            p->partners[i] = taken = matcher_offer_key(matcher, 0, key_of(&channel), RECEIVE, i);
        } else if (receive_is_open(receive) && receive_is_exact(receive)) {
            channel = channel_of_receive(t, receive);
            taken = matcher_offer_key(matcher, 0, key_of(&channel), RECEIVE, i);
            receive->is_met = taken != NO_ID;
        }
        if (taken != NO_ID)
            p->inbox.at[taken].is_taken = true;
    }
    matcher_free(matcher);
    part_doubtful_pairs(t, p);
}

void pairing_match(struct tracker *t)
{
    size_t halves = 0;
    for (size_t id = 0; id < t->processes.count; id++)
        halves += t->processes.at[id].inbox.count + t->processes.at[id].receives.count;
    parallel_each(t->processes.count, halves, match_process, t);
}

static void add_process_name(struct buffer *out, struct tracked_process process)
{
    if (process.rank != NO_RANK)
        buffer_printf(out, "rank %d", process.rank);
    else
        buffer_add_text(out, process.name);
}

struct lone_end {
    enum side side;
    struct link_half half;
    uint32_t number, sender, receiver;
};

static void report_lone_end(struct tracker *t, struct lone_end end)
{
    const struct process *receiver = &t->processes.at[end.receiver];
    bool may_be_missing =
        t->processes.at[end.sender].sends_in_doubt || receiver->first_receive_in_doubt != SIZE_MAX;
    int64_t tag = builder_label_of(t->builder, end.half.label).tag;
    if (t->was_stopped)
        return;
    buffer_clear(&t->text);
    buffer_add_text(&t->text, end.side == SEND ? "the message to " : "the message from ");
    add_process_name(&t->text, t->processes.at[end.side == SEND ? end.receiver : end.sender].is);
    if (tag != NO_NUMBER)
        buffer_printf(&t->text, " with tag %s", decimal_format(tag, 0, 0).text);
    buffer_printf(&t->text,
                  may_be_missing
                      ? " is left unpaired: the tracer did not record which %s is its own"
                      : " has no %s in the trace",
                  end.side == SEND ? "receive" : "send");
    builder_add_problem(
        t->builder,
        (struct problem){.kind = may_be_missing ? ANOMALY_NOT_RECORDED : ANOMALY_UNMATCHED_LINK,
                         .origin = tracker_origin(t, end.half.container, end.number),
                         .text = buffer_text(&t->text),
                         .container = end.half.container,
                         .at = end.half.at});
}

/* Returns its link, or NO_ID. */
static uint32_t add_receive(struct tracker *t, uint32_t process, size_t place)
{
    const struct process *p = &t->processes.at[process];
    const struct posted_receive *receive = &p->receives.at[place];
    struct link_half half = receive->half;
    const struct sent_message *sent =
        p->partners[place] != NO_ID ? &p->inbox.at[p->partners[place]] : NULL;
    bool is_source_read = t->processes.at[receive->source].is.is_read;
    if (!sent && !is_source_read && !t->setup.gives_keys)
        return NO_ID;
    uint32_t link = sent ? sent->link : builder_start_link(t->builder, RECEIVE, half);
    if (state_exists(receive->post))
        builder_state_request(t->builder, link, RECEIVE,
                              (struct request){.post = receive->post, .completion = half.state});
    if (sent) {
        builder_at(t->builder, tracker_origin(t, half.container, receive->number));
        builder_end_link(t->builder, link, half, tracker_origin(t, sent->container, sent->number));
    } else if (is_source_read) {
        report_lone_end(
            t, (struct lone_end){RECEIVE, half, receive->number, receive->source, process});
    }
    return link;
}

/* A message to a rank that was not read is no part of the selection that asked for that. */
static void settle_lone_sends(struct tracker *t, uint32_t process)
{
    const struct process *p = &t->processes.at[process];
    bool *is_paired = list_paired_sends(p);
    for (size_t i = 0; i < p->inbox.count; i++) {
        if (is_paired[i])
            continue;
        struct link_half half = builder_sent_half(t->builder, p->inbox.at[i].link);
        if (!p->is.is_read && !t->setup.gives_keys)
            builder_drop_link(t->builder, p->inbox.at[i].link);
        else if (p->is.is_read && half.container != NO_ID)
            report_lone_end(t, (struct lone_end){SEND, half, p->inbox.at[i].number,
                                                 process_of_container(t, half.container), process});
    }
    memory_free(is_paired);
}

static void drop_messages(struct process *p)
{
    ARRAY_FREE(p->inbox);
    ARRAY_FREE(p->receives);
    memory_free(p->partners);
}

/* Anything odd is left for the end, when all that could explain it is known. */
static void link_if_even(struct tracker *t, uint32_t id)
{
    struct process *p = &t->processes.at[id];
    bool is_even = true;
    match_process(t, id);
    for (size_t place = 0; place < p->receives.count; place++)
        is_even &= p->partners[place] != NO_ID;
    for (size_t place = 0; is_even && place < p->receives.count; place++)
        add_receive(t, id, place);
    if (is_even)
        drop_messages(p);
    else
        memory_free(p->partners);
    p->partners = NULL;
}

/* The process joins the queue of the first of its sources that has not ended, if there is one. */
static void await_sources(struct tracker *t, uint32_t id)
{
    struct process *p = &t->processes.at[id];
    for (; p->checked_receives < p->receives.count; p->checked_receives++) {
        const struct posted_receive *receive = &p->receives.at[p->checked_receives];
        if (receive->half.container == NO_ID)
            return;
        struct process *source = &t->processes.at[receive->source];
        if (!source->has_ended) {
            p->next_in_queue = source->queue;
            source->queue = id;
            return;
        }
    }
    if (p->inbox.count == p->receives.count && p->awaited.count == 0 && !t->setup.gives_keys)
        link_if_even(t, id);
}

void pairing_end_process(struct tracker *t, uint32_t id)
{
    t->processes.at[id].has_ended = true;
    await_sources(t, id);
    for (uint32_t next, waiter = t->processes.at[id].queue; waiter != NO_ID; waiter = next) {
        next = t->processes.at[waiter].next_in_queue;
        await_sources(t, waiter);
    }
}

void pairing_make_links(struct tracker *t)
{
    for (uint32_t id = 0; id < t->processes.count; id++) {
        struct process *p = &t->processes.at[id];
        struct end_counter counter = {.tracker = t, .receiver = id};
        if (t->setup.gives_keys)
            end_keys_give_to_sends(&counter);
        for (size_t place = 0; place < p->receives.count; place++) {
            uint32_t link =
                p->receives.at[place].half.container != NO_ID ? add_receive(t, id, place) : NO_ID;
            if (t->setup.gives_keys)
                end_keys_give_to_receive(&counter, place, link);
        }
        end_counter_free(&counter);
        settle_lone_sends(t, id);
        drop_messages(p);
    }
}

/* A preview must stay cheap, so it pairs the first processes, whose lanes are on screen. */
void tracker_pair_in_copy(const struct tracker *tracker, struct builder *copy)
{
    enum { MOST_HALVES = 1000000 };
    struct tracker t = *tracker;
    size_t halves = 0;
    t.builder = copy;
    ARRAY_UNSHARE(t.processes);
    for (uint32_t id = 0; id < t.processes.count; id++) {
        struct process *p = &t.processes.at[id];
        halves += p->receives.count > 0 ? p->inbox.count + p->receives.count : 0;
        if (p->receives.count == 0 || halves > MOST_HALVES)
            continue;
        ARRAY_UNSHARE(p->inbox);
        ARRAY_UNSHARE(p->receives);
        match_process(&t, id);
        for (size_t place = 0; place < p->receives.count; place++)
            if (p->partners[place] != NO_ID)
                add_receive(&t, id, place);
        drop_messages(p);
    }
    ARRAY_FREE(t.processes);
}
