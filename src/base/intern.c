#include "base/intern.h"

#include "base/hash.h"
#include "base/numeric.h"

enum { FIRST_SLOTS = 64 };

static struct intern_slot *probe(const struct intern *table, struct slice bytes, uint32_t hash)
{
    size_t mask = table->slot_count - 1;
    for (size_t i = hash & mask;; i = (i + 1) & mask) {
        struct intern_slot *slot = &table->slots[i];
        if (slot->id_plus_one == 0 ||
            (slot->hash == hash && slice_equals(intern_get(table, slot->id_plus_one - 1), bytes)))
            return slot;
    }
}

static void grow_slots(struct intern *table)
{
    size_t count = MAX(table->slot_count * 2, (size_t)FIRST_SLOTS);
    struct intern_slot *slots = NEW(struct intern_slot, count);
    for (size_t old = 0; old < table->slot_count; old++) {
        if (table->slots[old].id_plus_one == 0)
            continue;
        size_t i = table->slots[old].hash & (count - 1);
        while (slots[i].id_plus_one != 0)
            i = (i + 1) & (count - 1);
        slots[i] = table->slots[old];
    }
    memory_free(table->slots);
    table->slots = slots;
    table->slot_count = count;
}

static uint32_t add_string(struct intern *table, struct slice bytes)
{
    ARRAY_PUSH(table->strings, (struct slice){arena_copy(&table->storage, bytes), bytes.length});
    return (uint32_t)intern_count(table) - 1;
}

uint32_t intern_add(struct intern *table, struct slice bytes)
{
    if (table->slots_used * 2 >= table->slot_count)
        grow_slots(table);
    uint32_t hash = hash_bytes(bytes, 0);
    struct intern_slot *slot = probe(table, bytes, hash);
    if (slot->id_plus_one == 0) {
        *slot = (struct intern_slot){hash, add_string(table, bytes) + 1};
        table->slots_used++;
    }
    return slot->id_plus_one - 1;
}

uint32_t intern_find(const struct intern *table, struct slice bytes)
{
    if (table->slot_count == 0)
        return NO_ID;
    const struct intern_slot *slot = probe(table, bytes, hash_bytes(bytes, 0));
    return slot->id_plus_one == 0 ? NO_ID : slot->id_plus_one - 1;
}

struct intern intern_copy(const struct intern *table)
{
    struct intern copy = *table;
    copy.storage = (struct arena){0};
    copy.slots = memory_copy(table->slots, table->slot_count, sizeof *table->slots);
    ARRAY_UNSHARE(copy.strings);
    return copy;
}

void intern_free(struct intern *table)
{
    arena_free(&table->storage);
    ARRAY_FREE(table->strings);
    memory_free(table->slots);
    *table = (struct intern){0};
}
