#include "import/paje/memo.h"

#include "base/hash.h"

enum { SLOTS = 1 << 13, ROOM = 64 };

struct slot {
    uint32_t definition, edition;
    uint8_t before, after; /* lengths */
    char text[ROOM];
    struct decoded decoded;
};

struct memo {
    struct slot slots[SLOTS];
};

struct memo *memo_new(void)
{
    return NEW(struct memo, 1);
}

void memo_free(struct memo *memo)
{
    free(memo);
}

static size_t slot_of(const struct memo_key *key)
{
    uint32_t seed =
        key->after.length > 0 ? hash_bytes(key->after, key->definition) : key->definition;
    return hash_bytes(key->before, (uint64_t)seed << 4) % SLOTS;
}

const struct decoded *memo_find(const struct memo *memo, const struct memo_key *key)
{
    const struct slot *slot = &memo->slots[slot_of(key)];
    bool known = slot->definition == key->definition && slot->edition == key->edition &&
                 slice_equals((struct slice){slot->text, slot->before}, key->before) &&
                 slice_equals((struct slice){slot->text + slot->before, slot->after}, key->after);
    return known ? &slot->decoded : NULL;
}

struct decoded *memo_add(struct memo *memo, const struct memo_key *key)
{
    struct slot *slot = &memo->slots[slot_of(key)];
    slot->definition = key->definition;
    slot->edition = key->edition;
    slot->before = (uint8_t)key->before.length;
    slot->after = (uint8_t)key->after.length;
    memcpy(slot->text, key->before.at, key->before.length);
    memcpy(slot->text + slot->before, key->after.at, key->after.length);
    return &slot->decoded;
}
