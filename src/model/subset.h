/* What an exported subset and its reader agree on. */
#pragma once

#include "base/slice.h"

/* The first line: "# ranklane-subset VERSION time-unit UNIT". Paje itself declares no unit.
 * In such a file a value made of blanks only, or of nothing, is written with one blank more,
 * since pj_dump cannot read "". So is a type called 0, which it takes for the root. */
#define SUBSET_MARK "ranklane-subset"
#define SUBSET_UNIT "time-unit"
#define SUBSET_TYPE_ZERO "0 "

enum { SUBSET_VERSION = 2 };

/* A comment "# simulated-on PLATFORM" follows if the times are simulated. */
#define SUBSET_PLATFORM "simulated-on"

/* A platform's details follow its name in brackets. */
static inline struct slice subset_platform_name(struct slice platform)
{
    const char *details = memmem(platform.at, platform.length, " (", strlen(" ("));
    return (struct slice){platform.at, details ? (size_t)(details - platform.at) : platform.length};
}

/* Stands for the filter in a file of version 1, which does not say what it leaves out. */
#define SUBSET_UNKNOWN_FILTER "unknown"

/* User fields of a replayed call: the rank of its root, and the line that it came from. */
#define SUBSET_ROOT_FIELD "Root"
#define SUBSET_ACTION_FILE_FIELD "File"
#define SUBSET_ACTION_LINE_FIELD "Line"

/* The type and values of the links that are one-sided transfers. */
#define ONE_SIDED_TYPE "one-sided"
#define ONE_SIDED_PUT "put"
#define ONE_SIDED_GET "get"

/* Paje has no place for MPI's facts, so they stand in comments that start with this. */
#define FACT_MARK "#:"
#define FACT_UNKNOWN "-"

/* These are about the whole file. So are "subset FILTER", "predicted CHANGES", "deadlock TEXT", and
 * "unfinished", "distorted" and "doubt" with a clause, which are the notes of model/notes.h. */
#define FACT_CAVEAT "caveat"                 /* SENTENCE */
#define FACT_REQUESTS "requests"             /* they are stated, so none is to be guessed */
#define FACT_UNSTATED_SENDS "unstated-sends" /* but those of sends are */
#define FACT_PLAIN_GAPS "plain-gaps"         /* time between states is computing */
#define FACT_COMMUNICATOR "communicator"     /* NAME RANK...; they are numbered from 0 */
#define FACT_FIRST_GROUP "first-group" /* COUNT; the last communicator is an intercommunicator */

/* These are about the record that follows. */
#define FACT_FUNCTION "function"   /* [FILE LINE] */
#define FACT_REGION "region"       /* PARADIGM ROLE, by OTF2's numbers */
#define FACT_COMPUTING "computing" /* whatever its name */
#define FACT_CALL "call"           /* COMMUNICATOR ROOT [FILE LINE] */
#define FACT_SIZES "sizes"         /* SENT RECEIVED, by a member of a collective */
#define FACT_PEER "peer"           /* ROLE RANK TAG, by the numbers of enum peer_role */
#define FACT_POSTS "posts"         /* REQUEST */
#define FACT_COMPLETES "completes" /* REQUEST */
#define FACT_ON "on"               /* COMMUNICATOR */
#define FACT_REPAIRED "repaired"
#define FACT_REQUEST "request" /* REQUEST [eager|rendezvous] */

#define PROTOCOL_EAGER "eager"
#define PROTOCOL_RENDEZVOUS "rendezvous"
