/* Goes through everything in a selection, container by container and then link by link. */
#pragma once

#include "export/output.h"
#include "model/query/selection.h"

/* Each function writes one row, and may be NULL. Spans arrive clipped to the window. */
struct record_visitor {
    void *context;
    void (*container)(void *context, const struct container *container, struct span life);
    void (*state)(void *context, const struct state *state);
    void (*step)(void *context, const struct variable *variable, struct step step,
                 struct span span);
    void (*event)(void *context, uint32_t container, struct event event);
    void (*link)(void *context, uint32_t id, const struct link *link); /* paired ones only */
};

void visit_records(const struct record_visitor *visitor, const struct selection *selection,
                   struct output *output);

/* A message that an export can draw: both of its ends are selected. */
static inline bool is_exported_arrow(const struct selection *selection, const struct link *link)
{
    return link_is_paired(link) && link_is_drawn(selection->trace, link) &&
           selection_has_link(selection, link);
}

struct exported_lanes {
    ARRAY(uint32_t) containers; /* in the order of the lanes; the caller frees them */
    uint64_t arrows;
};

/* The selected containers that have states, events in the window, or an end of such an arrow. */
struct exported_lanes exported_lanes(const struct selection *selection);
