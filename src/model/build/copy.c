/* Starts a builder from a trace's definitions, or from all that another builder has so far. */
#include "model/build/builder_internal.h"

#include <assert.h>

static void unshare_lanes(struct trace *copy)
{
    ARRAY_UNSHARE(copy->containers);
    ARRAY_EACH (container, copy->containers) {
        ARRAY_UNSHARE(container->tracks);
        ARRAY_UNSHARE(container->variables);
        container->events = table_copy(&container->events, copy->store);
    }
    ARRAY_UNSHARE(copy->tracks);
    ARRAY_EACH (track, copy->tracks)
        ARRAY_UNSHARE(track->levels);
    ARRAY_UNSHARE(copy->levels);
    ARRAY_EACH (level, copy->levels) {
        ARRAY_UNSHARE(level->paths);
        level->states = table_copy(&level->states, copy->store);
    }
    ARRAY_UNSHARE(copy->variables);
    ARRAY_EACH (variable, copy->variables)
        variable->steps = table_copy(&variable->steps, copy->store);
}

/* Names stay those of the original, which must outlive the copy. */
static void copy_definitions(struct trace *copy, const struct trace *trace)
{
    memcpy(copy, trace, offsetof(struct trace, links));
    copy->names = intern_copy(&trace->names);
    copy->types = trace->types;
    copy->values = trace->values;
    copy->fields.schemas = trace->fields.schemas;
    copy->mpi->sites = trace->mpi->sites;
    copy->mpi->sampled_lines = trace->mpi->sampled_lines;
    copy->mpi->source_hashes = trace->mpi->source_hashes;
    copy->mpi->communicators = trace->mpi->communicators;
    copy->mpi->communicator_members = trace->mpi->communicator_members;
    copy->mpi->stated_caveats = trace->mpi->stated_caveats;
    copy->mpi->lacks_send_requests = trace->mpi->lacks_send_requests;
    copy->mpi->has_end_keys = trace->mpi->has_end_keys;
    copy->mpi->has_request_records = trace->mpi->has_request_records;
    ARRAY_UNSHARE(copy->files);
    ARRAY_UNSHARE(copy->types);
    ARRAY_UNSHARE(copy->values);
    ARRAY_UNSHARE(copy->fields.schemas);
    ARRAY_EACH (schema, copy->fields.schemas)
        ARRAY_UNSHARE(schema->columns);
    ARRAY_UNSHARE(copy->mpi->sites);
    ARRAY_UNSHARE(copy->mpi->sampled_lines);
    ARRAY_UNSHARE(copy->mpi->source_hashes);
    ARRAY_UNSHARE(copy->mpi->communicators);
    ARRAY_UNSHARE(copy->mpi->communicator_members);
    ARRAY_UNSHARE(copy->mpi->stated_caveats);
}

void build_share_texts(struct trace *copy, const struct trace *trace)
{
    copy->keys = text_table_copy(&trace->keys, copy->store);
    copy->fields.sets = text_table_copy(&trace->fields.sets, copy->store);
}

void build_copy_problems(struct trace *copy, const struct trace *trace)
{
    memcpy(copy->anomalies, trace->anomalies, sizeof copy->anomalies);
    ARRAY_FREE(copy->problems);
    copy->problems = trace->problems;
    ARRAY_UNSHARE(copy->problems);
}

struct builder *build_with_definitions(const struct trace *trace)
{
    struct builder *builder = NEW(struct builder, 1);
    *builder =
        (struct builder){.trace = trace_new(), .last_container = NO_ID, .matcher = matcher_new()};
    copy_definitions(builder->trace, trace);
    builder->trace->span = (struct span){TIME_MAX, TIME_MIN};
    build_add_root(builder);
    return builder;
}

static struct trace *copy_trace(struct trace *trace)
{
    struct trace *copy = trace_new();
    trace->borrowers++;
    copy->lender = trace;
    copy_definitions(copy, trace);
    build_share_texts(copy, trace);
    build_copy_problems(copy, trace);
    copy->links = table_copy(&trace->links, copy->store);
    *copy->link_order = link_order_copy(trace->link_order, copy->store);
    for (enum side side = SEND; side <= RECEIVE; side++)
        copy->mpi->stated_requests[side] =
            table_copy(&trace->mpi->stated_requests[side], copy->store);
    copy->mpi->has_unknown_protocols = trace->mpi->has_unknown_protocols;
    copy->mpi->details = trace->mpi->details;
    copy->mpi->stated_collective_requests = trace->mpi->stated_collective_requests;
    copy->labels = trace->labels;
    copy->containers = trace->containers;
    copy->tracks = trace->tracks;
    copy->levels = trace->levels;
    copy->variables = trace->variables;
    ARRAY_UNSHARE(copy->mpi->details);
    ARRAY_UNSHARE(copy->mpi->stated_collective_requests);
    ARRAY_UNSHARE(copy->labels);
    unshare_lanes(copy);
    return copy;
}

struct builder *builder_copy(struct builder *builder)
{
    assert(!builder->input_ended);
    build_fold_changes(builder);
    build_list_final_links(builder);
    struct builder *copy = NEW(struct builder, 1);
    *copy = (struct builder){.trace = copy_trace(builder->trace),
                             .origin = builder->origin,
                             .last_container = builder->last_container,
                             .last_time = builder->last_time,
                             .placed = builder->placed,
                             .unplaced = pair_map_copy(&builder->unplaced),
                             .lone_halves = builder->lone_halves,
                             .backward_links = builder->backward_links,
                             .link_blocks = builder->link_blocks,
                             .all_links_need_review = builder->all_links_need_review,
                             .dropped_links = builder->dropped_links,
                             .containers = builder->containers,
                             .tracks = builder->tracks,
                             .variables = builder->variables,
                             .matcher = matcher_new()};
    ARRAY_UNSHARE(copy->lone_halves);
    ARRAY_UNSHARE(copy->backward_links);
    ARRAY_UNSHARE(copy->link_blocks);
    ARRAY_UNSHARE(copy->containers);
    ARRAY_UNSHARE(copy->tracks);
    ARRAY_UNSHARE(copy->variables);
    ARRAY_EACH (variable, copy->variables)
        variable->changes = table_copy(&variable->changes, copy->trace->store);
    return copy;
}
