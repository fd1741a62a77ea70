/* A source file, with each line's time and waiting in the margin. */
#include "ui/panels/source.h"

#include "base/text.h"
#include "ui/control/prompt.h"
#include "ui/paint/painters.h"

struct source_state {
    int top;
    struct box lines;
};

bool source_is_known(const struct pane *pane)
{
    return pane->document->has_sources;
}

static bool is_open(const struct pane *pane)
{
    return panel_is_open(pane, &source_panel);
}

/* It gives the keys to the pane whose run has that site. */
static struct site picked_site(struct app *app)
{
    struct pane *pane = app_pane(app);
    panel_update(pane);
    const struct panel *panel = panels[pane->panel];
    const struct finding *finding = panel->finding ? panel->finding(&pane) : NULL;
    if (pane != app_pane(app)) {
        pane->panel = app_pane(app)->panel;
        app_pane(app)->panel = TIME_LINE;
        app_focus(app, (size_t)pair_run_of(pane));
    }
    return finding ? finding->site : panel->site ? panel->site(pane) : (struct site){0};
}

static void explain_lack(struct pane *pane, struct site site)
{
    struct buffer name = {0};
    site_add_text(&name, site, SITE_BRIEF);
    if (site.function)
        pane_note(pane,
                  "The trace has no source line for %s. Build that with -g, and record again.",
                  buffer_text(&name));
    else
        pane_note(pane, source_is_known(pane) ? "Nothing with a source line is picked here."
                                              : "This trace has no source lines. ranklane record "
                                                "keeps them for a program that is built with -g.");
    buffer_free(&name);
}

void source_toggle(struct app *app, int unused)
{
    (void)unused;
    if (is_open(app_pane(app))) {
        app_pane(app)->panel = app_pane(app)->source.came_from;
        return;
    }
    struct site site = picked_site(app);
    struct pane *pane = app_pane(app);
    if (!site_has_source(site)) {
        explain_lack(pane, site);
        return;
    }
    pane->source.site = site;
    pane->source.came_from = pane->panel;
    pane->source.current = -1;
    panel_open(pane, &source_panel);
}

void source_edit(struct app *app, int unused)
{
    if (!is_open(app_pane(app)))
        source_toggle(app, unused);
    struct pane *pane = app_pane(app);
    panel_update(pane);
    if (!is_open(pane) || pane->source.listing.lines.count == 0)
        return;
    memory_free(app->edit.path);
    app->edit.path = memory_string(pane->source.listing.path);
    app->edit.line = (size_t)pane->source.current + 1;
}

static bool update(struct pane *pane)
{
    struct source_view *view = &pane->source;
    struct source_state *state = panel_state(pane);
    const struct listing *listing = source_view_need(pane, view->site);
    if (listing && listing->lines.count > 0 && view->current < 0) {
        view->current = (int)listing_index_of(listing, pane->trace, view->site);
        state->top = view->current - layout_list(&pane->layout).height / 2;
    }
    return listing != NULL;
}

static void move(struct pane *pane, int lines)
{
    int count = (int)pane->source.listing.lines.count;
    if (count > 0)
        pane->source.current = CLAMP(pane->source.current + lines, 0, count - 1);
}

static bool pick(struct pane *pane, int item)
{
    pane->source.current = item;
    return false;
}

static bool is_costlier(const struct listed_line *a, const struct listed_line *b)
{
    return a->time != b->time ? a->time > b->time : a < b;
}

/* It goes through the lines by their time, and starts again after the last. */
static void go_to_costly(struct pane *pane, int direction)
{
    const struct listing *listing = &pane->source.listing;
    const struct listed_line *next = NULL;
    const struct listed_line *first = NULL;
    bool falls = direction > 0;
    ARRAY_EACH (line, listing->lines) {
        const struct listed_line *current = &listing->lines.at[pane->source.current];
        if (line->time <= 0 || line->begins_function || line == current)
            continue;
        first = !first || is_costlier(line, first) == falls ? line : first;
        if (is_costlier(current, line) == falls && (!next || is_costlier(line, next) == falls))
            next = line;
    }
    if (first)
        pane->source.current = (int)((next ? next : first) - listing->lines.at);
    else
        pane_note(pane, "No other line of this file has any time.");
}

static void prepare(struct pane *pane)
{
    struct source_state *state = panel_state(pane);
    const struct listing *listing = &pane->source.listing;
    struct grid ruler = theme_ruler(pane->theme);
    struct box body = layout_body(&pane->layout);
    int above = 1 + grid_text_height(&ruler, buffer_text(&listing->problem), body.width - 2);
    state->lines = (struct box){0, body.y + above, body.width, MAX(body.height - above, 1)};
    int context = state->lines.height / 4;
    int count = (int)listing->lines.count;
    for (int side = -1; side <= 1; side += 2)
        state->top =
            list_scrolled(state->top, CLAMP(pane->source.current + side * context, 0, count - 1),
                          count, state->lines.height);
}

static void paint(struct surface *surface, const void *own)
{
    const struct source_state *state = own;
    const struct source_view *view = &surface->pane->source;
    const struct listing *listing = &view->listing;
    struct box body = layout_body(surface->layout);
    struct box foot = surface_line(surface, surface->layout->detail);
    grid_write_paragraph(surface->grid, (struct box){1, body.y, body.width - 2, body.height},
                         buffer_text(&listing->problem), surface->theme->error);
    if (listing->lines.count == 0) {
        grid_write_short(surface->grid, &(struct box){1, state->lines.y, body.width - 2, 1},
                         "Press w to say where the sources are now.", PLAIN_PEN);
        return;
    }
    paint_listing_title(surface, listing, state->lines.y - 1);
    paint_listing(surface, listing, state->lines, state->top, view->current);
    for (int i = 0; i < state->lines.height && state->top + i < (int)listing->lines.count; i++)
        surface_add_target(surface, (struct box){0, state->lines.y + i, body.width, 1},
                           state->top + i);
    buffer_clear(&surface->text);
    text_add_clean(&surface->text, slice_of(listing->path));
    buffer_printf(&surface->text, ":%d", view->current + 1);
    paint_name(surface, &foot, buffer_text(&surface->text), surface->theme->accent);
}

// clang-format off
static const struct action actions[] = {
    {.keys = {'E'}, .hint = {.text = "edit"}},
    {.keys = {'n'}, .help = "Next, previous costly line", .run = go_to_costly, .argument = 1,
     .hint = {.text = "costly line"}},
    {.keys = {'N'}, .is_counterpart = true, .run = go_to_costly, .argument = -1},
    {.keys = {'w'}, .help = "Say where the sources are", .run_in_app = prompt_open,
     .argument = PROMPT_SOURCES, .hint = {.text = "find the file"}},
};
// clang-format on

const struct panel source_panel = {
    .title = "Source",
    .scope = SCOPE_FILE,
    .actions = ACTION_TABLE(actions),
    .applies = is_open,
    .state_size = sizeof(struct source_state),
    .update = update,
    .prepare = prepare,
    .paint = paint,
    .move = move,
    .pick = pick,
};
