/* What one line of a time-independent trace asks for, in any dialect. */
#pragma once

#include "import/replay/script/script.h"
#include "model/build/matcher.h"

/* As traces write them. */
enum {
    ANY_OR_NOBODY = -333, /* SimGrid writes this for both MPI_ANY_SOURCE and MPI_PROC_NULL */
    ANY_TAG = -444,
    ANY_SOURCE = -555,
    NOBODY = -666,
};

enum { UNKNOWN_SIZE = -1 };

struct action {
    const struct verb *verb;
    struct origin origin;
    int32_t source, destination, tag; /* of a message, or of the request that a wait names */
    int32_t root;
    int64_t count, element_bytes; /* what is sent, to each peer */
    const double *counts;         /* by rank, where that differs between peers */
    int64_t room_bytes;           /* of a receive, or UNKNOWN_SIZE */
    double amount;                /* flops, seconds, or a location's line */
    const char *source_file;      /* of a location */
    bool incomplete;              /* it failed for want of an argument */
    bool probes;                  /* a receive that waits to see the message first */
    bool takes_latest;            /* a wait or test that names no request */

    const char *remark; /* how it was bent to be replayed, or NULL */
    enum anomaly_kind remark_kind;
};

/* The message has no file and line yet. */
bool action_decode(const struct script *script, int32_t rank, const struct statement *statement,
                   struct action *action, struct error *err);

static inline int64_t action_bytes(const struct action *action)
{
    return action->count * action->element_bytes;
}

/* What goes to, or is owned by, one rank. */
static inline int64_t action_count_of(const struct action *action, int32_t rank)
{
    return action->counts ? (int64_t)action->counts[rank] : action->count;
}
