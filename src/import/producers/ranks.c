#include "import/producers/ranks.h"

/* The rank in a text that is just the prefix, a number and the suffix. */
static int32_t rank_between(struct slice text, const char *prefix, const char *suffix)
{
    int64_t number;
    bool matches =
        slice_skip(&text, prefix) && decimal_take_digits(&text, &number) && slice_is(text, suffix);
    return matches && number <= INT32_MAX ? (int32_t)number : NO_RANK;
}

int32_t infer_rank_from_name(struct slice name, struct slice alias)
{
    static const char *const prefixes[] = {"rank-", "rank_", "rank ",    "rank",
                                           "P#",    "MPI-",  "MPI Rank "};
    if (rank_between(alias, "", "_mpict") != NO_RANK)
        return rank_between(alias, "", "_mpict");
    for (size_t i = 0; i < COUNT_OF(prefixes); i++) {
        struct slice rest = name;
        int64_t rank;
        if (slice_skip(&rest, prefixes[i]) && decimal_take_digits(&rest, &rank) &&
            rank <= INT32_MAX && (rest.length == 0 || rest.at[0] == '_'))
            return (int32_t)rank;
    }
    return NO_RANK;
}

/* otf22paje calls a location "t3", and counts threads in the upper half of the number. */
static int32_t rank_of_location(struct slice name)
{
    int64_t number;
    if (name.length == 0 || name.at[0] != 't')
        return NO_RANK;
    name = slice_from(name, 1);
    bool matches = decimal_take_digits(&name, &number) && name.length == 0;
    return matches && (number & UINT32_MAX) <= INT32_MAX ? (int32_t)(number & UINT32_MAX) : NO_RANK;
}

/* prv2paje calls a task "task-3", or since 2016 "CPU.APPLICATION.3". */
static int32_t rank_of_task(struct slice name)
{
    struct slice rest = name;
    int64_t unused;
    bool is_dotted = decimal_take_digits(&rest, &unused) && slice_skip(&rest, ".") &&
                     decimal_take_digits(&rest, &unused);
    return is_dotted ? rank_between(rest, ".", "") : rank_between(name, "task-", "");
}

static int32_t rank_in_setting(const struct trace *trace, const struct container *container)
{
    struct slice name = slice_of(container->name);
    int32_t rank = infer_rank_from_name(name, name);
    if (rank == NO_RANK && strcmp(trace_type(trace, container->type)->name, "TASK") == 0)
        rank = rank_of_task(name);
    if (rank == NO_RANK && container_has_calls(trace, container))
        rank = rank_of_location(name);
    return rank;
}

void name_ranks(struct builder *builder, const struct trace *trace)
{
    for (uint32_t id = ROOT + 1; id < trace_container_count(trace); id++) {
        const struct container *container = trace_container(trace, id);
        if (container->rank == NO_RANK)
            builder_set_rank(builder, id, rank_in_setting(trace, container));
        /* StarPU names only its MPI thread after the rank, which is that of the whole program. */
        if (trace_container(trace, container->parent)->rank == NO_RANK &&
            strcmp(trace_type(trace, container->type)->name, "MPI Communication Thread") == 0)
            builder_set_rank(builder, container->parent, container->rank);
    }
}
