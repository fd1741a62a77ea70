#include "ui/draw.h"

#include "ui/control/prompt.h"
#include "ui/help.h"
#include "ui/hints.h"
#include "ui/paint/painters.h"
#include "ui/panels/panel.h"
#include "ui/tabs.h"

/* The panes share the lines evenly, so each needs as many as the smallest pane. A pair
 * makes do with one. */
static int height_needed(const struct app *app)
{
    return (app_const_pane(app)->pair ? 1 : (int)app->panes.count) * SMALLEST_PANE_HEIGHT +
           FOOTER_LINES;
}

static bool is_too_small(const struct app *app)
{
    return app->width < SMALLEST_WIDTH || app->height < height_needed(app);
}

void draw_prepare(struct app *app)
{
    ARRAY_EACH (pane, app->panes)
        (*pane)->has_drafts = false;
    app_settle_filters(app, false);
    prompt_settle(app);
    app_settle_panes(app);
    /* All are updated first, since one may find the waits of a document that others show too. */
    ARRAY_EACH (pane, app->panes)
        panel_update(*pane);
    app_settle_panes(app); /* a panel may have closed */
    if (is_too_small(app))
        return;
    if (app->help_open) {
        help_prepare(app);
        return;
    }
    ARRAY_EACH (pane, app->panes)
        if (!(*pane)->is_hidden)
            panel_prepare(*pane);
}

static void paint_too_small(struct surface *surface, const struct app *app)
{
    int y = (app->height - 1) / 2;
    surface_write_centred(surface, y, "Window too small", surface->theme->title);
    surface_write_centred(surface, y + 1,
                          surface_text(surface, "%dx%d needed", SMALLEST_WIDTH, height_needed(app)),
                          PLAIN_PEN);
}

/* A pane is painted on a grid of its own, so that nothing of it can reach outside its box. */
static void paint_pane(struct surface *screen, const struct pane *pane, bool has_prompt)
{
    struct grid grid = {0};
    grid_reset(&grid, pane->box.width, pane->box.height, screen->grid->ascii);
    struct surface surface = surface_begin(&grid, screen->targets, pane);
    surface.has_focus = pane == screen->pane;
    surface.has_prompt = has_prompt && (surface.has_focus || pair_run_of(pane) == RUN_B);
    paint_header(&surface);
    if (pane->layout.tabs >= 0)
        tabs_paint(&surface);
    panel_paint(&surface);
    surface_end(&surface);
    grid_paste(screen->grid, pane->box.x, pane->box.y, &grid);
    grid_free(&grid);
}

static void paint_panes(struct surface *screen, const struct app *app)
{
    bool has_prompt = app->prompt.kind != PROMPT_NONE;
    for (size_t i = 0; i < app->panes.count; i++)
        if (!app->panes.at[i]->is_hidden)
            paint_pane(screen, app->panes.at[i], has_prompt);
    if (has_prompt)
        paint_prompt(screen, &app->prompt);
    else
        hints_paint(screen);
}

click_targets draw_paint(struct grid *grid, const struct app *app)
{
    click_targets targets = {0};
    grid_reset(grid, app->width, app->height, app->theme.glyph_set == GLYPHS_ASCII);
    struct surface screen = surface_begin(grid, &targets, app_const_pane(app));
    if (is_too_small(app))
        paint_too_small(&screen, app);
    else if (app->help_open)
        help_paint(&screen, app);
    else
        paint_panes(&screen, app);
    surface_end(&screen);
    return targets;
}
