/* Numbers distinct byte strings from 0, in order of first appearance. A zeroed table is empty. */
#pragma once

#include "base/arena.h"
#include "base/id.h"
#include "base/slice.h"

struct intern_slot {
    uint32_t hash;
    uint32_t id_plus_one; /* 0 in a free slot */
};

struct intern {
    ARRAY(struct slice) strings; /* by id; each is terminated and never moves */
    struct intern_slot *slots;
    size_t slot_count, slots_used;
    struct arena storage;
};

uint32_t intern_add(struct intern *table, struct slice bytes);

/* NO_ID when the string was never added. */
uint32_t intern_find(const struct intern *table, struct slice bytes);

static inline struct slice intern_get(const struct intern *table, uint32_t id)
{
    return table->strings.at[id];
}

static inline size_t intern_count(const struct intern *table)
{
    return table->strings.count;
}

/* The copy borrows the strings, so the original must outlive it. */
struct intern intern_copy(const struct intern *table);
void intern_free(struct intern *table);
