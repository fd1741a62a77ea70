/* Shows a trace while it is loading or being followed. */
#pragma once

#include "ui/state/app.h"

/* The app's first document then grows with the feed, which must outlive it. `first` is the news
 * that its trace came from. */
void arrivals_start(struct app *app, struct feed *feed, const struct feed_news *first);

/* Call before each frame. True if the document has a new trace. A failed load ends the app. */
bool arrivals_take(struct app *app);

/* Says so if the pane's trace is only a first part, and no more will come. */
void arrivals_note_end(struct pane *pane);
