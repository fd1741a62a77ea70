/* All that the viewer remembers between keys. `control` changes it and `paint` reads it. */
#pragma once

#include "export/export.h"
#include "ui/screen/palette.h"
#include "ui/state/analysis_cache.h"
#include "ui/state/editor.h"
#include "ui/state/lane.h"
#include "ui/state/layout.h"
#include "ui/state/loader.h"
#include "ui/state/panels.h"
#include "ui/state/problems.h"
#include "ui/state/rows.h"
#include "ui/state/viewport.h"

struct cursor {
    time_ns at;
    uint32_t container;
    enum row_kind kind; /* with `item`, tells a sub-row from the container's own */
    uint32_t item;
    struct state_ref state; /* picked by a key; NO_STATE means whichever lies at `at` */
    uint32_t link;          /* likewise, or NO_ID */
};

struct position {
    struct viewport viewport;
    struct cursor cursor;
    int top; /* the first row shown */
};

/* What undo brings back. */
struct undo_entry {
    struct position position;
    bool fit_all;
};

enum arrow_mode { ARROWS_AUTO, ARROWS_ALL, ARROWS_SELECTED, ARROW_MODES };

enum prompt_kind {
    PROMPT_NONE,
    PROMPT_FILTER,
    PROMPT_SEARCH,
    PROMPT_GO,
    PROMPT_EXPORT,
    PROMPT_RERUN,
    PROMPTS
};

struct prompt {
    enum prompt_kind kind;
    const char *title;
    struct buffer advice;
    struct editor editor;
    bool failed, confirming;
    bool changed; /* and not yet followed */
    struct filter_error error;
    struct position before; /* restored, with `filter_before`, on cancelling */
    char *filter_before;
    bool was_zoomed;
    struct export_request export;
    history histories[PROMPTS];
};

/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): there is one, grouped by topic */
struct view {
    const struct trace *trace;
    const char *path; /* of the trace */
    struct loader loader;
    time_ns earlier_elapsed; /* before the first rerun, or 0 */
    struct theme theme;
    struct swatch *swatches;
    struct buffer name;  /* of the file, fit to show */
    uint64_t rank_count; /* in the whole trace */

    struct link_order *link_order;
    struct filtered_trace *filtered;
    struct arrangement arrangement;
    struct rows rows;
    lane_cache lanes;
    int width, height; /* of the window, which may be too small for the layout */
    struct layout layout;

    struct position position;
    ARRAY(struct undo_entry) undo;
    bool marked[2];
    time_ns marks[2]; /* the start and end of a range */
    bool dragging;
    time_ns drag_from;

    enum panel panel;
    struct panels panels;
    struct analysis_cache analyses;
    bool shows_path;          /* the critical one */
    struct cursor root_cause; /* where following a wait last ended */
    struct problem_list problems;
    enum arrow_mode arrows;
    struct progress progress; /* for long work that a key starts */
    bool details_open, help_open, quit;
    int page; /* of the help or the pane; painting keeps it in bounds */
    struct prompt prompt;
    struct buffer note; /* shown until the next key */
    bool note_is_error;
    struct buffer clipboard; /* for the terminal to take */
};

struct view_setup {
    const struct trace *trace;
    const char *path, *filter;
    struct theme theme;
    int width, height;
    struct loader loader;
};

/* NULL if the filter is not valid. The trace and the path must outlive the view. */
struct view *view_new(const struct view_setup *setup, struct filter_error *err);
void view_free(struct view *view);

/* Keeps the filter, the window and the cursor. False, with the view as it was, if the filter fails
 * on the new trace. */
bool view_replace_trace(struct view *view, const struct trace *trace, struct filter_error *err);

void view_resize(struct view *view, int width, int height);

/* Leaves the view as it was if the filter is not valid. */
bool view_set_filter(struct view *view, const char *filter, struct filter_error *err);

/* Sizes everything anew. Unless `zoomed`, it shows the whole run. */
void view_lay_out(struct view *view, bool zoomed);

/* After a change to the arrangement or the pane. */
void view_rearrange(struct view *view);

/* The cursor's row; -1 and NULL when there are no rows. */
int view_row_index(const struct view *view);
const struct row *view_row(const struct view *view);

/* The row after the last one on screen. */
int view_end_row(const struct view *view);

/* Puts the cursor on a row, dropping what was picked, and scrolls to it. */
void view_move_to_row(struct view *view, int row);

/* Scrolls and pans as far as is needed to show the cursor. */
void view_reveal_cursor(struct view *view);

/* Confines the viewport to the trace, and brings the cursor along. */
void view_set_viewport(struct view *view, struct viewport viewport);

bool view_is_zoomed(const struct view *view);

/* The marked range; with one mark, from there to the cursor. False without marks. */
bool view_range(const struct view *view, struct span *range);

/* What the panels count and an export saves: the marked range, or else the time on screen. Returns
 * what to call it. */
const char *view_window(const struct view *view, struct span *window);

/* The same window, or all time if that is the whole run. Returns whether it leaves time out. */
bool view_time_limits(const struct view *view, struct span *limits);

void view_note(struct view *view, bool is_error, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
