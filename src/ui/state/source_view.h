/* The source file that a pane last showed, kept from one frame to the next. */
#pragma once

#include "analysis/source/listing.h"

struct pane;

/* Where the user says that the sources are now. A later folder goes before an earlier one. */
typedef ARRAY(char *) source_folders;

/* Zeroed, it holds nothing. */
struct source_view {
    struct listing listing;
    struct site site; /* that the source panel was opened on */
    size_t came_from; /* the panel that was open then */
    int current;      /* the index of its picked line; -1 for that of the site */
};

/* The site's file, with its times under the pane's filter. NULL if the site has no source, or the
 * user stops the work. */
const struct listing *source_view_need(struct pane *pane, struct site site);
