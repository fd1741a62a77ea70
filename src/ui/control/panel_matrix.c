#include "ui/control/panel_internal.h"

static void find_hottest(struct view *view)
{
    const struct heat_map *map = &view->analyses.heat_map;
    struct panels *panels = &view->panels;
    for (int cell = map->size * map->size; cell-- > 0;) {
        if (map->cells[cell].amounts[panels->measure] == map->most[panels->measure] &&
            map->cells[cell].amounts[MEASURE_MESSAGES] > 0) {
            panels->sender = cell / map->size;
            panels->receiver = cell % map->size;
        }
    }
}

static bool prepare(struct view *view)
{
    if (!analysis_cache_need_heat_map(view, panels_heat_map_room(&view->layout)))
        return false;
    if (!view->panels.has_chosen_pair)
        find_hottest(view);
    return true;
}

static void move_by(struct view *view, int lines, int columns)
{
    struct panels *panels = &view->panels;
    panels->sender = CLAMP(panels->sender + lines, 0, view->analyses.heat_map.size - 1);
    panels->receiver = CLAMP(panels->receiver + columns, 0, view->analyses.heat_map.size - 1);
    panels->has_chosen_pair |= lines != 0 || columns != 0;
}

static void move(struct view *view, int lines)
{
    move_by(view, lines, 0);
}

static bool pick(struct view *view, int item)
{
    int size = MAX(view->analyses.heat_map.size, 1);
    bool again = item == view->panels.sender * size + view->panels.receiver;
    move_by(view, item / size - view->panels.sender, item % size - view->panels.receiver);
    return again;
}

static const struct container *lane_at(const struct view *view, size_t place)
{
    return trace_container(view->trace, view->analyses.matrix.lanes.at[place]);
}

/* "0-3,7". False if some lane has no rank. */
static bool add_ranks(struct buffer *list, const struct view *view, struct index_range lanes)
{
    for (size_t first = lanes.first, last = first; first < lanes.last; first = ++last) {
        while (last + 1 < lanes.last &&
               (int64_t)lane_at(view, last + 1)->rank - lane_at(view, last)->rank == 1)
            last++;
        if (lane_at(view, first)->rank == NO_RANK)
            return false;
        buffer_printf(list, "%s%d", list->length > 0 ? "," : "", lane_at(view, first)->rank);
        if (last > first)
            buffer_printf(list, "-%d", lane_at(view, last)->rank);
    }
    return true;
}

static void add_names(struct buffer *list, const struct view *view, struct index_range lanes)
{
    for (size_t place = lanes.first; place < lanes.last; place++) {
        buffer_add_text(list, list->length > 0 ? "|^" : "^");
        filter_add_literal(list, lane_at(view, place)->label);
        buffer_add_byte(list, '$');
    }
}

static void filter_to_pair(struct view *view)
{
    const struct heat_map *map = &view->analyses.heat_map;
    const struct panels *panels = &view->panels;
    if (map->size == 0)
        return;
    struct index_range first =
        heat_map_lanes(map, &view->analyses.matrix, MIN(panels->sender, panels->receiver));
    struct index_range second =
        heat_map_lanes(map, &view->analyses.matrix, MAX(panels->sender, panels->receiver));
    second.first = MAX(second.first, first.last);
    struct buffer list = {0};
    struct buffer terms = {0};
    if (add_ranks(&list, view, first) && add_ranks(&list, view, second)) {
        filter_add_term(&terms, "rank", buffer_text(&list));
        filter_add_term(&terms, "peer", buffer_text(&list));
    } else {
        buffer_clear(&list);
        add_names(&list, view, first);
        add_names(&list, view, second);
        filter_add_term(&terms, "container", buffer_text(&list));
    }
    panel_narrow(view, buffer_text(&terms));
    buffer_free(&list);
    buffer_free(&terms);
}

static bool handle(struct view *view, uint32_t key)
{
    if (key == 'b')
        view->panels.measure = (view->panels.measure + 1) % MEASURES;
    else if (key == K_RIGHT || key == 'l' || key == K_LEFT || key == 'h')
        move_by(view, 0, key == K_LEFT || key == 'h' ? -1 : 1);
    else
        return false;
    return true;
}

const struct panel_keys matrix_keys = {prepare, move, pick, filter_to_pair, handle};
