/* What an archive that ranklane wrote and its reader agree on. Other tools can ignore all of it. */
#pragma once

#include "model/notes.h"

#define OWN_CREATOR "ranklane"

/* Properties of the archive. */
static inline const char *own_note_property(enum note note)
{
    return (const char *const[NOTES]){"RANKLANE::SUBSET",     "RANKLANE::PREDICTED_FOR",
                                      "RANKLANE::UNFINISHED", "RANKLANE::DEADLOCK",
                                      "RANKLANE::DISTORTED",  "RANKLANE::DOUBT"}[note];
}
#define OWN_PLATFORM "RANKLANE::SIMULATED_ON"
#define OWN_STATES_REQUESTS "RANKLANE::STATES_REQUESTS"
#define OWN_UNSTATED_SENDS "RANKLANE::UNSTATED_SENDS"
#define OWN_PLAIN_GAPS "RANKLANE::PLAIN_GAPS"
#define OWN_TIME_OF_ZERO "RANKLANE::TIME_OF_ZERO" /* that of the first tick, in nanoseconds */
#define OWN_CAVEAT "RANKLANE::CAVEAT_%zu"

/* The top of the system tree, which stands for the trace's root and so is no container. */
#define OWN_ROOT_NODE "all"

/* The type of container that a process becomes, and is known by again. */
#define PROCESS_TYPE "process"

/* A region's description is one of these and the name of its type of state. Without the first, a
 * region of the paradigm USER is a plain state, and one of MPI is a call. */
#define OWN_FUNCTION "function in "
#define OWN_STATE "state in "

/* Properties of a location: its first and last tick. Only a process has a ProgramBegin. */
#define OWN_BEGIN "ranklane::begin"
#define OWN_END "ranklane::end"

/* A property of a process. Ranks in an archive have no holes, so this keeps a subset's numbers. */
#define OWN_RANK "ranklane::rank"

/* Attributes of events. The two ends of a message have the same number, since a selection or a
 * trace without tags need not pair by order. */
#define OWN_MESSAGE "ranklane::message"
#define OWN_NOTES "ranklane::notes"
#define OWN_SITE "call site"
#define OWN_LINE "ranklane::line" /* of a replayed action, which is no line of the program */
#define OWN_COMMUNICATOR "ranklane::communicator" /* of a call that is no collective */

/* A call's peer: its role, and above those bits its rank plus one. Then its tag. */
#define OWN_PEER "ranklane::peer"
#define OWN_PEER_TAG "ranklane::peer_tag"
enum { OWN_PEER_ROLE_BITS = 4 };

/* What OTF2 has no field for. An unknown tag, size or communicator is written as 0, 0 and the
 * world. */
enum event_note {
    NOTE_UNKNOWN_TAG = 1,
    NOTE_UNKNOWN_SIZE = 2,
    NOTE_UNKNOWN_COMMUNICATOR = 4,
    NOTE_REPAIRED = 8,
    NOTE_EAGER = 16,
    NOTE_NEEDS_RECEIVER = 32,
};
