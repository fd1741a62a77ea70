/* Adds up a group's flows by resource, so that the solver can deal in groups and not in flows. */
#include "simulate/network/sharing_internal.h"

#include <string.h>

static struct crossing **bucket_of(const struct crossing_table *table, const struct crossing *key)
{
    uint64_t level;
    memcpy(&level, &key->fills_at, sizeof level);
    uint64_t mixed = (uintptr_t)key->resource ^ level ^ level >> 32;
    mixed *= UINT64_C(0x9e3779b97f4a7c15);
    return &table->buckets[mixed >> 32 & (table->bucket_count - 1)];
}

static void put_in_bucket(struct crossing **bucket, struct crossing *crossing)
{
    crossing->next_in_bucket = *bucket;
    *bucket = crossing;
}

static void grow(struct crossing_table *table)
{
    struct crossing_table old = *table;
    table->bucket_count = old.bucket_count ? old.bucket_count * 4 : 8;
    table->buckets = NEW(struct crossing *, table->bucket_count);
    for (size_t i = 0; i < old.bucket_count; i++) {
        for (struct crossing *crossing = old.buckets[i], *next; crossing; crossing = next) {
            next = crossing->next_in_bucket;
            put_in_bucket(bucket_of(table, crossing), crossing);
        }
    }
    memory_free(old.buckets);
}

static struct crossing *find_or_add(struct sharing *s, const struct crossing *key)
{
    struct crossing_table *table = &key->group->crossings;
    if (table->count >= table->bucket_count)
        grow(table);
    struct crossing **bucket = bucket_of(table, key);
    for (struct crossing *known = *bucket; known; known = known->next_in_bucket)
        if (known->resource == key->resource && known->fills_at == key->fills_at)
            return known;
    struct crossing *crossing = pool_take(&s->pool, sizeof *crossing);
    *crossing = *key;
    put_in_bucket(bucket, crossing);
    table->count++;
    return crossing;
}

static void discard(struct sharing *s, struct crossing *crossing)
{
    bookings_cancel(s, crossing);
    struct crossing **link = bucket_of(&crossing->group->crossings, crossing);
    while (*link != crossing)
        link = &(*link)->next_in_bucket;
    *link = crossing->next_in_bucket;
    crossing->group->crossings.count--;
    pool_give_back(&s->pool, crossing, sizeof *crossing);
}

void crossings_add_flow(struct sharing *s, struct flow *flow)
{
    for (size_t use = 0; use < flow->demand->use_count; use++) {
        struct resource *resource = flow_resource(s, flow, use);
        double weight = flow_weight(flow, use);
        struct crossing *crossing = find_or_add(
            s, &(struct crossing){.group = flow->group,
                                  .resource = resource,
                                  .fills_at = resource->fatpipe ? resource->capacity / weight : 0,
                                  .group_index = NO_ID});
        flow->passages[use] = (struct passage){.flow = flow, .crossing = crossing};
        LIST_INSERT_HEAD(&crossing->passages, &flow->passages[use], in_crossing);
        precise_sum_add(&crossing->weight, weight);
        bookings_update(s, crossing);
    }
}

void crossings_remove_flow(struct sharing *s, struct flow *flow)
{
    for (size_t use = 0; use < flow->demand->use_count; use++) {
        struct crossing *crossing = flow->passages[use].crossing;
        LIST_REMOVE(&flow->passages[use], in_crossing);
        precise_sum_add(&crossing->weight, -flow_weight(flow, use));
        if (LIST_EMPTY(&crossing->passages))
            discard(s, crossing);
        else
            bookings_update(s, crossing);
    }
}
