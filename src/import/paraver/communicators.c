/* The lines "c:APPLICATION:ID:SIZE:TASK..." and "i:APPLICATION:ID:COMM:LEADER:COMM:LEADER". Every
 * task has a communicator of its own, so only those that a call names reach the trace. */
#include "import/paraver/loader.h"

#include "base/text.h"

static uint32_t *slot_of(struct paraver *p, int64_t application, int64_t id)
{
    return pair_map_at(&p->communicator_of, (uint32_t)application, (uint32_t)id);
}

static struct listed_communicator *find(const struct paraver *p, int64_t application, int64_t id)
{
    uint32_t index = pair_map_get(&p->communicator_of, (uint32_t)application, (uint32_t)id);
    return index == NO_ID ? NULL : &p->communicators.at[index];
}

static void keep(struct paraver *p, const int64_t *fields, size_t first_member,
                 uint32_t first_group)
{
    struct listed_communicator listed = {(uint32_t)first_member,
                                         (uint32_t)(p->members.count - first_member), first_group,
                                         NO_ID, true};
    for (uint32_t i = 0; i < listed.member_count; i++)
        listed.is_in_rank_order &= p->members.at[first_member + i] == (int32_t)i;
    *slot_of(p, fields[0], fields[1]) = (uint32_t)p->communicators.count;
    ARRAY_PUSH(p->communicators, listed);
}

/* Extrae also lists communicators whose members are no tasks of the application. No call uses them.
 */
bool communicator_define(struct paraver *p, const int64_t *fields, size_t count)
{
    if (count < 4 || (uint64_t)fields[2] != count - 3 ||
        (uint64_t)fields[0] - 1 >= p->applications.count)
        return false;
    struct application application = p->applications.at[fields[0] - 1];
    size_t first = p->members.count;
    for (size_t i = 3; i < count; i++)
        if ((uint64_t)fields[i] - 1 >= application.task_count)
            return true;
    for (size_t i = 3; i < count; i++)
        ARRAY_PUSH(p->members, (int32_t)(application.first_task + fields[i] - 1));
    keep(p, fields, first, 0);
    return true;
}

bool communicator_join(struct paraver *p, const int64_t *fields, size_t count)
{
    if (count < 6)
        return false;
    const struct listed_communicator *groups[] = {find(p, fields[0], fields[2]),
                                                  find(p, fields[0], fields[4])};
    size_t first = p->members.count;
    if (!groups[0] || !groups[1] || groups[0] == groups[1] || groups[0]->first_group > 0 ||
        groups[1]->first_group > 0)
        return false;
    for (size_t side = 0; side < COUNT_OF(groups); side++)
        for (uint32_t i = 0; i < groups[side]->member_count; i++)
            ARRAY_PUSH(p->members, p->members.at[groups[side]->first_member + i]);
    keep(p, fields, first, groups[0]->member_count);
    return true;
}

const struct listed_communicator *communicator_use(struct paraver *p, const struct thread *thread,
                                                   int64_t id)
{
    uint32_t application = p->tasks.at[thread->task].application;
    struct listed_communicator *listed = find(p, application + 1, id);
    if (!listed || listed->id != NO_ID)
        return listed;
    bool is_world = !p->has_world && listed->is_in_rank_order && listed->first_group == 0 &&
                    listed->member_count == p->applications.at[0].task_count;
    char *name = is_world           ? memory_string("MPI_COMM_WORLD")
                 : application == 0 ? text_printf("comm#%u", (uint32_t)id)
                                    : text_printf("comm#%u.%u", application + 1, (uint32_t)id);
    p->has_world |= is_world;
    listed->id = builder_add_communicator(
        p->builder, slice_of(name), p->members.at + listed->first_member, listed->member_count);
    if (listed->first_group > 0)
        builder_split_communicator(p->builder, listed->id, listed->first_group);
    memory_free(name);
    return listed;
}
