/* What an exported Paje subset and its reader agree on. */
#pragma once

/* The first line: "# ranklane-subset VERSION time-unit UNIT". Paje itself declares no unit.
 * In such a file a value made of blanks only, or of nothing, is written with one blank more,
 * since pj_dump cannot read "". So is a type called 0, which it takes for the root. */
#define SUBSET_MARK "ranklane-subset"
#define SUBSET_UNIT "time-unit"
#define SUBSET_TYPE_ZERO "0 "

/* A comment "# simulated-on PLATFORM" follows if the times are simulated. */
#define SUBSET_PLATFORM "simulated-on"

/* On a collective call, the user field that gives the rank of its root. */
#define SUBSET_ROOT_FIELD "Root"

enum { SUBSET_VERSION = 1 };
