#include "ui/state/source_view.h"

#include "ui/state/pane.h"

const struct listing *source_view_need(struct pane *pane, struct site site)
{
    struct listing *listing = &pane->source.listing;
    if (!site_has_source(site) || !analysis_cache_need_waits(pane))
        return NULL;
    if (listing->file == site.file)
        return listing;
    struct watch watch = watch_start(pane->document->progress, "Adding up", 1);
    struct paths folders = {(const char *const *)pane->folders->at, pane->folders->count};
    listing_free(listing);
    *listing = listing_open(pane->trace, site.file, folders, SOURCES_ANYWHERE);
    listing_measure(listing, pane->document->run->analysis.waits, pane->filtered.selection, &watch);
    if (watch.is_stopped)
        listing_free(listing);
    return analysis_cache_unless_stopped(pane, !watch.is_stopped) ? listing : NULL;
}
