/* The analyses behind the panels, each made when it is first shown and kept while it holds. */
#pragma once

#include "analysis/diagnosis.h"
#include "analysis/histogram.h"
#include "analysis/matrix.h"

struct view;

/* Zeroed, it holds nothing. */
struct analysis_cache {
    /* Of the trace. */
    struct waits *waits;
    bool tried_instant;
    time_ns instant_elapsed;
    /* Of the filter. */
    struct diagnosis *diagnosis;
    /* Of the filter and the window. */
    struct span limits;
    struct selection *window;
    bool has_profile;
    profile_rows profile;
    struct histogram histogram; /* no buckets if there is none */
    uint32_t histogram_of;
    struct matrix matrix;
    struct heat_map heat_map;
    int heat_map_room;
};

/* Those that return false were stopped by the user, and have left a note. */
bool analysis_cache_need_waits(struct view *view);

/* The second run of a replay is made only `with_instant_run`. */
bool analysis_cache_need_diagnosis(struct view *view, bool with_instant_run);

/* Sorted as the panel asks. */
bool analysis_cache_need_profile(struct view *view);
bool analysis_cache_need_heat_map(struct view *view, int room);

/* Of a row of the profile. */
const struct histogram *analysis_cache_histogram(struct view *view, const struct profile_row *row,
                                                 int buckets);

void analysis_cache_drop_profile(struct analysis_cache *analyses);

/* Call before the filtered trace goes. */
void analysis_cache_drop_diagnosis(struct analysis_cache *analyses);
void analysis_cache_free(struct analysis_cache *analyses);
