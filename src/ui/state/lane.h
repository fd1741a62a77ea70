/* What each column of a row shows, before any colour is chosen. */
#pragma once

#include "analysis/waits.h"
#include "ui/state/rows.h"
#include "ui/state/viewport.h"

struct lane_cell {
    bool alive;      /* some container of the row exists then */
    uint32_t value;  /* that holds most of the time, or NO_ID if most lies outside any state */
    uint32_t second; /* where states crowd and `value` is NO_ID: the largest, or NO_ID */
    double second_share;
    uint32_t tick; /* a value too short to fill a cell, or NO_ID */
    bool is_pure;  /* the value holds nearly all of it */
    bool waits;    /* the value is a call, and most of the time in calls is waiting */
    bool begins;   /* another state starts here, though the value may stay the same */
};

/* One cell for each column of the viewport. The caller frees them. `waits` may be NULL. */
struct lane_cell *lane_cells(struct filtered_trace *filtered, const struct waits *waits,
                             const struct row *row, struct viewport viewport);

struct cached_lane {
    struct row row;
    struct viewport viewport;
    bool knows_waits;
    bool is_draft; /* its cells are those of two of the row's lanes */
    struct lane_cell *cells;
};

/* By line of the screen, for one filtered trace: most keys leave the lanes as they were. */
typedef ARRAY(struct cached_lane) lane_cache;

/* Gives the first lines the cells of these rows. A variable's row gets none. With `may_draft`, rows
 * of more lanes than a frame has the time for get a draft, which later calls replace. */
void lane_cache_fill(lane_cache *cache, struct filtered_trace *filtered, const struct waits *waits,
                     const struct row *rows, size_t count, struct viewport viewport,
                     bool may_draft);
bool lane_cache_has_drafts(const lane_cache *cache);
void lane_cache_clear(lane_cache *cache);
