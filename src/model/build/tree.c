#include "model/build/tree.h"

#include "base/numeric.h"

/* A label holds no more ancestors than this, which bounds its cost in an absurdly deep tree. */
enum { LONGEST_PATH = 16 };

struct sibling {
    uint32_t parent, id;
    uint32_t lowest_rank; /* in its subtree; containers without one come last */
    const char *name;
};

static int compare_siblings(const void *left, const void *right)
{
    const struct sibling *a = left;
    const struct sibling *b = right;
    if (a->parent != b->parent)
        return COMPARE(a->parent, b->parent);
    if (a->lowest_rank != b->lowest_rank)
        return COMPARE(a->lowest_rank, b->lowest_rank);
    int by_name = strverscmp(a->name, b->name);
    return by_name ? by_name : COMPARE(a->id, b->id);
}

/* Lists the tree depth first, with each container's children sorted. */
static void list_in_order(struct trace *trace, const uint32_t *lowest_rank)
{
    size_t count = trace->containers.count;
    struct sibling *siblings = NEW(struct sibling, count);
    for (uint32_t id = 0; id < count; id++)
        siblings[id] = (struct sibling){trace->containers.at[id].parent, id, lowest_rank[id],
                                        trace->containers.at[id].name};
    qsort(siblings, count, sizeof *siblings, compare_siblings); /* the root sorts last */
    size_t *children_end = NEW(size_t, count);
    for (size_t i = 0; i + 1 < count; i++)
        children_end[siblings[i].parent] = i + 1;

    uint32_t *stack = NEW(uint32_t, count);
    stack[0] = ROOT;
    for (uint32_t position = 0, height = 1; height > 0; position++) {
        uint32_t id = stack[--height];
        trace->order[position] = id;
        trace->containers.at[id].position = position;
        for (size_t i = children_end[id]; i > 0 && siblings[i - 1].parent == id; i--)
            stack[height++] = siblings[i - 1].id;
    }
    memory_free(stack);
    memory_free(children_end);
    memory_free(siblings);
}

static void inherit_from_parents(struct trace *trace)
{
    trace->containers.at[ROOT].rank = NO_RANK;
    for (size_t position = 1; position < trace->containers.count; position++) {
        struct container *container = &trace->containers.at[trace->order[position]];
        const struct container *parent = &trace->containers.at[container->parent];
        container->rank = container->rank != NO_RANK ? container->rank : parent->rank;
        container->depth = parent->depth + 1;
    }
}

static void gather_from_children(struct trace *trace, uint32_t *lowest_rank)
{
    for (size_t position = trace->containers.count; position-- > 0;) {
        uint32_t id = trace->order[position];
        struct container *container = &trace->containers.at[id];
        container->subtree++;
        if (container->rank != NO_RANK)
            lowest_rank[id] = MIN(lowest_rank[id], (uint32_t)container->rank);
        if (id != ROOT) {
            trace->containers.at[container->parent].subtree += container->subtree;
            lowest_rank[container->parent] = MIN(lowest_rank[container->parent], lowest_rank[id]);
        }
    }
}

/* Such a name says all that the hosts above it would. */
static bool is_named_by_rank(const struct trace *trace, uint32_t id, const uint32_t *uses)
{
    const struct container *container = &trace->containers.at[id];
    struct slice name = slice_of(container->name);
    return container->rank != NO_RANK && uses[intern_find(&trace->names, name)] == 1 &&
           slice_skip(&name, RANK_PREFIX);
}

static const char *path_of(struct trace *trace, uint32_t id, const uint32_t *uses)
{
    const char *names[LONGEST_PATH];
    size_t count = 0;
    for (; id != ROOT && count < LONGEST_PATH; id = trace->containers.at[id].parent) {
        names[count++] = trace->containers.at[id].name;
        if (is_named_by_rank(trace, id, uses))
            break;
    }
    struct buffer path = {0};
    while (count-- > 0)
        buffer_printf(&path, "%s%s", names[count], count > 0 ? "/" : "");
    uint32_t kept = intern_add(&trace->names, buffer_slice(&path));
    buffer_free(&path);
    return intern_get(&trace->names, kept).at;
}

static void label_containers(struct trace *trace)
{
    uint32_t *uses = NEW(uint32_t, intern_count(&trace->names));
    ARRAY_EACH (container, trace->containers)
        uses[intern_find(&trace->names, slice_of(container->name))]++;
    for (uint32_t id = 0; id < trace->containers.count; id++) {
        struct container *container = &trace->containers.at[id];
        bool shared = uses[intern_find(&trace->names, slice_of(container->name))] > 1;
        bool blank = slice_trimmed(slice_of(container->name)).length == 0;
        container->label =
            (shared || blank) && id != ROOT ? path_of(trace, id, uses) : container->name;
    }
    memory_free(uses);
}

void tree_list_parents_first(struct trace *trace)
{
    uint32_t *lowest_rank = memory_no_ids(trace->containers.count);
    trace->order = NEW(uint32_t, trace->containers.count);
    list_in_order(trace, lowest_rank);
    memory_free(lowest_rank);
}

void tree_arrange(struct trace *trace)
{
    uint32_t *lowest_rank = memory_no_ids(trace->containers.count);
    inherit_from_parents(trace);
    gather_from_children(trace, lowest_rank);
    list_in_order(trace, lowest_rank);
    memory_free(lowest_rank);
    label_containers(trace);
}

static int compare_tracks(const void *left, const void *right, void *context)
{
    const struct trace *trace = context;
    const struct track *a = &trace->tracks.at[*(const uint32_t *)left];
    const struct track *b = &trace->tracks.at[*(const uint32_t *)right];
    return a->has_calls != b->has_calls ? b->has_calls - a->has_calls : COMPARE(a->type, b->type);
}

static void list_used_values(struct trace *trace)
{
    bool *is_listed = NEW(bool, trace->values.count);
    ARRAY_EACH (level, trace->levels) {
        ARRAY_EACH (path, level->paths) {
            if (!is_listed[path->value])
                ARRAY_PUSH(trace->used_values, path->value);
            is_listed[path->value] = true;
        }
    }
    memory_free(is_listed);
}

/* A path lies in a call if the one around it does, or is one. */
static void mark_levels_outside_calls(struct trace *trace, const struct track *track)
{
    bool *outer = NULL;
    ARRAY_EACH (id, track->levels) {
        struct level *level = &trace->levels.at[*id];
        bool *holds = NEW(bool, level->paths.count);
        level->is_outside_calls = true;
        ARRAY_EACH (path, level->paths) {
            bool is_inside = outer && outer[path->parent];
            level->is_outside_calls &= !is_inside;
            holds[path - level->paths.at] =
                is_inside || trace->values.at[path->value].operation != OP_NONE;
        }
        memory_free(outer);
        outer = holds;
    }
    memory_free(outer);
}

void tree_list_states(struct trace *trace)
{
    ARRAY_EACH (track, trace->tracks)
        mark_levels_outside_calls(trace, track);
    ARRAY_EACH (level, trace->levels)
        trace->state_count += level_count(level);
    list_used_values(trace);
    ARRAY_EACH (container, trace->containers)
        if (container->tracks.count > 1)
            qsort_r(container->tracks.at, container->tracks.count, sizeof *container->tracks.at,
                    compare_tracks, trace);
}
