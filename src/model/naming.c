#include "model/naming.h"

int32_t naming_rank(const char *container_name)
{
    static const char *const prefixes[] = {"rank-", "rank_", "rank ",    "rank",
                                           "P#",    "MPI-",  "MPI Rank "};
    for (size_t i = 0; i < COUNT_OF(prefixes); i++) {
        struct slice rest = slice_of(container_name);
        int64_t rank;
        if (slice_skip(&rest, prefixes[i]) && decimal_take_digits(&rest, &rank) &&
            rank <= INT32_MAX && (rest.length == 0 || rest.at[0] == '_'))
            return (int32_t)rank;
    }
    return NO_RANK;
}

int32_t naming_rank_in_setting(const char *container_name, const char *type_name, bool makes_calls)
{
    struct slice rest = slice_of(container_name);
    bool is_task = strcmp(type_name, "TASK") == 0 && slice_skip(&rest, "task-");
    bool is_location = !is_task && makes_calls && rest.at[0] == 't' && slice_skip(&rest, "t");
    int64_t number;
    if (!decimal_take_digits(&rest, &number) ||
        !slice_is(rest, is_task || is_location ? "" : "_mpict"))
        return NO_RANK;
    number = is_location ? number & UINT32_MAX : number; /* the upper half counts threads */
    return number <= INT32_MAX ? (int32_t)number : NO_RANK;
}

const char *naming_short(const char *value_name)
{
    static const char *const prefixes[] = {"PMPI_", "MPI_", "action_", "smpi_replay_run_",
                                           "smpi_replay_"};
    for (size_t i = 0; i < COUNT_OF(prefixes); i++) {
        struct slice rest = slice_of(value_name);
        if (slice_skip(&rest, prefixes[i]) && rest.length > 0)
            return rest.at;
    }
    return value_name;
}

/* smpirun -replay writes these calls without a prefix. */
static bool is_bare_call(struct slice name, const char *type_name)
{
    static const char *const calls[] = {SIMGRID_UNNAMED_CALL, "gather", "gatherv", "allgather",
                                        "allgatherv"};
    for (size_t i = 0; i < COUNT_OF(calls); i++)
        if (slice_is(name, calls[i]))
            return strcmp(type_name, "MPI_STATE") == 0;
    return false;
}

enum value_role naming_role(const char *value_name, const char *type_name)
{
    struct slice name = slice_of(naming_short(value_name));
    if (slice_is(name, "computing") || slice_is(name, "compute"))
        return VALUE_COMPUTING;
    if (is_bare_call(name, type_name))
        return VALUE_CALL;
    return name.at == value_name || slice_is(name, "sleep") || slice_is(name, "overlap")
               ? VALUE_OTHER
               : VALUE_CALL;
}
