#include "model/build/matcher.h"

#include "base/buffer.h"
#include "base/hash.h"

#include <assert.h>

/* No Paje key has this scope, since an owner and a type are never both NO_ID. */
#define ENVELOPE_SCOPE UINT64_MAX

/* A send fits receives of four shapes: exact, any source, any tag, and both. */
enum { SHAPES = 4, FIRST_BUCKETS = 256 };

/* A bucket with several channels costs a mispredicted branch, so most are left empty. */
enum { BUCKETS_PER_CHANNEL = 4 };

struct address {
    uint64_t scope;
    struct slice key;
    uint32_t hash;
};

/* The halves waiting at one address. They are all of one side, or they would have paired. */
struct channel {
    uint64_t scope;
    struct buffer key; /* its storage is reused along with the channel */
    uint32_t hash;
    uint32_t next; /* in its bucket, or among the free channels */
    uint32_t head, tail;
    enum side side;
};

/* A half's place in one channel. */
struct entry {
    uint64_t arrival;
    uint32_t id, channel;
    uint32_t previous, next; /* `next` also chains the free entries */
    uint32_t twin;           /* a ring of the same half's places in other channels */
};

struct matcher {
    ARRAY(struct channel) channels;
    ARRAY(struct entry) entries;
    uint32_t free_channel, free_entry;
    uint32_t *buckets;
    size_t bucket_count;
    uint64_t arrivals;
};

static uint32_t *bucket_of(const struct matcher *m, uint32_t hash)
{
    return &m->buckets[hash & (m->bucket_count - 1)];
}

/* Called only while no channel is free. */
static void spread(struct matcher *m, size_t bucket_count)
{
    m->bucket_count = bucket_count;
    m->buckets = memory_resized(m->buckets, bucket_count, sizeof *m->buckets);
    memset(m->buckets, 0xff, bucket_count * sizeof *m->buckets);
    for (uint32_t i = 0; i < m->channels.count; i++) {
        uint32_t *bucket = bucket_of(m, m->channels.at[i].hash);
        m->channels.at[i].next = *bucket;
        *bucket = i;
    }
}

struct matcher *matcher_new(void)
{
    struct matcher *m = NEW(struct matcher, 1);
    m->free_channel = m->free_entry = NO_ID;
    spread(m, FIRST_BUCKETS);
    return m;
}

static struct address address_of(uint64_t scope, struct slice key)
{
    return (struct address){scope, key, hash_bytes(key, scope)};
}

static uint32_t find_channel(struct matcher *m, const struct address *address)
{
    uint32_t id = *bucket_of(m, address->hash);
    for (; id != NO_ID; id = m->channels.at[id].next) {
        const struct channel *channel = &m->channels.at[id];
        if (channel->hash == address->hash && channel->scope == address->scope &&
            slice_equals(buffer_slice(&channel->key), address->key))
            break;
    }
    return id;
}

static uint32_t open_channel(struct matcher *m, const struct address *address, enum side side)
{
    if (m->free_channel == NO_ID) {
        if (m->channels.count * BUCKETS_PER_CHANNEL >= m->bucket_count)
            spread(m, m->bucket_count * 4);
        m->free_channel = (uint32_t)m->channels.count;
        ARRAY_PUSH(m->channels, (struct channel){.next = NO_ID});
    }
    uint32_t id = m->free_channel;
    struct channel *channel = &m->channels.at[id];
    uint32_t *bucket = bucket_of(m, address->hash);
    m->free_channel = channel->next;
    if (m->free_channel != NO_ID)
        memory_prefetch(&m->channels.at[m->free_channel]);
    *channel =
        (struct channel){address->scope, channel->key, address->hash, *bucket, NO_ID, NO_ID, side};
    buffer_clear(&channel->key);
    buffer_add(&channel->key, address->key);
    *bucket = id;
    return id;
}

static void close_channel(struct matcher *m, uint32_t id)
{
    uint32_t *link = bucket_of(m, m->channels.at[id].hash);
    while (*link != id)
        link = &m->channels.at[*link].next;
    *link = m->channels.at[id].next;
    m->channels.at[id].next = m->free_channel;
    m->free_channel = id;
}

static uint32_t enqueue(struct matcher *m, uint32_t channel_id, uint32_t half)
{
    if (m->free_entry == NO_ID) {
        m->free_entry = (uint32_t)m->entries.count;
        ARRAY_PUSH(m->entries, (struct entry){.next = NO_ID});
    }
    uint32_t id = m->free_entry;
    struct channel *channel = &m->channels.at[channel_id];
    m->free_entry = m->entries.at[id].next;
    m->entries.at[id] = (struct entry){m->arrivals, half, channel_id, channel->tail, NO_ID, id};
    *(channel->tail == NO_ID ? &channel->head : &m->entries.at[channel->tail].next) = id;
    channel->tail = id;
    return id;
}

static void dequeue(struct matcher *m, uint32_t id)
{
    struct entry *entry = &m->entries.at[id];
    struct channel *channel = &m->channels.at[entry->channel];
    *(entry->previous == NO_ID ? &channel->head : &m->entries.at[entry->previous].next) =
        entry->next;
    *(entry->next == NO_ID ? &channel->tail : &m->entries.at[entry->next].previous) =
        entry->previous;
    if (channel->head == NO_ID)
        close_channel(m, entry->channel);
    entry->next = m->free_entry;
    m->free_entry = id;
}

/* Takes a waiting half out of all its channels and returns its id. */
static uint32_t withdraw(struct matcher *m, uint32_t first)
{
    uint32_t id = first;
    do {
        dequeue(m, id);
        id = m->entries.at[id].twin;
    } while (id != first);
    return m->entries.at[first].id;
}

static uint32_t offer(struct matcher *m, const struct address *addresses, size_t count,
                      enum side side, uint32_t half)
{
    uint32_t found[SHAPES];
    uint32_t oldest = NO_ID;
    for (size_t i = 0; i < count; i++) {
        found[i] = find_channel(m, &addresses[i]);
        if (found[i] == NO_ID || m->channels.at[found[i]].side == side)
            continue;
        uint32_t head = m->channels.at[found[i]].head;
        if (oldest == NO_ID || m->entries.at[head].arrival < m->entries.at[oldest].arrival)
            oldest = head;
    }
    if (oldest != NO_ID)
        return withdraw(m, oldest);

    m->arrivals++;
    uint32_t ring = NO_ID;
    for (size_t i = 0; i < count; i++) {
        uint32_t channel = found[i] != NO_ID ? found[i] : open_channel(m, &addresses[i], side);
        uint32_t entry = enqueue(m, channel, half);
        if (ring != NO_ID) {
            m->entries.at[entry].twin = m->entries.at[ring].twin;
            m->entries.at[ring].twin = entry;
        }
        ring = entry;
    }
    return NO_ID;
}

uint32_t matcher_offer_key(struct matcher *matcher, uint64_t scope, struct slice key,
                           enum side side, uint32_t id)
{
    struct address address = address_of(scope, key);
    return offer(matcher, &address, 1, side, id);
}

uint32_t matcher_offer_envelope(struct matcher *matcher, struct envelope envelope, enum side side,
                                uint32_t id)
{
    assert(side == RECEIVE || (envelope.source != ANY && envelope.destination != ANY));
    struct envelope shapes[SHAPES] = {envelope, envelope, envelope, envelope};
    shapes[1].source = shapes[3].source = ANY;
    shapes[2].tag = shapes[3].tag = ANY;
    size_t count = side == SEND ? SHAPES : 1;
    struct address addresses[SHAPES];
    for (size_t i = 0; i < count; i++)
        addresses[i] =
            address_of(ENVELOPE_SCOPE, (struct slice){(const char *)&shapes[i], sizeof *shapes});
    return offer(matcher, addresses, count, side, id);
}

size_t matcher_fetch_ahead(const struct matcher *matcher, const struct scoped_key *keys,
                           size_t count, uint32_t *ids)
{
    const struct channel *channels = matcher->channels.at;
    uint32_t hashes[FETCHED_AT_ONCE];
    size_t found = 0;
    for (size_t i = 0; i < count; i++) {
        hashes[i] = address_of(keys[i].scope, keys[i].key).hash;
        memory_prefetch(bucket_of(matcher, hashes[i]));
    }
    for (size_t i = 0; i < count; i++) {
        ids[found] = *bucket_of(matcher, hashes[i]);
        hashes[found] = hashes[i];
        found += ids[found] != NO_ID;
    }
    for (size_t i = 0; i < found; i++) {
        memory_prefetch(&channels[ids[i]]);
        memory_prefetch(&channels[ids[i]].side);
    }
    for (size_t i = 0; i < found; i++) {
        const struct channel *channel = &channels[ids[i]];
        if (channel->hash != hashes[i] && channel->next != NO_ID)
            channel = &channels[channel->next];
        memory_prefetch(channel->key.at);
        memory_prefetch(&matcher->entries.at[ids[i] = channel->head]);
    }
    for (size_t i = 0; i < found; i++)
        ids[i] = matcher->entries.at[ids[i]].id;
    return found;
}

uint32_t matcher_peek_send(struct matcher *matcher, struct envelope envelope)
{
    struct address address =
        address_of(ENVELOPE_SCOPE, (struct slice){(const char *)&envelope, sizeof envelope});
    uint32_t channel = find_channel(matcher, &address);
    if (channel == NO_ID || matcher->channels.at[channel].side != SEND)
        return NO_ID;
    return matcher->entries.at[matcher->channels.at[channel].head].id;
}

void matcher_free(struct matcher *matcher)
{
    ARRAY_EACH (channel, matcher->channels)
        buffer_free(&channel->key);
    ARRAY_FREE(matcher->channels);
    ARRAY_FREE(matcher->entries);
    memory_free(matcher->buckets);
    memory_free(matcher);
}
