/* Fits the profile's names, bars, columns and histogram into the panel. */
#include "ui/panels/profile_state.h"

#include <assert.h>
#include <math.h>

/* A rank's bar has three parts, so it needs more room than an operation's. Past the widest, a name
 * or a bar would only push the figures away. */
enum { NARROWEST_RANK_BAR = 20, NARROWEST_OPERATION_BAR = 10, WIDEST_BAR = 60, WIDEST_NAME = 32 };

/* A call tree or a site needs more room for its names, and is indented by one column a level. */
enum { WIDEST_PLACE = 60, DEEPEST_INDENT = 16 };

/* The histogram takes the lines that the table leaves, within these bounds, once the body is tall
 * enough for both. Its counts are written at its left. */
enum {
    SHORTEST_HISTOGRAM = 6,
    TALLEST_HISTOGRAM = 14,
    HEIGHT_FOR_HISTOGRAM = 12,
    COUNTS_WIDTH = 10
};

/* Past this width buckets take three columns and not two, or each would hold too few calls. */
enum { WIDE_HISTOGRAM = 120 };

const char *profile_panel_label(struct buffer *text, const struct profile_state *state,
                                const struct trace *trace, const struct profile_row *row)
{
    buffer_clear(text);
    if (state->axis == PROFILE_BY_PATH) {
        enum fold fold = state->folds.at[row->id];
        buffer_printf(text, "%*s%s", (int)MIN(row->depth, (uint32_t)DEEPEST_INDENT), "",
                      fold == FOLD_OPEN     ? "▾ "
                      : fold == FOLD_CLOSED ? "▸ "
                                            : "  ");
        buffer_add_text(text, row->depth == 0 && row->is_of_other_threads ? "threads: " : "");
    }
    add_brief_name(text, profile_panel_name(state, trace, row));
    if (state->axis == PROFILE_BY_SITE &&
        site_is_known(profile_row_group(&state->profile, row)->site)) {
        struct site site = profile_row_group(&state->profile, row)->site;
        buffer_add_text(text, site.function ? " in " : " at ");
        site_add_text(
            text, site.function && site.line == 0 ? (struct site){.function = site.function} : site,
            SITE_BRIEF);
    }
    return buffer_text(text);
}

static bool is_known(const profile_rows *rows, const struct profile_column *column)
{
    ARRAY_EACH (row, *rows)
        if (!isnan(column->figure(row)))
            return true;
    return false;
}

static int column_width(const profile_rows *rows, const struct profile_column *column)
{
    double most = 0;
    ARRAY_EACH (row, *rows)
        most = fmax(most, column->figure(row));
    int figure = column->quantity == QUANTITY_TIME
                     ? (int)strlen("1.000 ms")
                     : (int)strlen(quantity_format(column->quantity, most).text);
    return MAX(figure, (int)strlen(column->key)) + 2;
}

/* The sorted column first, then the others by importance while they fit. */
static void choose_columns(struct profile_state *state, int room)
{
    struct profile_columns columns = profile_columns();
    int narrowest_bar = MIN(
        state->axis == PROFILE_BY_RANK ? NARROWEST_RANK_BAR : NARROWEST_OPERATION_BAR, room / 3);
    assert(columns.count <= MOST_COLUMNS);
    room -= narrowest_bar;
    for (int wanted = MOST_COLUMNS; wanted > 0; wanted--) {
        ARRAY_EACH (column, columns) {
            int importance =
                column == state->sorted_by ? MOST_COLUMNS : column->importance[state->axis];
            if (importance != wanted || !is_known(&state->profile.rows, column))
                continue;
            int width = column_width(&state->profile.rows, column);
            if (width <= room)
                room -= state->table.widths[column - columns.at] = width;
        }
    }
    state->table.bar_width = MIN(narrowest_bar + room, WIDEST_BAR);
}

static void plan_table(struct profile_state *state, const struct pane *pane, int height)
{
    struct table_plan *table = &state->table;
    struct grid ruler = theme_ruler(pane->theme);
    int width = pane->layout.width - 2;
    *table = (struct table_plan){
        .name_width = (int)strlen("operation"),
        .height = height,
        .splits_by_mpi =
            state->axis == PROFILE_BY_RANK && pane->document->run->analysis.waits->ranks.count > 0,
    };
    struct buffer label = {0};
    ARRAY_EACH (row, state->profile.rows) {
        if (table->name_width < WIDEST_PLACE)
            table->name_width = MAX(
                table->name_width,
                grid_text_width_up_to(&ruler, profile_panel_label(&label, state, pane->trace, row),
                                      WIDEST_PLACE));
        table->longest_bar =
            fmax(table->longest_bar, table->splits_by_mpi ? row->computing + row->in_mpi
                                                          : profile_panel_bar_length(state, row));
    }
    buffer_free(&label);
    bool has_places = state->axis == PROFILE_BY_PATH || state->axis == PROFILE_BY_SITE;
    table->name_width = MIN(table->name_width, has_places ? MIN(WIDEST_PLACE, width * 2 / 5)
                                                          : MIN(WIDEST_NAME, width / 4)) +
                        1;
    choose_columns(state, width - table->name_width);
}

struct box profile_panel_chart(struct box area)
{
    return (struct box){COUNTS_WIDTH, area.y + 1, area.width - COUNTS_WIDTH - 1, area.height - 3};
}

static void need_histogram(struct profile_state *state, const struct selection *window)
{
    const struct profile_row *row = &state->profile.rows.at[state->current];
    int width = profile_panel_chart(state->histogram_area).width;
    int buckets = MIN(width / (width > WIDE_HISTOGRAM ? 3 : 2), MOST_BUCKETS);
    if (state->has_histogram && state->histogram.buckets == buckets &&
        state->histogram_of == row->id)
        return;
    state->histogram = histogram_make(window, &state->profile.groups, row, buckets);
    state->histogram_of = row->id;
    state->has_histogram = true;
}

void profile_panel_prepare(struct pane *pane)
{
    struct profile_state *state = panel_state(pane);
    struct box body = layout_body(&pane->layout);
    int count = (int)state->profile.rows.count;
    if (count == 0)
        return;
    assert(state->current >= 0 && state->current < count);
    int below = body.height >= HEIGHT_FOR_HISTOGRAM
                    ? CLAMP(body.height - count - 2, SHORTEST_HISTOGRAM, TALLEST_HISTOGRAM)
                    : 0;
    int height = body.height - 1 - below;
    plan_table(state, pane, height);
    state->top = list_scrolled(state->top, state->current, count, height);
    state->histogram_area = (struct box){0};
    if (below > 0) {
        state->histogram_area =
            (struct box){0, body.y + 1 + MIN(height, count + 1), body.width, below + 1};
        need_histogram(state, pane->analyses.window);
    }
}
