#include "model/query/state_classes.h"

#include "base/pair_map.h"

static struct effect effect_of(const struct trace *trace, uint32_t value, bool selected,
                               const struct state_classes *above, uint32_t parent_class)
{
    struct effect effect = {selected ? trace->values.at[value].display_id : NO_ID, NO_ID};
    if (above) {
        struct effect outer = above->effects.at[parent_class];
        effect.loses = outer.gains != NO_ID ? outer.gains : outer.loses;
        if (above->calls_are_whole && effect.loses != NO_ID &&
            trace->values.at[effect.loses].role == VALUE_CALL)
            effect.gains = NO_ID;
    }
    return effect;
}

static void classify_paths(struct state_classes *classes, const struct selection *s,
                           const struct level *level, const struct state_classes *above)
{
    ARRAY_EACH (path, level->paths)
        ARRAY_PUSH(classes->effects,
                   effect_of(s->trace, path->value, selection_has_value(s, path->value), above,
                             path->parent));
}

static void classify_outermost(struct state_classes *classes, const struct selection *s,
                               const struct level *level)
{
    ARRAY_EACH (path, level->paths)
        for (int passes = 0; passes < 2; passes++)
            ARRAY_PUSH(classes->effects,
                       effect_of(s->trace, path->value,
                                 passes && selection_has_value(s, path->value), NULL, NO_ID));
}

static void classify_nested(struct state_classes *classes, const struct selection *s,
                            const struct level *level, const struct state_classes *above)
{
    const struct level *outer =
        &s->trace->levels.at[s->trace->tracks.at[level->track].levels.at[level->depth - 1]];
    struct pair_map known = {0};
    classes->of_state = NEW(uint32_t, level_count(level));
    for (size_t i = 0; i < level_count(level); i++) {
        struct effect effect =
            effect_of(s->trace, level_value(level, i), selection_has_state(s, level, i), above,
                      class_of(above, s, outer, level_parent(level, i)));
        uint32_t *class = pair_map_at(&known, effect.gains, effect.loses);
        if (*class == NO_ID) {
            *class = (uint32_t)classes->effects.count;
            ARRAY_PUSH(classes->effects, effect);
        }
        classes->of_state[i] = *class;
    }
    pair_map_free(&known);
}

/* Returns how many of the block's states are selected, the window aside. */
static uint64_t add_up_block(const struct state_classes *classes, const struct selection *s,
                             const struct level *level, size_t number, time_ns *restrict row)
{
    const struct block *block = table_block(&level->states, number);
    struct block_column lengths = block_column(block, STATE_LENGTH);
    struct block_column paths = block_column(block, STATE_PATH);
    bool is_by_duration_alone = !classes->of_state && !s->places.of_state;
    uint64_t selected = 0;
    for (size_t i = 0; i < block->rows; i++) {
        time_ns length = column_get(lengths, i);
        uint32_t class =
            is_by_duration_alone
                ? 2 * (uint32_t)column_get(paths, i) + selection_has_duration(s, length)
                : class_of(classes, s, level, number * BLOCK_ROWS + i);
        selected += classes->effects.at[class].gains != NO_ID;
        row[class] += length;
    }
    return selected;
}

/* Returns how many states are selected. */
static uint64_t make_totals(struct state_classes *classes, const struct selection *s,
                            const struct level *level)
{
    size_t width = classes->effects.count;
    uint64_t selected = 0;
    time_ns *row = classes->totals =
        NEW(time_ns, (level_count(level) / classes->stride + 2) * width);
    for (size_t first = 0; first < level_count(level); first += BLOCK_ROWS) {
        if (first % classes->stride == 0)
            row = memcpy(row + width, row, width * sizeof *row);
        selected += add_up_block(classes, s, level, first / BLOCK_ROWS, row);
    }
    struct index_range shown = selection_window_states(s, level);
    return shown.last - shown.first == level_count(level) ? selected
                                                          : selection_count_states(s, level);
}

void state_classes_make(struct state_classes *classes, const struct selection *s,
                        const struct level *level, const struct state_classes *above)
{
    if (!s->by_state)
        classify_paths(classes, s, level, above);
    else if (above)
        classify_nested(classes, s, level, above);
    else
        classify_outermost(classes, s, level);
    classes->stride = totals_stride(classes->effects.count);
    ARRAY_EACH (effect, classes->effects)
        classes->shows |= effect->gains != NO_ID;
    ARRAY_EACH (path, level->paths)
        classes->has_instants |= path->has_instants && selection_has_value(s, path->value) &&
                                 selection_has_duration(s, 0);
    if (classes->shows)
        classes->states =
            s->by_state ? make_totals(classes, s, level) : selection_count_states(s, level);
}

/* By class: 1 if its time counts, -1 if it only takes time from a state that counts, or else 0.
 * NULL if all are 0. */
static int *signs_of(const struct state_classes *classes, const bool *counts)
{
    int *signs = NULL;
    ARRAY_EACH (effect, classes->effects) {
        int sign = effect->gains == NO_ID
                       ? 0
                       : counts[effect->gains] - (effect->loses != NO_ID && counts[effect->loses]);
        if (sign == 0)
            continue;
        signs = signs ? signs : NEW(int, classes->effects.count);
        signs[effect - classes->effects.at] = sign;
    }
    return signs;
}

void state_classes_sweep(const struct state_classes *classes, const struct selection *s,
                         const struct level *level, const bool *counts, const time_ns *edges,
                         size_t count, time_ns *totals)
{
    int *signs = signs_of(classes, counts);
    if (!signs)
        return;
    time_ns sum = 0;
    size_t k = 0;
    for (size_t i = level_first_ending(level, edges[0], 0); i < level_count(level) && k < count;
         i++) {
        struct span span = level_span(level, i);
        time_ns sign = signs[class_of(classes, s, level, i)];
        for (; k < count && edges[k] < span.to; k++)
            totals[k] += sum + sign * MAX(edges[k] - span.from, 0);
        sum += sign * (span.to - span.from);
    }
    for (; k < count; k++)
        totals[k] += sum;
    memory_free(signs);
}

void state_classes_free(struct state_classes *classes)
{
    ARRAY_FREE(classes->effects);
    memory_free(classes->of_state);
    memory_free(classes->totals);
    memory_free(classes->edge_totals);
}
