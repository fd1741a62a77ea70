#include "simulate/pending.h"

#include <assert.h>

static const struct chain empty = {NO_ID, NO_ID};

struct pending pending_new(int32_t ranks)
{
    struct pending pending = {0};
    for (int32_t rank = 0; rank < ranks; rank++)
        ARRAY_PUSH(pending.ranks, (struct pending_rank){.chain = empty});
    return pending;
}

void pending_free(struct pending *pending)
{
    ARRAY_FREE(pending->entries);
    ARRAY_FREE(pending->spare);
    ARRAY_FREE(pending->by_name);
    intern_free(&pending->names);
    ARRAY_FREE(pending->entry_of);
    ARRAY_EACH (rank, pending->ranks)
        ARRAY_FREE(rank->done.items);
    ARRAY_FREE(pending->ranks);
}

static struct neighbours *neighbours(struct pending *p, uint32_t entry, bool by_name)
{
    return by_name ? &p->entries.at[entry].in_name : &p->entries.at[entry].in_rank;
}

/* Makes `before` and `after` neighbours. Either may be the chain's end, NO_ID. */
static void join(struct pending *p, struct chain *chain, bool by_name, uint32_t before,
                 uint32_t after)
{
    *(before == NO_ID ? &chain->first : &neighbours(p, before, by_name)->next) = after;
    *(after == NO_ID ? &chain->last : &neighbours(p, after, by_name)->previous) = before;
}

static void insert(struct pending *p, struct chain *chain, bool by_name, uint32_t entry,
                   bool at_front)
{
    uint32_t previous = at_front ? NO_ID : chain->last;
    uint32_t next = at_front ? chain->first : NO_ID;
    join(p, chain, by_name, previous, entry);
    join(p, chain, by_name, entry, next);
}

static struct slice bytes_of(const struct request_name *name)
{
    return (struct slice){(const char *)name, sizeof *name};
}

void pending_add(struct pending *pending, struct pending_request taken, bool as_oldest)
{
    uint32_t name = intern_add(&pending->names, bytes_of(&taken.name));
    if (name == pending->by_name.count)
        ARRAY_PUSH(pending->by_name, empty);
    if (pending->spare.count == 0) {
        ARRAY_PUSH(pending->spare, (uint32_t)pending->entries.count);
        ARRAY_PUSH(pending->entries, (struct pending_entry){0});
    }
    uint32_t entry = pending->spare.at[--pending->spare.count];
    pending->added++;
    pending->entries.at[entry] = (struct pending_entry){
        .taken = taken, .name = name, .order = as_oldest ? -pending->added : pending->added};
    insert(pending, &pending->ranks.at[taken.name.rank].chain, false, entry, as_oldest);
    insert(pending, &pending->by_name.at[name], true, entry, false);
    if (taken.request == NO_ID)
        return;
    while (pending->entry_of.count <= taken.request)
        ARRAY_PUSH(pending->entry_of, NO_ID);
    pending->entry_of.at[taken.request] = entry;
    pending->ranks.at[taken.name.rank].requests++;
}

static void queue_if_done(struct pending *p, struct pending_rank *rank, uint32_t id)
{
    if (rank->keeps_done && p->entries.at[id].done)
        heap_push(&rank->done, (struct heap_item){.at = p->entries.at[id].order, .id = id});
}

void pending_mark_done(struct pending *pending, uint32_t request)
{
    uint32_t id = request < pending->entry_of.count ? pending->entry_of.at[request] : NO_ID;
    if (id == NO_ID || pending->entries.at[id].done)
        return;
    pending->entries.at[id].done = true;
    queue_if_done(pending, &pending->ranks.at[pending->entries.at[id].taken.name.rank], id);
}

static bool take_entry(struct pending *p, uint32_t id, struct pending_request *taken)
{
    if (id == NO_ID)
        return false;
    struct pending_entry entry = p->entries.at[id];
    struct pending_rank *rank = &p->ranks.at[entry.taken.name.rank];
    join(p, &rank->chain, false, entry.in_rank.previous, entry.in_rank.next);
    join(p, &p->by_name.at[entry.name], true, entry.in_name.previous, entry.in_name.next);
    if (entry.taken.request != NO_ID) {
        p->entry_of.at[entry.taken.request] = NO_ID;
        rank->requests--;
    }
    if (rank->chain.first == NO_ID) {
        rank->keeps_done = false;
        rank->done.items.count = 0;
    }
    p->entries.at[id].order = 0;
    ARRAY_PUSH(p->spare, id);
    *taken = entry.taken;
    return true;
}

bool pending_take_named(struct pending *pending, struct request_name name,
                        struct pending_request *taken)
{
    uint32_t id = intern_find(&pending->names, bytes_of(&name));
    return id != NO_ID && take_entry(pending, pending->by_name.at[id].first, taken);
}

bool pending_take_oldest(struct pending *pending, int32_t rank, struct pending_request *taken)
{
    return take_entry(pending, pending->ranks.at[rank].chain.first, taken);
}

bool pending_take_latest(struct pending *pending, int32_t rank, struct pending_request *taken)
{
    return take_entry(pending, pending->ranks.at[rank].chain.last, taken);
}

static void start_keeping_done(struct pending *p, struct pending_rank *rank)
{
    rank->keeps_done = true;
    for (uint32_t id = rank->chain.first; id != NO_ID; id = p->entries.at[id].in_rank.next)
        queue_if_done(p, rank, id);
}

bool pending_take_oldest_done(struct pending *pending, int32_t rank, struct pending_request *taken)
{
    struct pending_rank *own = &pending->ranks.at[rank];
    if (!own->keeps_done)
        start_keeping_done(pending, own);
    while (own->done.items.count > 0) {
        struct heap_item oldest = own->done.items.at[0];
        heap_pop(&own->done);
        if (pending->entries.at[oldest.id].order == oldest.at)
            return take_entry(pending, oldest.id, taken);
    }
    return false;
}

bool pending_has_request(const struct pending *pending, int32_t rank)
{
    return pending->ranks.at[rank].requests > 0;
}

uint32_t pending_oldest_request(const struct pending *pending, int32_t rank)
{
    assert(pending_has_request(pending, rank));
    const struct pending_entry *entry = &pending->entries.at[pending->ranks.at[rank].chain.first];
    while (entry->taken.request == NO_ID)
        entry = &pending->entries.at[entry->in_rank.next];
    return entry->taken.request;
}
