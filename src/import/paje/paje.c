/* Reads a Paje file, and sorts its lines into comments, header lines and records. It fails only if
 * reading on would be pointless. Lesser faults become anomalies. */
#include "import/paje/reader.h"

#include "import/finish.h"
#include "import/format.h"
#include "model/subset.h"

#include <inttypes.h>

static bool probe(const struct import_input *input)
{
    if (!input->text || !source_is_text(input->text))
        return false;
    struct slice text = slice_trimmed(input->text->line.text);
    if (!slice_skip(&text, "%"))
        return false;
    text = slice_trimmed(text);
    return slice_skip(&text, "EventDef");
}

static struct paje *paje_new(const char *path, const struct import_options *options)
{
    struct paje *paje = NEW(struct paje, 1);
    paje->options = *options;
    paje->builder = import_set_up(builder_new(), options);

    builder_add_file(paje->builder, path);
    parts_init(&paje->parts, path);
    paje->producer = (struct authorship){.tool = &unknown_producer, .unit = UNIT_S};

    symbols_init(&paje->symbols, paje->builder);
    return paje;
}

static void advise_key(const struct paje *paje, const struct definition *definition)
{
    line_advise_key(paje->advice, intern_get(&paje->symbols.words, definition->word),
                    definition->token_of[FIELD_KEY]);
}

static void end_definition(struct paje *paje)
{
    if (!paje->defining)
        return;
    if (!definition_end(&ARRAY_LAST(paje->definitions)))
        builder_note(paje->builder, ANOMALY_BAD_DEFINITION);
    advise_key(paje, &ARRAY_LAST(paje->definitions));
    paje->symbols.generation++;
    paje->defining = false;
}

static void read_header_line(struct paje *paje, struct slice text)
{
    tokens_split(&paje->tokens, text);
    const struct slice *tokens = paje->tokens.at;
    size_t count = paje->tokens.count;
    if (count == 0)
        return;
    if (slice_is(tokens[0], "EndEventDef")) {
        end_definition(paje);
    } else if (slice_is(tokens[0], "EventDef") && count >= 3) {
        end_definition(paje);
        symbols_meanings(&paje->symbols, tokens[2])->definition = (uint32_t)paje->definitions.count;
        ARRAY_PUSH(paje->definitions, definition_begin(tokens[1]));
        ARRAY_LAST(paje->definitions).word = intern_find(&paje->symbols.words, tokens[2]);
        paje->defining = true;
    } else if (paje->defining) {
        /* Under its usual name, the tag is known again in an export. */
        bool is_tag = paje->producer.tool->mark_is_tag && slice_is(tokens[0], "Mark") &&
                      ARRAY_LAST(paje->definitions).kind == START_LINK;
        struct column column = {
            .name = builder_name(paje->builder, is_tag ? slice_of("Tag") : tokens[0]),
            .type = builder_name(paje->builder, count > 1 ? tokens[1] : slice_of("string"))};
        definition_add_field(&ARRAY_LAST(paje->definitions), column);
        paje->has_call_location |= slice_is(tokens[0], "Fname");
    } else {
        builder_note(paje->builder, ANOMALY_BAD_DEFINITION);
    }
}

static bool read_comment(struct paje *paje, struct slice text, struct error *err)
{
    bool is_subset = paje->producer.subset_version > 0;
    if (is_subset && slice_skip(&text, FACT_MARK)) {
        facts_read(paje, text);
        return true;
    }
    text = slice_trimmed(slice_from(text, 1));
    producer_read_comment(&paje->producer, text);
    if (is_subset && slice_skip(&text, SUBSET_PLATFORM))
        builder_set_platform(paje->builder, subset_platform_name(slice_trimmed(text)),
                             slice_trimmed(text));
    if (paje->producer.subset_version == 1)
        builder_set_note(paje->builder, NOTE_SUBSET, slice_of(SUBSET_UNKNOWN_FILTER));
    return paje->producer.subset_version <= SUBSET_VERSION ||
           error_set(err, "this subset has format %" PRId64 ", which needs a newer ranklane",
                     paje->producer.subset_version);
}

/* Undoes the padding described in model/subset.h. */
static void unpad_blank_values(struct paje *paje)
{
    ARRAY_EACH (token, paje->tokens)
        if (token->length > 0 && slice_trimmed(*token).length == 0)
            token->length--;
}

void reader_split_record(struct paje *paje, struct slice line)
{
    tokens_split(&paje->tokens, line);
    if (paje->producer.subset_version > 0)
        unpad_blank_values(paje);
    paje->definition = symbols_meanings(&paje->symbols, paje->tokens.at[0])->definition;
}

static bool is_cut_in_quotes(const struct paje *paje, const struct line *line)
{
    struct slice last = ARRAY_LAST(paje->tokens);
    return !line->terminated && last.at > line->text.at && last.at[-1] == '"' &&
           last.at + last.length == line->text.at + line->text.length;
}

static bool read_record(struct paje *paje, const struct line *line, struct error *err)
{
    end_definition(paje);

    reader_split_record(paje, line->text);
    bool known = paje->definition != NO_ID && reader_definition(paje)->kind != UNKNOWN_RECORD;
    if (known && paje->tokens.count >= reader_definition(paje)->required &&
        !is_cut_in_quotes(paje, line))
        return reader_apply_record(paje, err);
    if (!line->terminated)
        builder_note(paje->builder, ANOMALY_TRUNCATED);
    else
        builder_note(paje->builder, known ? ANOMALY_SHORT_RECORD : ANOMALY_UNKNOWN_RECORD);
    return true;
}

static bool read_line(struct paje *paje, const struct line *line, struct error *err)
{
    struct slice text = slice_trimmed(line->text);
    if (text.length == 0)
        return true;
    if (text.at[0] == '#')
        return read_comment(paje, text, err);
    if (text.at[0] != '%')
        return read_record(paje, line, err);
    read_header_line(paje, slice_from(text, 1));
    return true;
}

static bool is_within_limits(const struct paje *paje, struct error *err)
{
    const char *limit = builder_passed_limit(paje->builder);
    return !limit || error_set(err, "%s, which is beyond the limit", limit);
}

static bool read_current_line(struct paje *paje, const struct source *source, struct error *err)
{
    paje->origin.number = source->line.number;
    builder_at(paje->builder, paje->origin);
    return read_line(paje, &source->line, err) && is_within_limits(paje, err);
}

static bool read_batch(struct paje *paje, struct source *source, struct error *err)
{
    for (size_t count = source->batch->lines.count; source->next < count;) {
        size_t unusual = reader_apply_usual_lines(paje, source->batch, source->next);
        if (unusual > source->next)
            source_move_to(source, unusual - 1);
        if (!is_within_limits(paje, err))
            return false;
        if (unusual == count)
            break;
        source_move_to(source, unusual);
        if (!read_current_line(paje, source, err))
            return false;
    }
    return true;
}

static bool repairs(const struct paje *paje)
{
    return !paje->options.no_repair && paje->producer.subset_version == 0;
}

static struct trace *finish_builder(const struct paje *paje, struct builder *builder,
                                    bool may_repair)
{
    if (paje->producer.name[0] != '\0')
        builder_set_producer(builder, paje->producer.name);
    builder_set_unit(builder, paje->unit_settled ? paje->unit : UNIT_S);
    return import_finish(builder,
                         (struct finish_hints){.producer = paje->producer.tool,
                                               .repair_links = may_repair && repairs(paje),
                                               .options = may_repair ? &paje->options : NULL,
                                               .simgrid_version = paje->producer.simgrid_version});
}

/* A followed file has no end, but its run has: every container is destroyed. Some files leave work
 * to paje_finish, which a copy does not get. */
static bool is_complete(const struct paje *paje)
{
    return paje->options.follows && builder_has_ended_all(paje->builder) &&
           paje->deferred.changes.count == 0 && paje->facts.requests.count == 0 &&
           paje->parts.list.count == 1;
}

/* Repair reads every link, so it waits for the end of a load that has one. */
static struct trace *preview(void *context)
{
    struct paje *paje = context;
    struct builder *copy = builder_copy(paje->builder);
    if (!is_complete(paje))
        builder_set_partial(copy);
    return finish_builder(paje, copy, paje->options.follows);
}

/* SimGrid and our exports destroy each lane at the end, which shows a cut between two lines. */
static void look_for_cut(struct paje *paje)
{
    struct builder *builder = paje->builder;
    if (!builder_has_living_lane(builder))
        builder_set_lanes_ended(builder, paje->producer.tool->ends_calls);
    if (!paje->producer.tool->ends_lanes || builder_has_problem(builder, ANOMALY_TRUNCATED) ||
        builder_has_problem(builder, ANOMALY_DAMAGED))
        return;
    if (builder_has_open_call(builder))
        builder_explain(builder, ANOMALY_TRUNCATED, paje->origin,
                        "the file ends inside an MPI call, so it or the run was cut short");
    else if (builder_has_living_lane(builder))
        builder_explain(builder, ANOMALY_TRUNCATED, paje->origin,
                        "the file ends before its ranks do, so it or the run was cut short");
}

static struct trace *paje_finish(struct paje *paje)
{
    deferred_flush(&paje->deferred, paje->builder);
    facts_finish(paje);
    ARRAY_EACH (end, paje->parts.ends)
        builder_end_container(paje->builder, end->container, end->at);
    if (!paje->stopped)
        look_for_cut(paje);
    if (paje->stopped)
        builder_set_partial(paje->builder);
    reader_settle_unit(paje);
    return finish_builder(paje, paje->builder, true);
}

static void paje_free(struct paje *paje)
{

    ARRAY_EACH (definition, paje->definitions)
        ARRAY_FREE(definition->user_fields);
    ARRAY_FREE(paje->definitions);
    for (size_t splitter = 0; splitter < MOST_THREADS; splitter++)
        ARRAY_FREE(paje->cached_records[splitter]);
    ARRAY_FREE(paje->tokens);
    ARRAY_FREE(paje->field_values);
    pair_map_free(&paje->schemas);
    ARRAY_FREE(paje->deferred.changes);
    parts_free(&paje->parts);
    symbols_free(&paje->symbols);

    memory_free(paje);
}

static bool read_opening_comments(struct paje *paje, struct slice rest, struct error *err)
{
    for (const char *end; (end = memchr(rest.at, '\n', rest.length));
         rest = slice_from(rest, (size_t)(end - rest.at) + 1))
        if (!read_line(paje, &(struct line){{rest.at, (size_t)(end - rest.at)}, 1, true}, err))
            return false;
    return true;
}

/* `fault` is what the source said when it ended. */
static void note_bad_ending(struct paje *paje, const struct source *source,
                            const struct error *fault)
{
    bool in_definition = paje->defining;
    end_definition(paje);
    if (!import_note_fault(paje->builder, paje->origin.file, source, fault) && in_definition) {
        builder_at(paje->builder, origin_line(paje->origin.file, source->line.number - 1));
        builder_note(paje->builder, ANOMALY_TRUNCATED);
    }
}

static bool read_source(struct paje *paje, struct source *source, struct error *err)
{
    paje->advice = source->advice = NEW(struct line_advice, 1);
    paje->advice->unit = paje->unit_settled ? paje->unit : UNIT_S;
    ARRAY_EACH (definition, paje->definitions)
        advise_key(paje, definition);
    if (!read_opening_comments(paje, buffer_slice(&source->comments), err))
        return error_prefix(err, "%s: ", path_display_name(source->path));
    paje->previewer =
        (struct previewer){&paje->options, paje->parts.list.count == 1, preview, paje};
    source->progress = previewer_progress(&paje->previewer);
    bool is_read = read_current_line(paje, source, err);
    while (is_read && source_next_batch(source, err))
        is_read = read_batch(paje, source, err);
    if (!is_read)
        return source_blame(source, err);
    paje->parts.list.at[paje->parts.current].end_definition = paje->definitions.count;
    paje->stopped = source->status == INPUT_STOPPED || source->status == INPUT_REPLACED;
    note_bad_ending(paje, source, err);
    return source->status != INPUT_FAILED || source_blame(source, err);
}

/* A part may have redefined ids, but the next one starts from its own ancestors' headers. */
static void inherit_header(struct paje *paje)
{
    const struct parts *parts = &paje->parts;
    ARRAY(uint32_t) ancestors = {0};
    for (uint32_t id = parts->list.at[parts->current].parent; id != NO_ID;
         id = parts->list.at[id].parent)
        ARRAY_PUSH(ancestors, id);
    while (ancestors.count > 0) {
        const struct part *part = &parts->list.at[ancestors.at[--ancestors.count]];
        for (size_t i = part->first_definition; i < part->end_definition; i++)
            paje->symbols.meanings.at[paje->definitions.at[i].word].definition = (uint32_t)i;
    }
    ARRAY_FREE(ancestors);
}

/* An empty part is no fault. */
static bool read_next_part(struct paje *paje, struct error *err)
{
    struct part *part = &paje->parts.list.at[++paje->parts.current];
    struct source source;
    part->first_definition = part->end_definition = paje->definitions.count;
    paje->origin.file = part->file;
    inherit_header(paje);
    bool read = source_open(&source, builder_file(paje->builder, part->file), err)
                    ? (source_is_text(&source) ? read_source(paje, &source, err)
                                               : source_refuse(&source, err))
                    : source.status == INPUT_END;
    source_close(&source);
    paje->advice = NULL;
    return read;
}

static struct trace *load(const struct import_input *input, const struct import_options *options,
                          struct error *err)
{
    struct paje *paje = paje_new(input->text->path, options);
    bool read = read_source(paje, input->text, err);
    while (read && !paje->stopped && paje->parts.current + 1 < paje->parts.list.count)
        read = read_next_part(paje, err);
    struct trace *trace = paje_finish(paje);
    paje_free(paje);
    if (read)
        return trace;
    trace_free(trace);
    return NULL;
}

const struct import_format paje_import = {
    .name = "paje",
    .summary = "a Paje file",
    .can_be_followed = true,
    .probe = probe,
    .load = load,
};
