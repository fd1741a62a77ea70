/* Where each rank stands at the end of a run that did not end, and who waits for whom.
 * docs/analysis.md says when that counts as stuck. */
#pragma once

#include "analysis/findings/finding.h"

/* A silence is no sign of a hang unless it lasts this long, and so many times the longest call that
 * ended. */
enum { LEAST_PATIENCE_NS = 1000000000, PATIENCE_IN_CALLS = 2 };

typedef ARRAY(uint32_t) standing_list; /* indexes among the standstill's ranks */

enum stance {
    STANCE_COMPUTING,
    STANCE_IN_CALL, /* for which the trace names nobody that is missing */
    STANCE_WAITING,
    STANCE_FINISHED, /* it has reached Finalize, or called Abort */
};

struct standing {
    int32_t rank;
    uint32_t container;    /* of the call, or else the rank's lane */
    struct state_ref call; /* the open one, or the last */
    enum stance stance;
    struct span silence; /* from the rank's last entry or exit to its end */
    struct call_peer peer;
    uint32_t gathering; /* the collective that it waits in, or NO_ID */
    uint32_t awaited;   /* the rank that it waits for, or one of them; or NO_ID */
    uint32_t place;     /* that it shares with the ranks that stand in the same call */
    bool has_threads;   /* that call MPI too */
    bool is_in_cycle, is_culprit;
};

/* A collective that some members have entered, and others have not. */
struct gathering {
    uint32_t communicator, position;
    standing_list missing;
};

struct differing_call {
    uint32_t rank;
    struct state_ref call;
};

/* The first collective on a communicator for which its members make different calls. */
struct disagreement {
    uint32_t communicator, position;
    ARRAY(struct differing_call) calls; /* empty if there is none */
};

struct standstill {
    const struct trace *trace;
    ARRAY(struct standing) ranks;
    struct pair_map index_of; /* by rank */
    ARRAY(standing_list) places;
    ARRAY(struct gathering) gatherings;
    struct disagreement disagreement;
    time_ns patience;       /* a longer silence is unlike anything that the run did before */
    standing_list culprits; /* the members of cycles, and the ranks that never came. Empty unless it
                               is stuck */
};

/* It has no ranks for a run that ended, or whose end the trace does not hold. */
struct standstill standstill_find(const struct mpi_facts *facts);
void standstill_free(struct standstill *standstill);

/* gatherings.c: sets `gathering` and `awaited` of the ranks in collectives, and the disagreement.
 */
void standstill_find_gatherings(struct standstill *s, const struct mpi_facts *facts);

/* story.c */
void standstill_find_places(struct standstill *s);

/* What the ranks at one place do. */
struct place_words {
    struct buffer who;              /* "ranks 0-1,3" */
    struct buffer where;            /* "Recv at halo.c:31" */
    struct buffer why;              /* "wait for rank 2" */
    const struct standing *speaker; /* the member that those are true of */
    bool is_cause; /* all its members are culprits. A collective of many seldom is, even in a cycle
                    */
};

struct place_words standstill_describe_place(const struct standstill *s, size_t place);

static inline void place_words_free(struct place_words *words)
{
    buffer_free(&words->who);
    buffer_free(&words->where);
    buffer_free(&words->why);
}

/* Appends whole sentences on who waits for whom. */
void standstill_describe(struct buffer *out, const struct standstill *s);

/* For a run that is stuck. */
struct finding standstill_finding(const struct standstill *s);
