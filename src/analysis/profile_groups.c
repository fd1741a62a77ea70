#include "analysis/profile_groups.h"

#include <assert.h>

/* Deep recursion would otherwise make a table of paths quadratic in size. */
enum { LONGEST_WRITTEN_PATH = 256 };

typedef ARRAY(uint32_t) id_array;

static void number_level(struct profile_groups *groups, struct pair_map *known, uint32_t id,
                         const uint32_t *above)
{
    const struct level *level = trace_level(groups->trace, id);
    groups->paths[id] = NEW(uint32_t, level_path_count(level));
    for (size_t i = 0; i < level_path_count(level); i++) {
        struct path path = level_path(level, i);
        struct profile_group group = {.value = groups->first_values[path.value],
                                      .parent = above ? above[path.parent] : NO_ID};
        uint32_t *number = pair_map_at(known, group.parent, group.value);
        if (*number == NO_ID) {
            *number = groups->path_count++;
            if (groups->axis == PROFILE_BY_PATH)
                ARRAY_PUSH(groups->list, group);
        }
        groups->paths[id][i] = *number;
    }
}

static void number_paths(struct profile_groups *groups)
{
    struct pair_map known = {0};
    groups->level_count = trace_level_count(groups->trace);
    groups->paths = NEW(uint32_t *, groups->level_count);
    for (uint32_t track = 0; track < trace_track_count(groups->trace); track++) {
        const uint32_t *above = NULL;
        ARRAY_EACH (level, trace_track(groups->trace, track)->levels) {
            number_level(groups, &known, *level, above);
            above = groups->paths[*level];
        }
    }
    pair_map_free(&known);
}

/* Names are interned, so equal ones have one address. Returns the first id that had this key. */
static uint32_t first_with(struct intern *keys, id_array *firsts, struct slice key, uint32_t id)
{
    uint32_t number = intern_add(keys, key);
    if (number == firsts->count)
        ARRAY_PUSH(*firsts, id);
    assert(firsts->at);
    return firsts->at[number];
}

static void merge_repeated_definitions(struct profile_groups *groups)
{
    const struct trace *trace = groups->trace;
    struct intern keys = {0};
    id_array firsts = {0};
    groups->first_types = NEW(uint32_t, trace_type_count(trace));
    groups->first_values = NEW(uint32_t, trace_value_count(trace));
    for (uint32_t id = 0; id < trace_type_count(trace); id++) {
        uintptr_t key[] = {(uintptr_t)trace_type(trace, id)->name, trace_type(trace, id)->kind};
        groups->first_types[id] =
            first_with(&keys, &firsts, (struct slice){(const char *)key, sizeof key}, id);
    }
    for (uint32_t id = 0; id < trace_value_count(trace); id++) {
        const struct value *value = trace_value(trace, id);
        uintptr_t key[] = {groups->first_types[value->type], (uintptr_t)value->name, value->role,
                           (uintptr_t)value->source_file, value->source_line};
        groups->first_values[id] =
            first_with(&keys, &firsts, (struct slice){(const char *)key, sizeof key}, id);
    }
    intern_free(&keys);
    ARRAY_FREE(firsts);
}

struct profile_groups profile_groups_make(const struct trace *trace, enum profile_axis axis)
{
    struct profile_groups groups = {.trace = trace, .axis = axis};
    merge_repeated_definitions(&groups);
    if (axis == PROFILE_BY_PATH || axis == PROFILE_BY_SITE)
        number_paths(&groups);
    else
        for (uint32_t value = 0; value < trace_value_count(trace); value++)
            ARRAY_PUSH(groups.list, (struct profile_group){.value = value, .parent = NO_ID});
    return groups;
}

void profile_groups_free(struct profile_groups *groups)
{
    for (uint32_t level = 0; level < groups->level_count; level++)
        memory_free(groups->paths[level]);
    memory_free(groups->paths);
    memory_free(groups->first_types);
    memory_free(groups->first_values);
    ARRAY_FREE(groups->list);
    pair_map_free(&groups->site_group_of);
    intern_free(&groups->sites);
}

static uint32_t look_up_site(struct profile_groups *groups, struct state_ref state)
{
    struct profile_group group = {.value =
                                      groups->first_values[trace_state_value(groups->trace, state)],
                                  .parent = NO_ID,
                                  .site = site_of(groups->trace, state)};
    uintptr_t key[] = {group.value, (uintptr_t)group.site.function, (uintptr_t)group.site.file,
                       group.site.line};
    uint32_t id = intern_add(&groups->sites, (struct slice){(const char *)key, sizeof key});
    if (id == groups->list.count)
        ARRAY_PUSH(groups->list, group);
    return id;
}

uint32_t profile_site_group(struct profile_groups *groups, const struct level *level, size_t index)
{
    struct state_ref state = {level->id, (uint32_t)index};
    uint32_t stated = trace_call_details(groups->trace, state).site;
    enum value_role role = trace_value(groups->trace, level_value(level, index))->role;
    if (role == VALUE_FUNCTION || (stated == NO_ID && role != VALUE_CALL))
        return NO_ID;
    uint32_t *known = pair_map_at(&groups->site_group_of,
                                  groups->paths[level->id][level_state_path(level, index)], stated);
    if (*known == NO_ID ||
        groups->list.at[*known].site.line != site_stated_for(groups->trace, state).line)
        *known = look_up_site(groups, state);
    return *known;
}

void profile_add_path(struct buffer *out, const struct profile_groups *groups, uint32_t group)
{
    uint32_t values[LONGEST_WRITTEN_PATH];
    size_t count = 0;
    for (; group != NO_ID && count < LONGEST_WRITTEN_PATH; group = groups->list.at[group].parent)
        values[count++] = groups->list.at[group].value;
    buffer_add_text(out, group != NO_ID ? "...;" : "");
    while (count-- > 0)
        buffer_printf(out, "%s%s", value_title(trace_value(groups->trace, values[count])),
                      count > 0 ? ";" : "");
}
