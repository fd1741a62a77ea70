/* One-sided calls: their transfers, and the targets and groups that infer/one_sided.c reads. */
#include "import/recording/mpi_calls.h"

static struct mpi_event transfer_event(const struct rank_calls *c, const struct rank_handle *window,
                                       uint32_t target, enum mpi_event_kind kind)
{
    struct mpi_event event = rank_calls_event(c, kind, kind == TRACKED_TRANSFER_LANDED);
    event.request = (uint64_t)(window - c->handles.all.at) << 32 | target;
    event.peer = target;
    return event;
}

void one_sided_complete(struct rank_calls *calls, struct rank_handle *window, uint32_t target)
{
    size_t kept = 0;
    ARRAY_EACH (each, window->targets) {
        struct mpi_event event = transfer_event(calls, window, *each, TRACKED_TRANSFER_LANDED);
        if (target == NO_ID || target == *each)
            tracker_add(calls->loader->tracker, &event);
        else
            window->targets.at[kept++] = *each;
    }
    window->targets.count = kept;
}

static void add_transfer(struct rank_calls *c, struct rank_handle *window, uint32_t target,
                         const struct call_record *record)
{
    struct mpi_event event =
        transfer_event(c, window, target, record->kind == RECORD_PUT ? TRACKED_PUT : TRACKED_GET);
    event.bytes = CLAMP(record->numbers[2], 0, DECIMAL_LIMIT);
    event.communicator = communicator_id(c->loader, window->identity);
    event.remote = c->loader->ranks.at[target].container;
    tracker_add(c->loader->tracker, &event);
    if (window->targets.count == 0 || ARRAY_LAST(window->targets) != target)
        ARRAY_PUSH(window->targets, target);
}

/* The call that ends an epoch gets the group of the one that began it. */
static void add_epoch(struct rank_calls *c, struct rank_handle *window)
{
    enum operation operation = c->base.operation;
    uint32_t *group =
        &window->epoch_groups[operation != OP_WIN_START && operation != OP_WIN_COMPLETE];
    if (operation == OP_WIN_START || operation == OP_WIN_POST)
        *group = rank_handles_take_group(&c->handles, window);
    if (*group != NO_ID && c->call->outcome != CALL_POLLS)
        builder_add_call_communicator(c->loader->builder, c->base.call,
                                      communicator_id(c->loader, *group), NO_RANK);
    if (operation == OP_WIN_COMPLETE && c->call->outcome == CALL_ENDED)
        one_sided_complete(c, window, NO_ID);
}

void one_sided_add(struct rank_calls *calls, const struct call_record *record)
{
    struct rank_calls *c = calls;
    struct rank_handle *window = rank_handles_find(&c->handles, record->numbers[0]);
    if (!window || c->is_paused)
        return;
    if (record->kind == RECORD_EPOCH) {
        add_epoch(c, window);
        return;
    }
    uint32_t target = rank_handles_peer(&c->handles, window, record->numbers[1]);
    bool is_exclusive = record->kind == RECORD_TARGET && record->numbers[2] != 0;
    builder_add_call_communicator(c->loader->builder, c->base.call,
                                  communicator_id(c->loader, window->identity), NO_RANK);
    builder_set_call_peer(
        c->loader->builder, c->base.call,
        (struct call_peer){is_exclusive ? PEER_LOCKED_ALONE : PEER_TARGET, (int32_t)target, 0});
    if (record->kind != RECORD_TARGET && target != NO_ID)
        add_transfer(c, window, target, record);
    else if (record->kind == RECORD_TARGET && c->call->outcome == CALL_ENDED)
        one_sided_complete(c, window, target);
}
