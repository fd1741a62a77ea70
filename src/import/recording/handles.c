#include "import/recording/handles.h"

#include "base/hash.h"
#include "base/text.h"

enum { HANDLE_GROUP = HANDLE_KINDS };

static const int32_t *members_of(const struct recording_loader *l, uint32_t identity, size_t *count)
{
    struct slice list = intern_get(&l->member_lists, l->communicators.at[identity].members);
    *count = list.length / sizeof(int32_t);
    return l->member_arrays.at[l->communicators.at[identity].members];
}

static uint32_t add_member_list(struct recording_loader *l, const int32_t *members, size_t count)
{
    uint32_t id = intern_add(&l->member_lists, (struct slice){count ? (const char *)members : "",
                                                              count * sizeof *members});
    if (id == l->member_arrays.count)
        ARRAY_PUSH(l->member_arrays, count ? memory_copy(members, count, sizeof *members) : NULL);
    return id;
}

struct identity {
    uint32_t parent, members, first_group, kind;
    uint32_t ordinal; /* among those with the same other members of this structure */
};

static uint32_t add_identity(struct recording_loader *l, struct identity identity)
{
    uint32_t id =
        intern_add(&l->identities, (struct slice){(const char *)&identity, sizeof identity});
    if (id == l->communicators.count)
        ARRAY_PUSH(l->communicators,
                   (struct shared_communicator){.id = NO_ID,
                                                .members = identity.members,
                                                .first_group = identity.first_group,
                                                .kind = identity.kind});
    return id;
}

static void add_handle(struct rank_handles *h, int64_t handle, uint32_t identity,
                       struct index_range peers)
{
    *pair_map_at_wide(&h->index_of, (uint64_t)handle) = (uint32_t)h->all.count;
    ARRAY_PUSH(h->all, (struct rank_handle){identity, peers, {NO_ID, NO_ID}, {0}});
}

static void add_predefined(struct rank_handles *h, int64_t handle, uint32_t members, size_t count,
                           const char *name)
{
    uint32_t identity = add_identity(
        h->loader,
        (struct identity){.parent = NO_ID, .members = members, .ordinal = (uint32_t)name[0] << 24});
    h->loader->communicators.at[identity].name = name;
    add_handle(h, handle, identity, (struct index_range){0, count});
}

/* The world's members are the loader's first list. */
struct rank_handles rank_handles_make(struct recording_loader *l, uint32_t rank)
{
    struct rank_handles h = {.loader = l, .rank = (int32_t)rank};
    for (int32_t each = 0; l->member_arrays.count == 0 && each < (int32_t)l->ranks.count; each++)
        ARRAY_PUSH(h.members, each);
    if (h.members.count > 0)
        add_member_list(l, h.members.at, h.members.count);
    h.members.count = 0;
    add_predefined(&h, l->ranks.at[rank].file.world, 0, l->ranks.count, "MPI_COMM_WORLD");
    add_predefined(&h, l->ranks.at[rank].file.self, add_member_list(l, &h.rank, 1), 1,
                   "MPI_COMM_SELF");
    return h;
}

void rank_handles_free(struct rank_handles *handles)
{
    ARRAY_EACH (handle, handles->all)
        ARRAY_FREE(handle->targets);
    ARRAY_FREE(handles->all);
    ARRAY_FREE(handles->members);
    pair_map_free(&handles->index_of);
    pair_map_free(&handles->made);
}

struct rank_handle *rank_handles_find(const struct rank_handles *handles, int64_t handle)
{
    uint32_t index = pair_map_get_wide(&handles->index_of, (uint64_t)handle);
    return index == NO_ID ? NULL : &handles->all.at[index];
}

/* A process of another job, as after Comm_spawn, has no rank here. */
static void add_members(struct rank_handles *h, const int64_t *run)
{
    int64_t ranks = (int64_t)h->loader->ranks.count;
    for (int64_t i = 0; i < run[1] && (int64_t)h->members.count < 2 * ranks; i++) {
        int64_t rank = CLAMP(run[0], -1, ranks) + i * CLAMP(run[2], -ranks, ranks);
        ARRAY_PUSH(h->members, rank >= 0 && rank < ranks ? (int32_t)rank : NO_RANK);
    }
}

/* Each side of an intercommunicator gives its own group first. The one with the lower leader stays
 * so. */
static struct index_range order_groups(struct rank_handles *h, size_t local,
                                       struct identity *identity)
{
    size_t count = h->members.count;
    bool swaps = local < count && (uint32_t)h->members.at[local] < (uint32_t)h->members.at[0];
    ARRAY_RESERVE(h->members, 2 * count);
    memcpy(h->members.at + count, h->members.at, local * sizeof *h->members.at);
    identity->members = add_member_list(h->loader, h->members.at + (swaps ? local : 0), count);
    identity->first_group = local == count ? 0 : (uint32_t)(swaps ? count - local : local);
    return local == count ? (struct index_range){0, count}
           : swaps        ? (struct index_range){0, count - local}
                          : (struct index_range){local, count};
}

/* One without members of its own is a duplicate of its parent. */
static void add_communicator(struct rank_handles *h, const int64_t *n)
{
    const struct rank_handle *parent = rank_handles_find(h, n[1]);
    struct identity identity = {.parent = parent ? parent->identity : NO_ID,
                                .kind = (uint32_t)CLAMP(n[3], 0, HANDLE_KINDS - 1)};
    struct index_range peers;
    if (h->members.count > 0) {
        peers = order_groups(h, (size_t)CLAMP(n[2], 1, (int64_t)h->members.count), &identity);
    } else if (parent) {
        peers = parent->peers;
        identity.members = h->loader->communicators.at[parent->identity].members;
        identity.first_group = h->loader->communicators.at[parent->identity].first_group;
    } else {
        pair_map_take_wide(&h->index_of, (uint64_t)n[0]);
        return;
    }
    h->members.count = 0;
    uint32_t *made = pair_map_at(&h->made, add_identity(h->loader, identity), 0);
    identity.ordinal = ++*made;
    uint32_t id = add_identity(h->loader, identity);
    uint32_t *alike = pair_map_at(&h->made, identity.members, 1 + identity.kind);
    *alike = *alike == NO_ID ? 1 : *alike + 1;
    h->loader->communicators.at[id].repeat = *alike;
    add_handle(h, n[0], id, peers);
}

void rank_handles_define(struct rank_handles *handles, const struct call_record *record)
{
    (record->kind == RECORD_MEMBERS ? add_members : add_communicator)(handles, record->numbers);
}

uint32_t rank_handles_take_group(struct rank_handles *handles, const struct rank_handle *window)
{
    uint32_t members =
        add_member_list(handles->loader, handles->members.at, handles->members.count);
    handles->members.count = 0;
    return add_identity(
        handles->loader,
        (struct identity){.parent = window->identity, .members = members, .kind = HANDLE_GROUP});
}

uint32_t rank_handles_peer(const struct rank_handles *handles, const struct rank_handle *handle,
                           int64_t peer)
{
    size_t count;
    const int32_t *members = members_of(handles->loader, handle->identity, &count);
    bool is_member = peer >= 0 && (size_t)peer < handle->peers.last - handle->peers.first;
    return is_member ? (uint32_t)members[handle->peers.first + (size_t)peer] : NO_ID;
}

/* Each member can work out the name alone, so it is the same whichever ranks are read. */
static char *name_of(const struct shared_communicator *shared, const int32_t *members, size_t count)
{
    static const char *const kinds[] = {"comm", "window", "file", "group"};
    struct buffer name = {0};
    int32_t stride = count > 1 ? members[1] - members[0] : 1;
    bool is_regular = stride > 0;
    for (size_t i = 1; i < count; i++)
        is_regular &= members[i] - members[i - 1] == stride;
    buffer_printf(&name, "%s#%d", kinds[shared->kind], count > 0 ? members[0] : NO_RANK);
    if (!is_regular)
        buffer_printf(&name, "_%08x",
                      (uint32_t)hash_bytes(
                          (struct slice){(const char *)members, count * sizeof *members}, 0));
    else if (count > 1)
        buffer_printf(&name, "-%d", members[count - 1]);
    if (is_regular && stride > 1)
        buffer_printf(&name, "/%d", stride);
    if (shared->repeat > 1)
        buffer_printf(&name, ".%u", shared->repeat);
    return name.at;
}

uint32_t communicator_id(struct recording_loader *l, uint32_t identity)
{
    struct shared_communicator *shared = &l->communicators.at[identity];
    if (shared->id != NO_ID)
        return shared->id;
    size_t count;
    const int32_t *members = members_of(l, identity, &count);
    ARRAY(int32_t) known = {0};
    uint32_t first_group = 0;
    for (size_t i = 0; i < count; i++) {
        if (members[i] != NO_RANK)
            ARRAY_PUSH(known, members[i]);
        first_group = i < shared->first_group ? (uint32_t)known.count : first_group;
    }
    char *name = !shared->name   ? name_of(shared, members, count)
                 : identity == 0 ? memory_string(shared->name)
                                 : text_printf("%s#%d", shared->name, members[0]);
    shared->id =
        builder_add_communicator(l->builder, slice_of(name), known.at, (uint32_t)known.count);
    builder_split_communicator(l->builder, shared->id, first_group);
    memory_free(name);
    ARRAY_FREE(known);
    return shared->id;
}
