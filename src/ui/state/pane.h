/* One look at a document: a filter, a stretch of time, a cursor and an open panel. */
#pragma once

#include "ui/state/analysis_cache.h"
#include "ui/state/backlog.h"
#include "ui/state/document.h"
#include "ui/state/editor.h"
#include "ui/state/heat_view.h"
#include "ui/state/lane.h"
#include "ui/state/layout.h"
#include "ui/state/overall_mix.h"
#include "ui/state/rows.h"
#include "ui/state/source_view.h"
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

enum range_end { RANGE_START, RANGE_END, RANGE_ENDS };

/* With more lanes than this, scrolling gives no overview, so a trace opens with all in view. */
enum { MANY_LANES = 256 };

/* The time line is the first row of the table of panels. */
enum { TIME_LINE = 0 };

/* What one panel keeps in one pane. Only that panel's file knows the type. */
struct panel_slot {
    void *state;
    void (*release)(void *state); /* frees what the state points to; may be NULL */
};

/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): there are few, grouped by topic */
struct pane {
    struct document *document;
    const struct trace *trace;     /* the document's */
    const struct theme *theme;     /* the app's */
    history *filter_history;       /* the app's: a filter that a key replaces can be recalled */
    const source_folders *folders; /* the app's */
    struct run_pair *pair;         /* the app's, if this pane is compared with another; else NULL */

    struct box box; /* on the screen; it may be too small for the layout */
    bool is_hidden; /* behind another pane */
    struct layout layout;
    int label_width; /* that its own rows need */
    struct filtered_trace filtered;
    struct backlog backlog;
    struct analysis_cache analyses;
    struct arrangement arrangement;
    struct rows rows;
    lane_cache lanes;
    struct overall_mix overall;
    bool has_drafts; /* in the frame that was last prepared */
    enum show show;
    uint32_t counter; /* that SHOW_COUNTER shows */
    struct heat_view heat;
    struct source_view source;

    struct position position;
    struct position awaited; /* where it goes once it has the filter that it waits for */
    bool has_awaited;
    struct cursor first_cursor; /* where it was put on opening */
    ARRAY(struct undo_entry) undo;
    bool marked[RANGE_ENDS];
    time_ns marks[RANGE_ENDS];
    bool dragging;
    time_ns drag_from;

    enum arrow_mode arrows;
    bool shows_path;          /* the critical one */
    struct cursor root_cause; /* where following a wait last ended */
    bool details_open;
    int details_page; /* preparing a frame keeps it in bounds */

    size_t panel;                         /* the open one, as its row in the table of panels */
    ARRAY(struct panel_slot) panel_slots; /* by that row */

    struct buffer note; /* shown until the next key */
    bool note_is_error;
};

struct pane_setup {
    struct document *document;
    const char *filter;
    struct box box;
    const struct theme *theme;
    history *filter_history;
    const source_folders *folders;
};

/* NULL if the filter is not valid. */
struct pane *pane_new(const struct pane_setup *setup, struct filter_error *err);
void pane_free(struct pane *pane);

enum trace_change { TRACE_REPLACED, TRACE_GREW };

/* Takes over its own filter applied to another trace, and keeps the window and the cursor. Call it
 * just before the document changes to that trace. */
void pane_move_to_trace(struct pane *pane, struct filtered_trace filtered,
                        enum trace_change change);

/* Arranges it as if it had just been opened. The filter and what the lanes show stay. */
void pane_start_over(struct pane *pane);

void pane_set_box(struct pane *pane, struct box box);

/* pane_filter.c. Leaves the pane as it was if the filter is not valid. A large trace may get it
 * only in a later frame. */
bool pane_set_filter(struct pane *pane, const char *filter, struct filter_error *err);

/* Gives it that filter if it is ready. With `waits`, it waits for that. */
void pane_settle_filter(struct pane *pane, bool waits);

/* Goes there as soon as it has that filter. */
void pane_return_to(struct pane *pane, struct position position);

/* Clears the filter, which the prompt can then recall. */
void pane_clear_filter(struct pane *pane);

/* States of many lanes start out merged. */
void pane_set_show(struct pane *pane, enum show show);

static inline bool pane_has_chart(const struct pane *pane)
{
    return pane->filtered.has_calls && !pane->shows_path && !document_is_growing(pane->document);
}

/* Those under the lanes, for the first finding or the comparison. */
int pane_finding_lines(const struct pane *pane);

/* Sizes everything anew. Unless `zoomed`, it shows the whole run. */
void pane_lay_out(struct pane *pane, bool zoomed);

/* After a change to the arrangement, or opening or closing the details. */
void pane_rearrange(struct pane *pane);

/* Sorts the lanes by a measure of that span, or with SHOW_AUTO by their place in the trace. The
 * waits must be known if the measure needs them. */
void pane_sort(struct pane *pane, enum show measure, struct span span);

/* The cursor's row; -1 and NULL when there are no rows. */
int pane_row_index(const struct pane *pane);
const struct row *pane_row(const struct pane *pane);

/* The row after the last one on screen. */
int pane_end_row(const struct pane *pane);

/* Puts the cursor on a row, dropping what was picked, and scrolls to it. */
void pane_move_to_row(struct pane *pane, int row);

/* Scrolls and pans as far as is needed to show the cursor. */
void pane_reveal_cursor(struct pane *pane);

/* Confines the viewport to the trace, and brings the cursor along. */
void pane_set_viewport(struct pane *pane, struct viewport viewport);

bool pane_is_zoomed(const struct pane *pane);

/* False if start-up and shut-down are too short to be worth leaving out, or the filter picks a
 * time. A pair's focus holds those of both runs. */
bool pane_find_focus(const struct pane *pane, struct span *focus);

/* It shows the whole run where it has no focus. */
void pane_show_focus(struct pane *pane);
bool pane_shows_focus(const struct pane *pane);

/* The time that it can show. Panes that are tied have the same length, which is the longer of
 * theirs. While a trace loads, it reaches to where the run is expected to end. */
struct span pane_extent(const struct pane *pane);

/* The marked range; with one mark, from there to the cursor. False without marks. */
bool pane_range(const struct pane *pane, struct span *range);

/* What the panels count and an export saves: the marked range, or else the time on screen. Returns
 * what to call it. */
const char *pane_window(const struct pane *pane, struct span *window);

/* The same window, or all time if that is the whole run. Returns whether it leaves time out. */
bool pane_time_limits(const struct pane *pane, struct span *limits);

/* These two replace the hints until the next key. A warning is shown as an error. */
void pane_note(struct pane *pane, const char *format, ...) __attribute__((format(printf, 2, 3)));
void pane_warn(struct pane *pane, const char *format, ...) __attribute__((format(printf, 2, 3)));
