/* Folds the profile's call tree. */
#include "ui/panels/profile_state.h"

/* A function is on the hot path if it has this share of the costliest one's time. */
static const double hot_share = 0.2;

static void show_open_rows(struct profile_state *state)
{
    uint32_t hidden_below = UINT32_MAX;
    state->profile.rows.count = 0;
    ARRAY_EACH (row, state->tree) {
        if (row->depth > hidden_below)
            continue;
        hidden_below = state->folds.at[row->id] == FOLD_CLOSED ? row->depth : UINT32_MAX;
        ARRAY_PUSH(state->profile.rows, *row);
    }
}

void profile_tree_take(struct profile_state *state, unsigned document_generation)
{
    bool is_new = state->folds.count == 0 || state->folds_generation != document_generation;
    double costliest = 0;
    state->tree = state->profile.rows;
    state->profile.rows = (profile_rows){0};
    state->folds_generation = document_generation;
    state->folds.count = is_new ? 0 : state->folds.count;
    while (state->folds.count < state->profile.groups.list.count)
        ARRAY_PUSH(state->folds, FOLD_UNSET);
    ARRAY_EACH (row, state->tree)
        costliest = MAX(costliest, row->inclusive);
    ARRAY_EACH (row, state->tree) {
        uint8_t *fold = &state->folds.at[row->id];
        if (row == &ARRAY_LAST(state->tree) || row[1].depth <= row->depth)
            *fold = FOLD_LEAF;
        else if (*fold < FOLD_CLOSED)
            *fold = row->inclusive >= hot_share * costliest ? FOLD_OPEN : FOLD_CLOSED;
    }
    show_open_rows(state);
    for (int item = 0; is_new && item < (int)state->profile.rows.count; item++)
        if (item == 0 ||
            (!state->profile.rows.at[item].is_of_other_threads &&
             state->profile.rows.at[item].own > state->profile.rows.at[state->current].own))
            state->current = item;
}

void profile_tree_fold(struct profile_state *state, int direction)
{
    if (state->profile.rows.count == 0)
        return;
    const struct profile_row *rows = state->profile.rows.at;
    uint32_t depth = rows[state->current].depth;
    uint8_t *fold = &state->folds.at[rows[state->current].id];
    if (*fold == FOLD_OPEN && direction <= 0)
        *fold = FOLD_CLOSED;
    else if (*fold == FOLD_CLOSED && direction >= 0)
        *fold = FOLD_OPEN;
    else if (*fold == FOLD_OPEN)
        state->current++;
    else
        while (direction < 0 && depth > 0 && rows[state->current].depth >= depth)
            state->current--;
    show_open_rows(state);
}
