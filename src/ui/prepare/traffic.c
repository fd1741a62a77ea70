#include "ui/prepare/traffic.h"

#include "ui/prepare/arrows.h"

/* One search for each column that has any, however many it has. */
static void count_ends(uint64_t *counts, const struct link_list *list, struct viewport viewport)
{
    size_t next = link_list_search(list, viewport_span(viewport).from, 0);
    for (size_t count = 0; next < list->count; next += count) {
        int column = viewport_column(viewport, link_list_entry(list, next).at);
        if (column >= viewport.width)
            return;
        count = link_list_search(list, viewport_cell(viewport, column).to, next + count) - next;
        counts[column] += count;
    }
}

static void count_row(uint64_t *counts, const struct pane *pane, int row)
{
    struct lanes lanes = pane->rows.list.at[row].lanes;
    for (uint32_t position = lanes.first; position < lanes.last; position++) {
        uint32_t container = arrows_container(pane, row, position);
        for (enum side side = SEND; container != NO_ID && side <= RECEIVE; side++)
            count_ends(counts, &pane->filtered.links->lists[container][side],
                       pane->position.viewport);
    }
}

static uint64_t largest(const uint64_t *counts, size_t count)
{
    uint64_t most = 1;
    for (size_t i = 0; i < count; i++)
        most = MAX(most, counts[i]);
    return most;
}

struct traffic traffic_count(const struct pane *pane)
{
    size_t width = (size_t)pane->position.viewport.width;
    size_t rows = (size_t)(pane_end_row(pane) - pane->position.top);
    struct traffic traffic = {.total = NEW(uint64_t, width), .by_row = NEW(uint64_t, rows * width)};
    for (size_t i = 0; i < rows; i++)
        count_row(&traffic.by_row[i * width], pane, pane->position.top + (int)i);
    for (size_t i = 0; i < rows * width; i++)
        traffic.total[i % width] += traffic.by_row[i];
    traffic.most_in_total = largest(traffic.total, width);
    traffic.most_in_a_row = largest(traffic.by_row, rows * width);
    return traffic;
}

void traffic_free(struct traffic *traffic)
{
    free(traffic->total);
    free(traffic->by_row);
}
