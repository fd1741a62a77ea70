#include "ui/paint/painters.h"

#include "ui/state/arrows.h"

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

static void count_row(uint64_t *counts, const struct surface *surface, int row)
{
    struct lanes lanes = surface_row(surface, row)->lanes;
    for (uint32_t position = lanes.first; position < lanes.last; position++) {
        uint32_t container = arrows_container(surface->view, row, position);
        for (enum side side = SEND; container != NO_ID && side <= RECEIVE; side++)
            count_ends(counts, &surface->filtered->links->lists[container][side],
                       surface->viewport);
    }
}

static uint64_t largest(const uint64_t *counts, size_t count)
{
    uint64_t most = 1;
    for (size_t i = 0; i < count; i++)
        most = MAX(most, counts[i]);
    return most;
}

/* Only into blank cells, so that the selected arrows stay whole. */
static void paint_strip(struct surface *surface, int y, const uint64_t *counts, double scale,
                        struct pen pen)
{
    for (int column = 0; column < surface->viewport.width; column++) {
        int x = surface->layout->lanes.x + column;
        if (grid_at(surface->grid, x, y)->glyph == ' ')
            surface_gauge(surface, (struct box){x, y, 1, 1}, (double)counts[column] * scale, pen);
    }
}

void paint_traffic(struct surface *surface)
{
    const struct layout *layout = surface->layout;
    if (layout->traffic < 0)
        return;
    size_t width = (size_t)surface->viewport.width;
    size_t rows = (size_t)(surface->end_row - surface->first_row);
    uint64_t *by_row = NEW(uint64_t, rows * width);
    uint64_t *total = NEW(uint64_t, width);
    for (size_t i = 0; i < rows; i++)
        count_row(&by_row[i * width], surface, surface->first_row + (int)i);
    for (size_t i = 0; i < rows * width; i++)
        total[i % width] += by_row[i];

    struct box label = surface_label_line(surface, layout->traffic);
    grid_write(surface->grid, &label, "traffic", surface->theme->quiet);
    paint_strip(surface, layout->traffic, total, 7.0 / 8 / (double)largest(total, width),
                surface->theme->chart);
    double scale = 4.0 / 8 / (double)largest(by_row, rows * width);
    for (size_t i = 0;
         surface->hidden_arrows > 0 && !surface->path && layout->pitch > 1 && i < rows; i++)
        paint_strip(surface, surface_bar(surface, surface->first_row + (int)i).y - 1,
                    &by_row[i * width], scale, surface->theme->chart);
    free(by_row);
    free(total);
}
