#include "ui/state/app.h"

#include "base/text.h"

#include <assert.h>
#include <unistd.h>

static struct box box_of_pane(const struct app *app, size_t index, size_t count)
{
    size_t lines = (size_t)MAX(app->height - FOOTER_LINES, 0);
    int top = (int)(lines * index / count);
    int bottom = (int)(lines * (index + 1) / count);
    return (struct box){0, top, app->width, bottom - top};
}

/* A pair's panels show both runs, and a low screen has room for only one time line. */
static bool focus_takes_all(const struct app *app)
{
    return app_const_pane(app)->pair && (app_const_pane(app)->panel != TIME_LINE ||
                                         app->height < RUNS * SMALLEST_PANE_HEIGHT + FOOTER_LINES);
}

static void place_panes(struct app *app)
{
    bool is_solo = focus_takes_all(app);
    for (size_t i = 0; i < app->panes.count; i++) {
        struct pane *pane = app->panes.at[i];
        pane->is_hidden = is_solo && i != app->focused;
        pane_set_box(pane, is_solo && !pane->is_hidden ? box_of_pane(app, 0, 1)
                                                       : box_of_pane(app, i, app->panes.count));
    }
}

void app_settle_filters(struct app *app, bool waits)
{
    ARRAY_EACH (pane, app->panes)
        if (*pane != pair_tied(app_pane(app))) /* its leader settles both */
            pane_settle_filter(*pane, waits);
}

void app_settle_panes(struct app *app)
{
    place_panes(app);
    pair_follow(app_pane(app));
}

struct document *app_add_document(struct app *app, struct run *run)
{
    struct document *document = document_new(run, &app->theme);
    document->progress = app->progress;
    /* NOLINTNEXTLINE(bugprone-sizeof-expression): the elements are pointers */
    ARRAY_PUSH(app->documents, document);
    return document;
}

struct pane *app_add_pane(struct app *app, struct document *document, const char *filter,
                          struct filter_error *err)
{
    struct pane_setup setup = {.document = document,
                               .filter = filter,
                               .box = box_of_pane(app, app->panes.count, app->panes.count + 1),
                               .theme = &app->theme,
                               .folders = &app->folders,
                               .filter_history = &app->prompt.histories[PROMPT_FILTER]};
    struct pane *pane = pane_new(&setup, err);
    if (pane) {
        /* NOLINTNEXTLINE(bugprone-sizeof-expression): the elements are pointers */
        ARRAY_PUSH(app->panes, pane);
        place_panes(app);
    }
    return pane;
}

static void match_colors(struct app *app)
{
    const struct document *first = app->pair.panes[RUN_A]->document;
    struct document *second = app->pair.panes[RUN_B]->document;
    memory_free(second->swatches);
    second->swatches =
        palette_make_beside(second->trace, first->trace, first->swatches, &app->theme);
}

/* Runs are often kept as one name in two folders. */
static void tell_names_apart(struct document *first, struct document *second)
{
    struct document *both[RUNS] = {first, second};
    bool are_confusable = strcmp(buffer_text(&first->name), buffer_text(&second->name)) == 0 &&
                          strcmp(document_path(first), document_path(second)) != 0;
    for (int run = RUN_A; are_confusable && run < RUNS; run++) {
        buffer_clear(&both[run]->name);
        text_add_clean(&both[run]->name, slice_of(document_path(both[run])));
    }
}

void app_open_second(struct app *app, struct run *run)
{
    struct filter_error err;
    app_close_second(app);
    struct pane *first = app_pane(app);
    bool shows_all = pane_shows_focus(first) || !pane_is_zoomed(first);
    struct document *document = app_add_document(app, run);
    struct pane *second = app_add_pane(app, document, first->filtered.filter, &err);
    if (!second) {
        pane_clear_filter(first);
        second = app_add_pane(app, document, "", &err);
    }
    app->pair.panes[RUN_A] = first;
    app->pair.panes[RUN_B] = second;
    first->pair = second->pair = &app->pair;
    first->panel = TIME_LINE;
    match_colors(app);
    tell_names_apart(first->document, document);
    pane_rearrange(second);
    pane_rearrange(first);
    if (shows_all)
        pane_show_focus(first);
    app_settle_panes(app);
}

void app_close_second(struct app *app)
{
    if (!app->pair.panes[RUN_B])
        return;
    assert(app->panes.count == RUNS && app->documents.count == RUNS);
    struct pane *first = app->pair.panes[RUN_A];
    pair_drop_comparisons(&app->pair);
    app->pair.panes[RUN_A] = app->pair.panes[RUN_B] = NULL;
    pane_free(app->panes.at[--app->panes.count]);
    document_free(app->documents.at[--app->documents.count]);
    app->focused = 0;
    first->pair = NULL;
    first->panel = TIME_LINE;
    place_panes(app);
    pane_rearrange(first);
}

struct app *app_open(const struct app_setup *setup, struct filter_error *err)
{
    struct app *app = NEW(struct app, 1);
    *app = (struct app){
        .theme = setup->theme, .width = setup->width, .height = setup->height, .wake = -1};
    struct document *document = app_add_document(app, setup->run);
    struct pane *pane = app_add_pane(app, document, setup->filter, err);
    if (pane) {
        pane_set_show(pane, setup->show);
        return app;
    }
    app_free(app);
    return NULL;
}

static void free_prompt(struct prompt *prompt)
{
    for (size_t kind = 0; kind < PROMPTS; kind++)
        history_free(&prompt->histories[kind]);
    editor_free(&prompt->editor);
    buffer_free(&prompt->advice);
    memory_free(prompt->filter_before);
}

void app_free(struct app *app)
{
    pair_drop_comparisons(&app->pair);
    ARRAY_EACH (pane, app->panes)
        pane_free(*pane);
    ARRAY_EACH (document, app->documents)
        document_free(*document);
    if (app->wake >= 0)
        close(app->wake);
    ARRAY_FREE(app->panes);
    ARRAY_FREE(app->documents);
    ARRAY_FREE(app->targets);
    free_prompt(&app->prompt);
    key_value_list_free(&app->help);
    buffer_free(&app->clipboard);
    ARRAY_EACH (folder, app->folders)
        memory_free(*folder);
    ARRAY_FREE(app->folders);
    memory_free(app->edit.path);
    memory_free(app);
}

struct pane *app_pane(struct app *app)
{
    return app->panes.at[app->focused];
}

const struct pane *app_const_pane(const struct app *app)
{
    return app->panes.at[app->focused];
}

void app_focus(struct app *app, size_t pane)
{
    assert(pane < app->panes.count);
    assert(app->prompt.kind == PROMPT_NONE);
    app->focused = pane;
}

bool app_is_busy(const struct app *app)
{
    ARRAY_EACH (document, app->documents)
        if ((*document)->feed || run_collect((*document)->run))
            return true;
    ARRAY_EACH (pane, app->panes)
        if ((*pane)->backlog.job || (*pane)->has_drafts)
            return true;
    return false;
}

void app_look_for_sources(struct app *app, const char *folder)
{
    if (folder)
        ARRAY_PUSH(app->folders, memory_string(folder));
    ARRAY_EACH (pane, app->panes)
        listing_free(&(*pane)->source.listing);
}

void app_resize(struct app *app, int width, int height)
{
    app->width = width;
    app->height = height;
    place_panes(app);
}

void app_set_progress(struct app *app, struct progress progress)
{
    app->progress = progress;
    ARRAY_EACH (document, app->documents)
        (*document)->progress = progress;
}

struct pane_move {
    struct pane *pane;
    struct filtered_trace filtered;
};

bool app_replace_run(struct app *app, struct document *document, struct run *run,
                     enum trace_change change, struct filter_error *err)
{
    ARRAY(struct pane_move) moves = {0};
    bool valid = true;
    for (size_t i = 0; valid && i < app->panes.count; i++) {
        struct pane_move move = {.pane = app->panes.at[i]};
        if (move.pane->document != document)
            continue;
        pane_settle_filter(move.pane, true);
        valid = filtered_trace_make(
            &move.filtered, run_select(run, move.pane->filtered.filter, app->progress, err));
        if (valid)
            ARRAY_PUSH(moves, move);
    }
    ARRAY_EACH (move, moves) {
        if (valid)
            pane_move_to_trace(move->pane, move->filtered, change);
        else
            filtered_trace_free(&move->filtered);
    }
    if (valid)
        document_set_run(document, run, &app->theme);
    if (valid && app->pair.panes[RUN_B])
        match_colors(app);
    ARRAY_FREE(moves);
    return valid;
}
