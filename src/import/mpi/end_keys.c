/* Names each message by its channel and its number on that, which either end can count without the
 * other. An end whose count is in doubt gets no key, unless it has been paired here. */
#include "import/mpi/tracker_internal.h"

#include <inttypes.h>

static uint32_t count_end(struct end_counter *counter, const struct channel *channel,
                          enum side side)
{
    uint32_t *count =
        pair_map_at(&counter->counts, intern_add(&counter->channels, key_of(channel)), side);
    return *count = *count == NO_ID ? 0 : *count + 1;
}

static void add_process(struct tracker *t, uint32_t process)
{
    int32_t rank = t->processes.at[process].is.rank;
    if (rank != NO_RANK)
        buffer_printf(&t->text, "%d", rank);
    else
        buffer_printf(&t->text, "p%u", process);
}

/* A channel without a source is one message of our own archives, and its tag is a serial number. */
static void give_key(struct end_counter *counter, const struct channel *channel, uint32_t number,
                     uint32_t link)
{
    struct tracker *t = counter->tracker;
    buffer_clear(&t->text);
    if (channel->source != NO_ID)
        add_process(t, channel->source);
    buffer_add_byte(&t->text, '>');
    add_process(t, counter->receiver);
    buffer_printf(&t->text, " %s %" PRId64 " %u",
                  channel->communicator == NO_ID
                      ? "?"
                      : builder_communicator_name(t->builder, channel->communicator),
                  MAX(channel->tag, -1), number);
    builder_set_end_key(t->builder, link, buffer_slice(&t->text));
}

void end_keys_give_to_sends(struct end_counter *counter)
{
    const struct process *p = &counter->tracker->processes.at[counter->receiver];
    bool *is_paired = list_paired_sends(p);
    struct channel channel;
    ARRAY_EACH (sent, p->inbox) {
        if (!channel_of_send(counter->tracker, sent, &channel))
            continue;
        uint32_t number = count_end(counter, &channel, SEND);
        if (is_paired[sent - p->inbox.at] || (!sent->in_doubt && !p->is.is_read))
            give_key(counter, &channel, number, sent->link);
    }
    memory_free(is_paired);
}

void end_keys_give_to_receive(struct end_counter *counter, size_t place, uint32_t link)
{
    const struct tracker *t = counter->tracker;
    const struct process *p = &t->processes.at[counter->receiver];
    const struct posted_receive *receive = &p->receives.at[place];
    if (link == NO_ID && !(receive_is_open(receive) && receive_is_exact(receive)))
        return;
    struct channel channel = channel_of_receive(t, receive);
    uint32_t number = count_end(counter, &channel, RECEIVE);
    if (link != NO_ID && !t->processes.at[receive->source].is.is_read &&
        place < p->first_receive_in_doubt)
        give_key(counter, &channel, number, link);
}

void end_counter_free(struct end_counter *counter)
{
    intern_free(&counter->channels);
    pair_map_free(&counter->counts);
}
