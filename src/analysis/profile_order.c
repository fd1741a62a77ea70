/* Sorts a profile's rows, and lays those of call paths out as a tree. */
#include "analysis/profile.h"

#include <math.h>

struct sort_key {
    double (*figure)(const struct profile_row *row);
};

static int compare_figures(const void *left, const void *right, void *context)
{
    const struct sort_key *key = context;
    const struct profile_row *a = left;
    const struct profile_row *b = right;
    double first = fmax(key->figure(a), -1); /* what is unknown comes last */
    double second = fmax(key->figure(b), -1);
    return first != second ? COMPARE(second, first) : COMPARE(a->id, b->id);
}

/* By group: the row of the nearest path around it that has one, or NO_ID. The caller frees them. */
static uint32_t *list_enclosing_rows(const struct profile *profile)
{
    size_t count = profile->groups.list.count;
    uint32_t *row_of = memory_no_ids(count);
    uint32_t *enclosing = memory_no_ids(count);
    for (uint32_t row = 0; row < profile->rows.count; row++)
        row_of[profile->rows.at[row].id] = row;
    for (size_t id = 0; id < count; id++) { /* a path is numbered after its parent */
        uint32_t parent = profile->groups.list.at[id].parent;
        if (parent != NO_ID)
            enclosing[id] = row_of[parent] != NO_ID ? row_of[parent] : enclosing[parent];
    }
    memory_free(row_of);
    return enclosing;
}

static void arrange_tree(struct profile *profile)
{
    uint32_t *enclosing = list_enclosing_rows(profile);
    uint32_t *last_child = memory_no_ids(profile->rows.count);
    uint32_t *earlier_sibling = memory_no_ids(profile->rows.count);
    ARRAY(uint32_t) due = {0}; /* a stack, so rows are pushed in reverse order */
    for (uint32_t row = 0; row < profile->rows.count; row++) {
        uint32_t parent = enclosing[profile->rows.at[row].id];
        if (parent != NO_ID) {
            earlier_sibling[row] = last_child[parent];
            last_child[parent] = row;
        }
    }
    for (uint32_t row = (uint32_t)profile->rows.count; row-- > 0;)
        if (enclosing[profile->rows.at[row].id] == NO_ID)
            ARRAY_PUSH(due, row);
    profile_rows tree = {0};
    while (due.count > 0) {
        uint32_t row = due.at[--due.count];
        ARRAY_PUSH(tree, profile->rows.at[row]);
        for (uint32_t child = last_child[row]; child != NO_ID; child = earlier_sibling[child]) {
            profile->rows.at[child].depth = profile->rows.at[row].depth + 1;
            ARRAY_PUSH(due, child);
        }
    }
    ARRAY_FREE(profile->rows);
    profile->rows = tree;
    ARRAY_FREE(due);
    memory_free(earlier_sibling);
    memory_free(last_child);
    memory_free(enclosing);
}

void profile_sort(struct profile *profile, double (*figure)(const struct profile_row *row))
{
    if (profile->rows.count > 1)
        qsort_r(profile->rows.at, profile->rows.count, sizeof *profile->rows.at, compare_figures,
                &(struct sort_key){figure});
    if (profile->groups.axis == PROFILE_BY_PATH)
        arrange_tree(profile);
}
