#include "export/paje/link_keys.h"

#include "base/hash.h"

/* Keeping every key would take more memory than the rest of an export. A first pass therefore notes
 * which hashes come twice, in tables with this many bits for each link. */
enum { BITS_PER_LINK = 16, WORD = 64 };

struct key_search {
    struct writer *writer;
    struct buffer scoped; /* a key, after the owner and the type that it counts for */
    size_t bit_count;
    uint64_t *seen, *seen_twice;
    struct intern used;
    ARRAY(uint32_t) copies; /* by used key */
};

const char *link_keys_spell(struct writer *writer, uint32_t link)
{
    struct link whole = trace_link(writer->out.trace, link);
    const char *key = trace_link_key(writer->out.trace, &whole);
    uint32_t copy = pair_map_get(&writer->copy_of_key, link, 0);
    if (key[0] != '\0' && copy == NO_ID)
        return key;
    buffer_clear(&writer->scratch);
    buffer_add_text(&writer->scratch, key[0] != '\0' ? key : decimal_format(link, 0, 0).text);
    if (copy != NO_ID)
        buffer_printf(&writer->scratch, "~%u", copy + 1);
    return buffer_text(&writer->scratch);
}

static struct slice scoped_key(struct key_search *s, uint32_t id, const struct link *link)
{
    const struct link_label *label = trace_label(s->writer->out.trace, link->half[SEND].label);
    uint32_t scope[2] = {s->writer->containers[label->owner].alias, label->type};
    buffer_clear(&s->scoped);
    buffer_add(&s->scoped, (struct slice){(const char *)scope, sizeof scope});
    buffer_add_text(&s->scoped, link_keys_spell(s->writer, id));
    return buffer_slice(&s->scoped);
}

static size_t bit_of(const struct key_search *s, struct slice key)
{
    return hash_bytes(key, 0) % s->bit_count;
}

static void note_key(struct key_search *s, struct slice key)
{
    size_t bit = bit_of(s, key);
    uint64_t mask = UINT64_C(1) << bit % WORD;
    s->seen_twice[bit / WORD] |= s->seen[bit / WORD] & mask;
    s->seen[bit / WORD] |= mask;
}

/* One with a tilde may equal a key that is made here. */
static bool may_clash(const struct key_search *s, struct slice key)
{
    size_t bit = bit_of(s, key);
    return s->seen_twice[bit / WORD] >> bit % WORD & 1 || memchr(key.at, '~', key.length);
}

static void make_unique(struct key_search *s, uint32_t id, const struct link *link)
{
    uint32_t original = intern_add(&s->used, buffer_slice(&s->scoped));
    for (uint32_t found = original; found < s->copies.count;) {
        *pair_map_at(&s->writer->copy_of_key, id, 0) = ++s->copies.at[original];
        found = intern_add(&s->used, scoped_key(s, id, link));
    }
    ARRAY_PUSH(s->copies, 0);
}

void link_keys_make_unique(struct writer *writer, size_t link_count)
{
    size_t words = link_count * BITS_PER_LINK / WORD + 1;
    struct key_search s = {.writer = writer,
                           .bit_count = words * WORD,
                           .seen = NEW(uint64_t, words),
                           .seen_twice = NEW(uint64_t, words)};
    struct link link;
    for (uint32_t id = 0; selection_next_link(writer->selection, &id, &link); id++)
        if (link_is_paired(&link))
            note_key(&s, scoped_key(&s, id, &link));
    memory_free(s.seen);
    for (uint32_t id = 0; selection_next_link(writer->selection, &id, &link); id++)
        if (link_is_paired(&link) && may_clash(&s, scoped_key(&s, id, &link)))
            make_unique(&s, id, &link);
    memory_free(s.seen_twice);
    ARRAY_FREE(s.copies);
    buffer_free(&s.scoped);
    intern_free(&s.used);
}
