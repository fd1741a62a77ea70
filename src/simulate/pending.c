#include "simulate/pending.h"

static const struct chain empty = {NO_ID, NO_ID};

struct pending pending_new(int32_t ranks)
{
    struct pending pending = {.ranks = NEW(struct chain, (size_t)ranks)};
    for (int32_t rank = 0; rank < ranks; rank++)
        pending.ranks[rank] = empty;
    return pending;
}

void pending_free(struct pending *pending)
{
    ARRAY_FREE(pending->entries);
    ARRAY_FREE(pending->spare);
    ARRAY_FREE(pending->by_name);
    intern_free(&pending->names);
    free(pending->ranks);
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
    pending->entries.at[entry] = (struct pending_entry){.taken = taken, .name = name};
    insert(pending, &pending->ranks[taken.name.rank], false, entry, as_oldest);
    insert(pending, &pending->by_name.at[name], true, entry, false);
}

bool pending_take_entry(struct pending *p, uint32_t id, struct pending_request *taken)
{
    if (id == NO_ID)
        return false;
    struct pending_entry entry = p->entries.at[id];
    join(p, &p->ranks[entry.taken.name.rank], false, entry.in_rank.previous, entry.in_rank.next);
    join(p, &p->by_name.at[entry.name], true, entry.in_name.previous, entry.in_name.next);
    ARRAY_PUSH(p->spare, id);
    *taken = entry.taken;
    return true;
}

bool pending_take_named(struct pending *pending, struct request_name name,
                        struct pending_request *taken)
{
    uint32_t id = intern_find(&pending->names, bytes_of(&name));
    return id != NO_ID && pending_take_entry(pending, pending->by_name.at[id].first, taken);
}

bool pending_take_oldest(struct pending *pending, int32_t rank, struct pending_request *taken)
{
    return pending_take_entry(pending, pending->ranks[rank].first, taken);
}

bool pending_take_latest(struct pending *pending, int32_t rank, struct pending_request *taken)
{
    return pending_take_entry(pending, pending->ranks[rank].last, taken);
}
