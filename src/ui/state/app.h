/* All that the viewer remembers between keys: its documents, the panes that look at them, and what
 * the panes share. */
#pragma once

#include "ui/screen/key_value_list.h"
#include "ui/state/click_target.h"
#include "ui/state/pair.h"
#include "ui/state/prompt.h"

struct app {
    struct theme theme;
    int width, height;        /* of the terminal */
    struct progress progress; /* watches long work that a key starts */
    int wake;                 /* an eventfd that tells of news from another thread, or -1 */

    ARRAY(struct document *) documents;
    ARRAY(struct pane *) panes; /* from top to bottom; there is at least one */
    size_t focused;             /* the pane that gets the keys */
    struct run_pair pair;       /* its panes are NULL unless two runs are compared */

    struct prompt prompt;
    bool help_open, quit;
    bool is_touched;            /* by a key or the mouse */
    int help_page;              /* preparing a frame keeps it in bounds */
    struct key_value_list help; /* as last prepared */
    click_targets targets;      /* of the frame on screen */
    struct buffer clipboard;    /* for the terminal to take */
    source_folders folders;
    struct {
        char *path; /* NULL unless the editor is to be opened */
        size_t line;
    } edit;
};

struct app_setup {
    struct run *run;
    const char *filter;
    enum show show;
    struct theme theme;
    int width, height;
};

/* An app with one pane on one document. NULL if the filter is not valid. Each document takes its
 * own hold on its run. */
struct app *app_open(const struct app_setup *setup, struct filter_error *err);
void app_free(struct app *app);

/* The app owns the document. Nothing shows it until it has a pane. */
struct document *app_add_document(struct app *app, struct run *run);

/* Adds a pane below the others, and shares the lines out evenly. The focus stays. NULL if the
 * filter is not valid. */
struct pane *app_add_pane(struct app *app, struct document *document, const char *filter,
                          struct filter_error *err);

/* Compares the first pane's run with this one, in place of any that it was compared with. */
void app_open_second(struct app *app, struct run *run);
void app_close_second(struct app *app);

/* The panes take the filters that are done. With `waits`, that is all that were asked for. */
void app_settle_filters(struct app *app, bool waits);

/* Call after every event and before every frame. It makes a tied pane follow, and shares the lines
 * out. */
void app_settle_panes(struct app *app);

/* The focused pane, to change or only to read. */
struct pane *app_pane(struct app *app);
const struct pane *app_const_pane(const struct app *app);

/* No prompt may be open, since that belongs to the pane that had the focus. */
void app_focus(struct app *app, size_t pane);

/* A thread is loading or analysing, and freeing the app would have to wait for it. */
bool app_is_busy(const struct app *app);

/* The panes look for their sources anew. With NULL, no folder is added. */
void app_look_for_sources(struct app *app, const char *folder);

void app_resize(struct app *app, int width, int height);
void app_set_progress(struct app *app, struct progress progress);

/* Every pane on the document keeps its filter, window and cursor. False, with nothing changed, if
 * one of their filters fails on the new trace. */
bool app_replace_run(struct app *app, struct document *document, struct run *run,
                     enum trace_change change, struct filter_error *err);
