/* What an archive that ranklane wrote and its reader agree on. Other tools can ignore all of it. */
#pragma once

#define OWN_CREATOR "ranklane"

/* Properties of the archive. */
#define OWN_SUBSET "RANKLANE::SUBSET"
#define OWN_PREDICTED "RANKLANE::PREDICTED_FOR"
#define OWN_DOUBT "RANKLANE::DOUBT"
#define OWN_PLATFORM "RANKLANE::SIMULATED_ON"
#define OWN_STATES_REQUESTS "RANKLANE::STATES_REQUESTS"
#define OWN_TIME_OF_ZERO "RANKLANE::TIME_OF_ZERO" /* that of the first tick, in nanoseconds */
#define OWN_CAVEAT "RANKLANE::CAVEAT_%zu"

/* The top of the system tree, which stands for the trace's root and so is no container. */
#define OWN_ROOT_NODE "all"

/* The type of container that an accelerator's stream becomes, and is known by again. */
#define STREAM_TYPE "stream"

/* A property of a process. Ranks in an archive have no holes, so this keeps a subset's numbers. */
#define OWN_RANK "ranklane::rank"

/* Attributes of events. The two ends of a message have the same number, since a selection or a
 * trace without tags need not pair by order. */
#define OWN_MESSAGE "ranklane::message"
#define OWN_NOTES "ranklane::notes"
#define OWN_SITE "call site"
#define OWN_COMMUNICATOR "ranklane::communicator" /* of a call that is no collective */

/* What OTF2 has no field for. An unknown tag, size or communicator is written as 0, 0 and the
 * world. */
enum own_note {
    NOTE_UNKNOWN_TAG = 1,
    NOTE_UNKNOWN_SIZE = 2,
    NOTE_UNKNOWN_COMMUNICATOR = 4,
    NOTE_REPAIRED = 8,
    NOTE_EAGER = 16,
    NOTE_NEEDS_RECEIVER = 32,
};
