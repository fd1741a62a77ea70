/* Copies a builder in the middle of a load, so that what it has so far can be finished and shown.
 */
#include "model/build/builder_internal.h"
#include "model/build/half_queue.h"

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

/* Nothing has been guessed yet. */
static struct mpi_facts *copy_facts(const struct mpi_facts *facts, struct store *store)
{
    struct mpi_facts *copy = memory_copy(facts, 1, sizeof *facts);
    ARRAY_UNSHARE(copy->sites);
    ARRAY_UNSHARE(copy->communicators);
    ARRAY_UNSHARE(copy->communicator_members);
    ARRAY_UNSHARE(copy->details);
    ARRAY_UNSHARE(copy->stated_collective_requests);
    ARRAY_UNSHARE(copy->stated_caveats);
    for (enum side side = SEND; side <= RECEIVE; side++)
        copy->stated_requests[side] = table_copy(&facts->stated_requests[side], store);
    return copy;
}

static struct trace *copy_trace(struct trace *trace)
{
    /* The count of borrowers comes last. It is left out, since another thread may be changing it.
     */
    struct trace *copy = memcpy(NEW(struct trace, 1), trace, offsetof(struct trace, borrowers));
    trace->borrowers++;
    copy->lender = trace;
    copy->store = store_new();
    copy->names = intern_copy(&trace->names);
    copy->paths = (struct arena){0};
    copy->fields = fields_copy(&trace->fields, copy->store);
    copy->mpi = copy_facts(trace->mpi, copy->store);
    copy->links = table_copy(&trace->links, copy->store);
    copy->keys = text_table_copy(&trace->keys, copy->store);
    copy->link_order = NEW(struct link_order, 1);
    *copy->link_order = link_order_copy(trace->link_order, copy->store);
    ARRAY_UNSHARE(copy->files);
    ARRAY_UNSHARE(copy->types);
    ARRAY_UNSHARE(copy->values);
    ARRAY_UNSHARE(copy->labels);
    ARRAY_UNSHARE(copy->problems);
    unshare_lanes(copy);
    return copy;
}

struct builder *builder_copy(struct builder *builder)
{
    assert(!builder->input_ended);
    half_queue_drain(builder->half_queue);
    build_fold_changes(builder);
    build_list_final_links(builder);
    struct builder *copy = NEW(struct builder, 1);
    *copy = (struct builder){.trace = copy_trace(builder->trace),
                             .origin = builder->origin,
                             .last_container = builder->last_container,
                             .last_time = builder->last_time,
                             .placed = builder->placed,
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
