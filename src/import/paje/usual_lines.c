/* The short way, which nearly all lines of a long trace take: what a line's template means is
 * remembered, and only its time and key are new. */
#include "import/paje/reader.h"

/* The other core's cache still holds the lines, and is slow to answer unless asked well ahead. */
enum { PREFETCHED_RECORDS = FETCHED_AT_ONCE + 8, PREFETCHED_LINES = PREFETCHED_RECORDS + 16 };

/* With fewer templates than this, all that their ranks need stays in the cache. */
enum { MANY_TEMPLATES = 8192 };

/* A record with too many or too few values is not remembered, since each must be counted. Nor is
 * one that defines something by using it: that starts a new generation of the symbols. */
__attribute__((noinline)) static bool remember(struct paje *paje, struct slice text,
                                               size_t key_token, struct cached_record *cached)
{
    if (slice_trimmed(text).at[0] == '%')
        return false;
    reader_split_record(paje, text);
    const struct definition *definition =
        paje->definition == NO_ID ? NULL : reader_definition(paje);
    if (!definition || !record_is_decoded(definition->kind) ||
        definition->token_of[FIELD_TIME] != 1 || definition->token_of[FIELD_KEY] != key_token ||
        paje->tokens.count != definition->declared)
        return false;
    *cached = (struct cached_record){
        .generation = paje->symbols.generation, .kind = definition->kind, .track = NO_ID};
    reader_decode(paje, &cached->decoded);
    if ((cached->kind == PUSH_STATE || cached->kind == POP_STATE) &&
        !paje->producer.tool->pushes_first && cached->decoded.action_line == 0)
        cached->track = builder_track(paje->builder, cached->decoded.record);
    return true;
}

static void apply(struct paje *paje, const struct cached_record *cached, time_ns at,
                  struct slice key)
{
    const struct decoded *decoded = &cached->decoded;
    if (cached->track == NO_ID || paje->facts.are_pending)
        reader_apply_decoded(paje, cached->kind, decoded, at, key);
    else if (cached->kind == POP_STATE)
        builder_pop_on_track(paje->builder, cached->track, at, decoded->record.fields);
    else
        builder_push_on_track(paje->builder, cached->track, at, decoded->value,
                              decoded->record.fields, decoded->details);
}

static struct cached_record *cached_record_of(struct paje *paje, size_t splitter,
                                              struct line_template line_template)
{
    while (paje->cached_records[splitter].count <= line_template.number)
        ARRAY_PUSH(paje->cached_records[splitter], (struct cached_record){0});
    struct cached_record *cached = &paje->cached_records[splitter].at[line_template.number];
    if (line_template.is_new)
        cached->generation = 0;
    return cached;
}

static inline void prefetch(const struct paje *paje, const struct batch *batch, size_t index)
{
    if (index + PREFETCHED_LINES >= batch->lines.count)
        return;
    const struct batch_line *line = &batch->lines.at[index + PREFETCHED_RECORDS];
    memory_prefetch(&batch->lines.at[index + PREFETCHED_LINES]);
    memory_prefetch(batch->text.at + line->offset + line->line_template.key.start);
    if (line->line_template.number < paje->cached_records[batch->splitter].count) {
        const struct cached_record *cached =
            &paje->cached_records[batch->splitter].at[line->line_template.number];
        memory_prefetch(cached);
        memory_prefetch(&cached->decoded.label);
    }
}

/* A stale record only fetches in vain. */
static void fetch_ranks(const struct paje *paje, const struct batch *batch, size_t first)
{
    struct coming_records coming;
    coming.count = coming.key_count = 0;
    for (size_t i = first; i < MIN(first + FETCHED_AT_ONCE, batch->lines.count); i++) {
        const struct batch_line *line = &batch->lines.at[i];
        if (line->line_template.number >= paje->cached_records[batch->splitter].count)
            continue;
        const struct cached_record *cached =
            &paje->cached_records[batch->splitter].at[line->line_template.number];
        if (cached->generation != paje->symbols.generation)
            continue;
        bool is_half = cached->kind == START_LINK || cached->kind == END_LINK;
        coming.containers[coming.count++] =
            is_half ? cached->decoded.end : cached->decoded.record.container;
        coming.keys[coming.key_count] = (struct scoped_key){
            builder_scope_of(&cached->decoded.label),
            line_part_of(batch->text.at + line->offset, line->line_template.key)};
        coming.key_count += is_half;
    }
    builder_fetch_ahead(paje->builder, &coming);
}

size_t reader_apply_usual_lines(struct paje *paje, const struct batch *batch, size_t first)
{
    bool is_usual = paje->unit_settled && !paje->defining;
    bool has_many_ranks = paje->cached_records[batch->splitter].count > MANY_TEMPLATES;
    size_t index = first;
    for (; index < batch->lines.count; index++) {
        const struct batch_line *line = &batch->lines.at[index];
        const char *text = batch->text.at + line->offset;
        struct line_template line_template = line->line_template;
        time_ns at = line->time;
        prefetch(paje, batch, index);
        if (has_many_ranks && index % FETCHED_AT_ONCE == 0)
            fetch_ranks(paje, batch, index);
        if (line_template.number == NO_LINE_TEMPLATE)
            break;
        struct cached_record *cached = cached_record_of(paje, batch->splitter, line_template);
        if (batch->unit != paje->unit && decimal_parse(line_part_of(text, line_template.time),
                                                       (int)paje->unit, &at) != DECIMAL_OK)
            break;
        if (!is_usual || at == NO_TIME)
            break;
        paje->origin.number++;
        builder_at(paje->builder, paje->origin);
        if (cached->generation != paje->symbols.generation &&
            !remember(paje, (struct slice){text, line->length}, line_template.key_token, cached))
            break;
        apply(paje, cached, at, line_part_of(text, line_template.key));
        is_usual = !builder_passed_limit(paje->builder);
    }
    return index;
}
