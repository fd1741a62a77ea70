/* Communicators, windows and their members. Each rank notes them by itself, with no communication.
 */
#include "record/describe.h"

/* Writes the members' ranks in the world as arithmetic runs, and returns their number. */
static int note_members(struct thread *t, MPI_Group group)
{
    int size = 0;
    PMPI_Group_size(group, &size);
    int *own = thread_scratch(t, 0, 2 * (size_t)size * sizeof *own);
    if (!own || size == 0)
        return 0;
    int *ranks = own + size;
    MPI_Group world;
    for (int i = 0; i < size; i++)
        own[i] = i;
    PMPI_Comm_group(MPI_COMM_WORLD, &world);
    PMPI_Group_translate_ranks(group, size, own, world, ranks);
    PMPI_Group_free(&world);
    for (int i = 0; i < size; i++)
        ranks[i] = ranks[i] == MPI_UNDEFINED ? RECORDED_ANY : ranks[i];
    for (int first = 0, count; first < size; first += count) {
        int stride = first + 1 < size ? ranks[first + 1] - ranks[first] : 0;
        for (count = 1;
             first + count < size && ranks[first + count] - ranks[first + count - 1] == stride;)
            count++;
        PUT(&t->calls, MEMBERS, ranks[first], count, stride);
    }
    return size;
}

static int note_group(struct thread *t, MPI_Comm comm, int (*group_of)(MPI_Comm, MPI_Group *))
{
    MPI_Group group;
    if (group_of(comm, &group) != MPI_SUCCESS)
        return 0;
    int size = note_members(t, group);
    PMPI_Group_free(&group);
    return size;
}

void note_communicator(struct thread *t, MPI_Comm made, MPI_Comm parent)
{
    int is_inter = 0;
    if (made == MPI_COMM_NULL)
        return;
    int local = note_group(t, made, PMPI_Comm_group);
    PMPI_Comm_test_inter(made, &is_inter);
    if (is_inter)
        note_group(t, made, PMPI_Comm_remote_group);
    PUT(&t->calls, COMMUNICATOR, HANDLE(made), parent == MPI_COMM_NULL ? 0 : HANDLE(parent), local,
        HANDLE_COMMUNICATOR);
}

void note_duplicate(struct thread *t, int64_t made, MPI_Comm parent, enum handle_kind kind)
{
    PUT(&t->calls, COMMUNICATOR, made, HANDLE(parent), 0, kind);
}

void note_epoch(struct thread *t, MPI_Win win, MPI_Group group)
{
    if (group != MPI_GROUP_NULL)
        note_members(t, group);
    int64_t handle = advance(&t->last_communicator, HANDLE(win));
    PUT(&t->calls, EPOCH, handle);
}

void note_access(struct thread *t, enum record_kind kind, MPI_Win win, int target, int64_t amount)
{
    if (target == MPI_PROC_NULL)
        return;
    int64_t handle = advance(&t->last_communicator, HANDLE(win));
    stream_put(&t->calls, kind, NUMBERS(handle, target, amount));
}

void note_all_targets(struct thread *t, MPI_Win win)
{
    int64_t handle = advance(&t->last_communicator, HANDLE(win));
    PUT(&t->calls, TARGET, handle, RECORDED_ANY, 0);
}
