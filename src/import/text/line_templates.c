#include "import/text/line_templates.h"

/* The most is enough for the distinct lines of thousands of ranks. */
enum { FIRST_SLOTS = 1 << 9, MOST_SLOTS = 1 << 18, LONGEST_LINE = 240 };

/* What lies around a line's time and key, in words of eight bytes. The first five are the parts'
 * lengths and their starts, and are all that most lines need. */
enum { USUAL_WORDS = 5 };

struct packed_line {
    uint64_t words[USUAL_WORDS + LONGEST_LINE / 8 + 3];
    size_t count; /* 0 if the line gets no number */
    uint64_t hash;
};

static inline uint64_t mixed(uint64_t hash, uint64_t word)
{
    return (hash ^ hash >> 32 ^ word) * UINT64_C(0x9e3779b97f4a7c15);
}

static inline uint64_t word_at(const char *at, size_t length)
{
    uint64_t word;
    memcpy(&word, at, sizeof word);
    return word & low_bytes_mask(MIN(length, sizeof word));
}

static inline size_t place_of_word(const char *at, size_t length)
{
    return mixed(0, word_at(at, length)) >> 48 & (ADVISED_WORDS - 1);
}

void line_advise_key(struct line_advice *advice, struct slice word, size_t token)
{
    char padded[sizeof(uint64_t)] = {0};
    memcpy(padded, word.at, MIN(word.length, sizeof padded));
    advice->key_token_of[place_of_word(padded, word.length)] = token < 64 ? (uint8_t)token : 0;
}

static uint64_t pack_rest(struct packed_line *packed, struct slice part, size_t done, uint64_t hash)
{
    for (; done < part.length; done += sizeof(uint64_t))
        hash = mixed(hash,
                     packed->words[packed->count++] = word_at(part.at + done, part.length - done));
    return hash;
}

static inline void pack(struct packed_line *packed, const struct slice *parts, size_t key_token)
{
    const size_t word = sizeof(uint64_t);
    uint64_t *words = packed->words;
    words[0] = key_token << 24 | parts[0].length << 16 | parts[1].length << 8 | parts[2].length;
    words[1] = word_at(parts[0].at, parts[0].length);
    words[2] = word_at(parts[1].at, parts[1].length);
    words[3] = word_at(parts[1].at + word, MAX(parts[1].length, word) - word);
    words[4] = word_at(parts[2].at, parts[2].length);
    packed->count = USUAL_WORDS;
    uint64_t hash = mixed(mixed(0, words[2]) + mixed(0, words[3] ^ words[1] << 32), words[4]);
    if (parts[0].length > word || parts[1].length > 2 * word || parts[2].length > word)
        for (size_t i = 0; i < 3; i++)
            hash = pack_rest(packed, parts[i], i == 1 ? 2 * word : word, hash);
    packed->hash = hash;
}

/* Forgetting is cheap, since each line that still recurs is learnt again only once. */
static void start_afresh(struct line_templates *templates)
{
    templates->slot_count =
        CLAMP(4 * templates->slot_count, (size_t)FIRST_SLOTS, (size_t)MOST_SLOTS);
    memory_free(templates->slots);
    templates->slots = memory_cleared(templates->slot_count, sizeof *templates->slots);
    templates->count = templates->words.count = 0;
    ARRAY_RESERVE(templates->words, USUAL_WORDS); /* an empty slot points at the first words */
}

static inline size_t home_of(const struct line_templates *templates,
                             const struct packed_line *packed)
{
    return packed->hash >> 40 & (templates->slot_count - 1);
}

static inline bool is_same(const uint64_t *known, const struct packed_line *packed)
{
    const uint64_t *words = packed->words;
    if ((known[0] ^ words[0]) | (known[1] ^ words[1]) | (known[2] ^ words[2]) |
        (known[3] ^ words[3]) | (known[4] ^ words[4]))
        return false;
    size_t i = USUAL_WORDS;
    while (i < packed->count && known[i] == packed->words[i])
        i++;
    return i == packed->count;
}

static inline void look_up(struct line_templates *templates, const struct packed_line *packed,
                           struct line_template *found)
{
    uint16_t hash = (uint16_t)(packed->hash >> 24);
    size_t mask = templates->slot_count - 1;
    size_t place = home_of(templates, packed);
    for (; templates->slots[place].number != NO_LINE_TEMPLATE; place = (place + 1) & mask) {
        struct template_slot slot = templates->slots[place];
        found->number = slot.number;
        if (slot.hash == hash && is_same(templates->words.at + slot.first_word, packed))
            return;
    }
    found->number = (uint16_t)++templates->count;
    found->is_new = true;
    templates->slots[place] =
        (struct template_slot){(uint32_t)templates->words.count, found->number, hash};
    for (size_t i = 0; i < packed->count; i++)
        ARRAY_PUSH(templates->words, packed->words[i]);
}

/* Takes the lowest run of bits off the mask. It is empty if there is none. */
static inline struct line_part take_value(uint64_t *values)
{
    if (*values == 0)
        return (struct line_part){0};
    int start = __builtin_ctzll(*values);
    uint64_t carried = *values + (*values & -*values);
    *values &= carried;
    return (struct line_part){(uint8_t)start, (uint8_t)(__builtin_ctzll(carried) - start)};
}

static inline void take_apart(const struct numbered_line *numbered,
                              const struct line_advice *advice, struct packed_line *packed)
{
    struct slice line = numbered->text;
    struct line_template *found = numbered->found;
    uint64_t values = numbered->values;
    packed->count = packed->hash = 0;
    struct line_part word = take_value(&values);
    struct line_part time = found->time = take_value(&values);
    size_t key_token = found->key_token = atomic_load_explicit(
        &advice->key_token_of[place_of_word(line.at + word.start, word.length)],
        memory_order_relaxed);
    struct line_part key = {(uint8_t)line.length, 0};
    if (key_token > 0) {
        for (size_t token = 2; token < key_token; token++)
            values &= values + (values & -values);
        key = found->key = take_value(&values);
        if (key.length == 0 || key_token < 2)
            return;
    }
    if (time.length == 0 || line.length > LONGEST_LINE)
        return;
    size_t time_end = (size_t)time.start + time.length;
    struct slice parts[] = {{line.at, time.start},
                            {line.at + time_end, key.start - time_end},
                            slice_from(line, (size_t)key.start + key.length)};
    pack(packed, parts, key_token);
}

void line_templates_number(struct line_templates *templates, const struct line_advice *advice,
                           const struct numbered_line *lines, size_t count)
{
    struct packed_line packed[NUMBERED_AT_ONCE];
    if (4 * (templates->count + count) >= templates->slot_count)
        start_afresh(templates);
    for (size_t i = 0; i < count; i++) {
        take_apart(&lines[i], advice, &packed[i]);
        memory_prefetch(&templates->slots[home_of(templates, &packed[i])]);
    }
    for (size_t i = 0; i < count; i++)
        memory_prefetch(templates->words.at +
                        templates->slots[home_of(templates, &packed[i])].first_word);
    for (size_t i = 0; i < count; i++)
        if (packed[i].count > 0)
            look_up(templates, &packed[i], lines[i].found);
}

void line_templates_free(struct line_templates *templates)
{
    memory_free(templates->slots);
    ARRAY_FREE(templates->words);
}
