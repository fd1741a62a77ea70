/* A filter or a heat map that a pane has been asked for, and that a thread is still working out.
 * Meanwhile the pane shows what it did before, and says so. */
#pragma once

#include "analysis/heat/heat.h"
#include "ui/state/filtered_trace.h"

/* Zeroed, it holds nothing. */
struct backlog {
    char *filter;             /* that was asked for last; NULL if the pane has it */
    struct selection *queued; /* that filter's, while the thread is busy with an earlier request */
    struct heat_request heat_of_filter;
    struct backlog_job *job;
    struct filter_error failure; /* of the filter that was taken last, if it has no selection */
    struct heat *heat;           /* made, and not yet taken */
};

/* Everywhere here, `wake` is an eventfd to write to when a thread is done. With -1, the call waits
 * until then. */

/* Takes a selection that has only been begun. NULL withdraws the last request. */
void backlog_ask_for_filter(struct backlog *backlog, struct selection *selection,
                            struct heat_request heat); /* for SHOW_STATES, no heat is made */

/* Moves the work on. True if no filter is still to be waited for. */
bool backlog_filter_is_ready(struct backlog *backlog, int wake);

/* Likewise, but true if the filter that was asked for is done, and now the caller's. */
bool backlog_take_filter(struct backlog *backlog, int wake, struct filtered_trace *filtered);

/* NULL until it is done. The selection must be the one that the pane has. */
struct heat *backlog_take_heat(struct backlog *backlog, int wake, const struct selection *selection,
                               struct heat_request request);

/* "filtering", "measuring" or NULL. */
const char *backlog_word(const struct backlog *backlog);

/* Waits for the thread, and drops all that has been asked for. */
void backlog_clear(struct backlog *backlog);
