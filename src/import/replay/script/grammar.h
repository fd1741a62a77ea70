/* What one line of a time-independent trace asks for, in any dialect. */
#pragma once

#include "import/replay/script/script.h"

/* SimGrid writes this for both MPI_ANY_SOURCE and MPI_PROC_NULL. The other special partners and
 * tags are written as simulate/action.h has them. */
enum { ANY_OR_NOBODY = -333 };

/* What decoding noticed about a line. */
struct decode_notes {
    bool incomplete;    /* it failed for want of an argument */
    const char *remark; /* how it was bent to be replayed, or NULL */
    enum anomaly_kind remark_kind;
    bool distorts; /* the times are then not those of the program */
};

/* The message has no file and line yet. */
bool action_decode(const struct script *script, int32_t rank, const struct statement *statement,
                   struct action *action, struct decode_notes *notes, struct error *err);
