#include "ui/control/arrivals.h"
#include "workspace/command_line.h"

#include <unistd.h>

/* A new trace would be analysed anew before it could be drawn. */
static bool shows_analysis(const struct pane *pane)
{
    return pane->panel != TIME_LINE || pane->pair || pane->shows_path ||
           show_needs_waits(pane->show);
}

static bool is_at_end(const struct pane *pane)
{
    const struct position *position = &pane->position;
    return position->cursor.at >= pane->filtered.extent.to - position->viewport.cell;
}

static void move_to_end(struct pane *pane)
{
    struct cursor *cursor = &pane->position.cursor;
    cursor->at = MAX(pane->filtered.extent.from, pane->filtered.extent.to - 1);
    cursor->state = NO_STATE;
    cursor->link = NO_ID;
    pane_reveal_cursor(pane);
}

void arrivals_note_end(struct pane *pane)
{
    if (pane->document->feed)
        return;
    if (pane->trace->partial)
        pane_note(pane, "Stopped: this is only the first part of the trace.");
    struct buffer hint = {0};
    command_line_add_replay_hint(&hint, pane->document->run);
    if (hint.length == 0)
        command_line_add_lanes_hint(&hint, pane->document->run);
    if (pane->note.length == 0)
        pane_note(pane, "%s", buffer_text(&hint));
    buffer_free(&hint);
}

static void note_news(struct pane *pane, const struct feed_news *news)
{
    if (news->is_restart)
        pane_note(pane, "The file was replaced or cut short, so it is read from its start.");
    arrivals_note_end(pane);
}

/* A filter may name something that is still to come, so only the whole trace can overrule it. */
static bool replace(struct app *app, const struct feed_news *news)
{
    struct document *document = app->documents.at[0];
    enum trace_change change = news->is_restart ? TRACE_REPLACED : TRACE_GREW;
    struct filter_error err;

    if (!app_replace_run(app, document, news->run, change, &err)) {
        if (document->feed)
            return false;
        pane_clear_filter(app->panes.at[0]);
        pane_warn(app->panes.at[0], "Filter cleared: %s", err.error.message);
        app_replace_run(app, document, news->run, change, &err);
    }

    return true;
}

static bool adopt(struct app *app, const struct feed_news *news)
{
    struct document *document = app->documents.at[0];
    struct pane *pane = app->panes.at[0];
    bool starts_over = !app->is_touched || pane->trace->state_count == 0 || news->is_restart;
    bool stays_at_end = news->status.follows && (starts_over || is_at_end(pane));
    document->loaded_share = news->status.follows ? 0 : news->share;
    bool is_replaced = replace(app, news);
    run_release(news->run);
    if (!is_replaced)
        return false;
    if (starts_over)
        pane_start_over(pane);
    if (stays_at_end)
        move_to_end(pane);
    note_news(pane, news);
    return true;
}

void arrivals_start(struct app *app, struct feed *feed, const struct feed_news *first)
{
    struct document *document = app->documents.at[0];
    document->feed = feed;
    document->loading = first->status;
    document->loaded_share = first->status.follows ? 0 : first->share;
    app->wake = dup(feed_wake(feed));
    pane_start_over(app_pane(app));
    if (first->status.follows)
        move_to_end(app_pane(app));
}

/* A prompt remembers places in the trace that it was opened on. */
bool arrivals_take(struct app *app)
{
    struct document *document = app->documents.at[0];
    if (!document->feed || app->prompt.kind != PROMPT_NONE)
        return false;
    struct feed_news news =
        feed_take(document->feed, document_is_small(document) || !shows_analysis(app->panes.at[0]));
    document->loading = news.status;
    app->quit |= news.status.phase == FEED_FAILED;
    if (news.status.phase == FEED_DONE)
        document->feed = NULL;
    return news.run && adopt(app, &news);
}
