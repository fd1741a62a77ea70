#include "model/lanes/catalogue.h"

#include "base/pair_map.h"

/* These enums are written as numbers. */
_Static_assert(TYPE_LINK == 4 && VALUE_GAP == 6 && LINK_GET == 4 && ON_LINK_END == 6 &&
                   ORIGIN_FILE == 2 && UNIT_S == 9,
               "a .lanes file has these numbers: add new values at the end");

static void code_span(struct coder *c, struct span *span)
{
    CODE_TIME(c, span->from);
    CODE_NUMBER(c, span->to, span->from, TIME_MAX);
}

/* A file that is converted again still names the first originals. */
static void code_files(struct coder *c, struct trace *trace)
{
    size_t count = code_count(c, trace->first_input > 0 ? trace->first_input : trace->files.count);
    for (size_t i = 0; i < count; i++) {
        struct slice path = code_bytes(c, slice_of(c->is_reading ? "" : trace->files.at[i]));
        if (c->is_reading)
            ARRAY_PUSH(trace->files, arena_copy(&trace->paths, path));
    }
    coder_expect(c, count > 0);
}

static void code_whole(struct coder *c, struct trace *trace)
{
    const char **texts[] = {&trace->producer, &trace->platform, &trace->platform_name,
                            &trace->dialect,  &trace->subset,   &trace->predicted,
                            &trace->doubt};
    code_files(c, trace);
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        code_optional_name(c, texts[i]);
    CODE_NUMBER(c, trace->unit, UNIT_NS, UNIT_S);
    code_span(c, &trace->span);
    CODE_FLAG(c, trace->is_replay);
    CODE_NUMBER(c, trace->actions, 0, INT64_MAX);
    CODE_FLAG(c, trace->partial);
    coder_expect(c, trace->unit % UNIT_US == 0 && (!trace->is_replay || trace->dialect) &&
                        !trace->platform == !trace->platform_name);
}

static void code_schemas(struct coder *c, struct field_store *fields)
{
    CODE_COUNT(c, fields->schemas);
    ARRAY_EACH (schema, fields->schemas) {
        CODE_BELOW(c, schema->owner_kind, FIELD_OWNERS);
        CODE_COUNT(c, schema->columns);
        ARRAY_EACH (column, schema->columns) {
            code_name(c, &column->name);
            code_optional_name(c, &column->type);
            CODE_FLAG(c, column->is_message_size);
        }
    }
}

static const char *stored_name(enum operation operation)
{
    return operation == OP_NONE      ? ""
           : operation == OP_OTHER   ? "(other)"
           : operation == OP_UNNAMED ? "(unnamed)"
                                     : operations[operation].name;
}

static void code_operation(struct coder *c, enum operation *operation)
{
    struct slice name = code_bytes(c, slice_of(stored_name(*operation)));
    if (!c->is_reading)
        return;
    for (*operation = OP_NONE; *operation < OPERATION_COUNT; ++*operation)
        if (slice_equals(name, slice_of(stored_name(*operation))))
            return;
    *operation = OP_NONE;
    coder_expect(c, false);
}

static void code_value(struct coder *c, struct trace *trace, struct value *value)
{
    code_name(c, &value->name);
    code_name(c, &value->short_name);
    code_optional_name(c, &value->call_alias);
    CODE_BELOW(c, value->type, trace->types.count);
    CODE_U32(c, value->rgb);
    CODE_U32(c, value->tool_rgb);
    CODE_NUMBER(c, value->role, VALUE_OTHER, VALUE_GAP);
    code_operation(c, &value->operation);
    code_operation(c, &value->resembles);
    CODE_NUMBER(c, value->display_id, 0, value - trace->values.at);
    code_optional_name(c, &value->source_file);
    CODE_U32(c, value->source_line);
    coder_expect(c, (value->role == VALUE_CALL) == (value->operation != OP_NONE));
}

static void code_types_and_values(struct coder *c, struct trace *trace)
{
    CODE_COUNT(c, trace->types);
    ARRAY_EACH (type, trace->types) {
        code_name(c, &type->name);
        CODE_NUMBER(c, type->kind, TYPE_CONTAINER, TYPE_LINK);
        CODE_U32(c, type->rgb);
    }
    CODE_COUNT(c, trace->values);
    ARRAY_EACH (value, trace->values)
        code_value(c, trace, value);
}

/* A parent is less deep than its children, which rules out a loop. */
static void code_containers(struct coder *c, struct trace *trace, size_t set_count)
{
    CODE_COUNT(c, trace->containers);
    ARRAY_EACH (container, trace->containers) {
        code_name(c, &container->name);
        CODE_BELOW(c, container->type, trace->types.count);
        code_optional_id(c, &container->parent, trace->containers.count);
        CODE_U32(c, container->depth);
        code_optional_id(c, &container->fields, set_count);
        CODE_NUMBER(c, container->rank, NO_RANK, INT32_MAX);
        code_span(c, &container->life);
    }
    coder_expect(c, trace->containers.count > 0);
    for (uint32_t id = 0; !c->has_failed && id < trace->containers.count; id++) {
        const struct container *container = &trace->containers.at[id];
        coder_expect(c, container->parent == NO_ID
                            ? id == ROOT && container->depth == 0
                            : id != ROOT &&
                                  trace->containers.at[container->parent].depth < container->depth);
    }
}

static void code_paths(struct coder *c, struct trace *trace, struct level *level)
{
    const struct track *track = &trace->tracks.at[level->track];
    size_t outer_paths =
        level->depth > 0 ? trace->levels.at[track->levels.at[level->depth - 1]].paths.count : 0;
    CODE_COUNT(c, level->paths);
    ARRAY_EACH (path, level->paths) {
        CODE_BELOW(c, path->value, trace->values.count);
        code_optional_id(c, &path->parent, outer_paths);
        CODE_U32(c, path->count);
        CODE_FLAG(c, path->has_instants);
        CODE_NUMBER(c, path->time, 0, INT64_MAX);
        coder_expect(c, (path->parent == NO_ID) == (level->depth == 0));
    }
}

/* A container has one track or variable of each type. */
static void expect_first(struct coder *c, struct pair_map *seen, uint32_t container, uint32_t type)
{
    uint32_t *mark = pair_map_at(seen, container, type);
    coder_expect(c, *mark == NO_ID);
    *mark = 0;
}

/* A track's levels come in the order of their depth. */
static void code_levels(struct coder *c, struct trace *trace)
{
    struct pair_map seen = {0};
    CODE_COUNT(c, trace->tracks);
    ARRAY_EACH (track, trace->tracks) {
        CODE_BELOW(c, track->container, trace->containers.count);
        CODE_BELOW(c, track->type, trace->types.count);
        CODE_FLAG(c, track->has_calls);
        expect_first(c, &seen, track->container, track->type);
    }
    pair_map_free(&seen);
    CODE_COUNT(c, trace->levels);
    for (uint32_t id = 0; id < trace->levels.count; id++) {
        struct level *level = &trace->levels.at[id];
        CODE_BELOW(c, level->track, trace->tracks.count);
        if (c->has_failed)
            return;
        struct track *track = &trace->tracks.at[level->track];
        if (c->is_reading) {
            *level = level_new(id, level->track, (uint32_t)track->levels.count, trace->store);
            ARRAY_PUSH(track->levels, id);
        }
        CODE_FLAG(c, level->last_unfinished);
        CODE_FLAG(c, level->has_lines);
        code_paths(c, trace, level);
    }
}

static void code_variables(struct coder *c, struct trace *trace)
{
    struct pair_map seen = {0};
    CODE_COUNT(c, trace->variables);
    ARRAY_EACH (variable, trace->variables) {
        CODE_BELOW(c, variable->container, trace->containers.count);
        CODE_BELOW(c, variable->type, trace->types.count);
        code_real(c, &variable->lowest);
        code_real(c, &variable->highest);
        coder_expect(c, variable->lowest <= variable->highest);
        expect_first(c, &seen, variable->container, variable->type);
    }
    pair_map_free(&seen);
}

static void code_communicators(struct coder *c, struct mpi_records *mpi)
{
    CODE_COUNT(c, mpi->communicator_members);
    ARRAY_EACH (member, mpi->communicator_members)
        CODE_NUMBER(c, *member, NO_RANK, INT32_MAX);
    CODE_COUNT(c, mpi->communicators);
    ARRAY_EACH (each, mpi->communicators) {
        int64_t members = (int64_t)mpi->communicator_members.count;
        code_name_id(c, &each->name);
        CODE_NUMBER(c, each->first_member, 0, members);
        CODE_NUMBER(c, each->member_count, 0, members - each->first_member);
    }
}

static void code_state(struct coder *c, struct state_ref *state)
{
    code_optional_id(c, &state->level, c->trace->levels.count);
    CODE_U32(c, state->index);
}

static void code_facts(struct coder *c, struct mpi_records *mpi)
{
    CODE_FLAG(c, mpi->has_request_records);
    CODE_FLAG(c, mpi->has_unknown_protocols);
    CODE_COUNT(c, mpi->stated_caveats);
    ARRAY_EACH (caveat, mpi->stated_caveats)
        code_name(c, caveat);
    CODE_COUNT(c, mpi->sites);
    ARRAY_EACH (site, mpi->sites) {
        code_name_id(c, &site->file);
        CODE_U32(c, site->line);
    }
    code_communicators(c, mpi);
    CODE_COUNT(c, mpi->details);
    ARRAY_EACH (details, mpi->details) {
        code_optional_id(c, &details->site, mpi->sites.count);
        CODE_U32(c, details->communicator);
        CODE_NUMBER(c, details->root, NO_RANK, INT32_MAX);
        coder_expect(c, details->communicator >= SEVERAL_COMMUNICATORS ||
                            details->communicator < mpi->communicators.count);
    }
    CODE_COUNT(c, mpi->stated_collective_requests);
    ARRAY_EACH (request, mpi->stated_collective_requests) {
        code_state(c, &request->post);
        code_state(c, &request->completion);
    }
}

static void code_labels(struct coder *c, struct trace *trace, size_t set_count)
{
    CODE_COUNT(c, trace->labels);
    ARRAY_EACH (label, trace->labels) {
        CODE_NUMBER(c, label->tag, INT64_MIN, INT64_MAX);
        CODE_NUMBER(c, label->bytes, INT64_MIN, INT64_MAX);
        CODE_BELOW(c, label->owner, trace->containers.count);
        CODE_BELOW(c, label->type, trace->types.count);
        CODE_BELOW(c, label->value, trace->values.count);
        code_optional_id(c, &label->fields, set_count);
        code_optional_id(c, &label->communicator, trace->mpi->communicators.count);
        CODE_NUMBER(c, label->role, LINK_MESSAGE, LINK_GET);
        CODE_FLAG(c, label->inferred);
    }
}

static enum anomaly_kind code_anomaly_kind(struct coder *c, enum anomaly_kind kind)
{
    struct slice name = code_bytes(c, slice_of(anomaly_name(kind)));
    for (kind = 0; kind < ANOMALY_KINDS; kind++)
        if (slice_equals(name, slice_of(anomaly_name(kind))))
            return kind;
    coder_expect(c, false);
    return 0;
}

static void code_problem(struct coder *c, struct trace *trace, struct problem *problem)
{
    enum anomaly_kind kind = code_anomaly_kind(c, problem->kind);
    if (c->is_reading)
        problem->kind = kind;
    CODE_BELOW(c, problem->origin.file, trace->files.count);
    CODE_NUMBER(c, problem->origin.kind, ORIGIN_LINE, ORIGIN_FILE);
    CODE_NUMBER(c, problem->origin.number, 0, INT64_MAX);
    code_name(c, &problem->text);
    code_optional_name(c, &problem->detail);
    code_optional_id(c, &problem->container, trace->containers.count);
    CODE_TIME(c, problem->at);
}

static void code_anomalies(struct coder *c, struct trace *trace)
{
    size_t count = 0;
    for (enum anomaly_kind kind = 0; kind < ANOMALY_KINDS; kind++)
        count += trace->anomalies[kind].count > 0;
    count = code_count(c, count);
    for (enum anomaly_kind kind = 0; count > 0 && !c->has_failed; count--, kind++) {
        while (!c->is_reading && trace->anomalies[kind].count == 0)
            kind++;
        struct anomaly *anomaly = &trace->anomalies[code_anomaly_kind(c, c->is_reading ? 0 : kind)];
        CODE_NUMBER(c, anomaly->count, 1, INT64_MAX / ANOMALY_KINDS);
        code_name(c, &anomaly->description);
        code_problem(c, trace, &anomaly->first);
    }
    CODE_COUNT(c, trace->problems);
    ARRAY_EACH (problem, trace->problems)
        code_problem(c, trace, problem);
}

void code_catalogue(struct coder *c, size_t set_count)
{
    struct trace *trace = c->trace;
    code_whole(c, trace);
    code_schemas(c, &trace->fields);
    code_types_and_values(c, trace);
    code_containers(c, trace, set_count);
    code_levels(c, trace);
    code_variables(c, trace);
    code_facts(c, trace->mpi);
    code_labels(c, trace, set_count);
    code_anomalies(c, trace);
}
