#include "import/text/line_templates.h"

#include "base/hash.h"
#include "base/memory.h"
#include "base/numeric.h"
#include "import/text/tokens.h"

#include <stdatomic.h>
#include <stdlib.h>

enum { WORDS = 1 << 16, LONGEST_LINE = 64 }; /* that has a mask */

/* What lies around the time and the key. */
enum part { WORD, BEFORE_KEY, AFTER_KEY, PARTS };

struct slot {
    uint8_t lengths[PARTS];
    uint8_t key_token;
    char text[LONGEST_LINE];
};

struct line_templates {
    _Atomic uint8_t key_token_of[WORDS]; /* by the hash of a word */
    struct slot slots[LINE_TEMPLATES];
};

struct line_templates *line_templates_new(void)
{
    return NEW(struct line_templates, 1);
}

void line_templates_free(struct line_templates *templates)
{
    free(templates);
}

void line_templates_advise_key(struct line_templates *templates, struct slice word, size_t token)
{
    templates->key_token_of[hash_bytes(word, 0) % WORDS] =
        token < LONGEST_LINE ? (uint8_t)token : 0;
}

static struct slice between(struct slice left, const char *right)
{
    return (struct slice){left.at + left.length, (size_t)(right - left.at) - left.length};
}

static bool holds(const struct slot *slot, const struct slice *parts)
{
    const char *text = slot->text;
    for (enum part part = WORD; part < PARTS; text += slot->lengths[part++])
        if (!slice_equals((struct slice){text, slot->lengths[part]}, parts[part]))
            return false;
    return true;
}

static void store(struct slot *slot, const struct slice *parts)
{
    char *text = slot->text;
    for (enum part part = WORD; part < PARTS; part++) {
        slot->lengths[part] = (uint8_t)parts[part].length;
        text = mempcpy(text, parts[part].at, parts[part].length);
    }
}

struct line_template line_templates_number(struct line_templates *templates, struct slice line,
                                           uint64_t mask)
{
    struct slice word = tokens_at(line, mask, 0);
    struct slice time = tokens_at(line, mask, 1);
    uint32_t hash = hash_bytes(word, 0);
    uint8_t key_token = templates->key_token_of[hash % WORDS];
    struct slice key =
        key_token > 0 ? tokens_at(line, mask, key_token) : slice_from(line, line.length);
    if (time.length == 0 || key.at <= time.at)
        return (struct line_template){NO_LINE_TEMPLATE, 0, false};

    struct slice parts[PARTS] = {word, between(time, key.at), between(key, line.at + line.length)};
    hash = parts[AFTER_KEY].length > 0 ? hash_bytes(parts[AFTER_KEY], hash) : hash;
    uint16_t number = (uint16_t)MAX(
        hash_bytes(parts[BEFORE_KEY], (uint64_t)hash << 4) % LINE_TEMPLATES, NO_LINE_TEMPLATE + 1U);
    struct slot *slot = &templates->slots[number];
    bool is_new = slot->key_token != key_token || !holds(slot, parts);
    if (is_new) {
        slot->key_token = key_token;
        store(slot, parts);
    }
    return (struct line_template){number, key_token, is_new};
}
