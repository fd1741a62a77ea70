/* Goes through everything in a selection, container by container and then link by link. */
#pragma once

#include "export/output.h"
#include "model/selection.h"

/* Each function writes one row, and may be NULL. Spans arrive clipped to the window. */
struct listing {
    void *context;
    void (*container)(void *context, const struct container *container, struct span life);
    void (*state)(void *context, const struct state *state);
    void (*step)(void *context, const struct variable *variable, const struct step *step,
                 struct span span);
    void (*event)(void *context, const struct container *container, const struct event *event);
    void (*link)(void *context, const struct link *link); /* paired ones only */
};

void listing_write(const struct listing *listing, const struct selection *selection,
                   struct output *output);
