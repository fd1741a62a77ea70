/* Seeded random inputs that both smpirun and ranklane can replay. Seed with random_seed first. */
#pragma once

#include "support/sample.h"

/* The first kinds are clusters and routed zones. The further ones follow them: Cluster and Vivaldi
 * zones, bypass routes, and hosts with overheads of their own. */
enum { PLATFORM_KINDS = 8, FURTHER_PLATFORM_KINDS = 4 };

/* Writes platform.xml and hostfile, which may put several ranks on a host. */
void write_random_platform(int kind, int ranks);

/* Writes actions.txt and its index, index.txt. It cannot deadlock, and avoids ties between ranks
 * over SimGrid's shared counters and over wildcards. */
void write_random_actions(int ranks);

/* --cfg options: algorithms, and with `tuned` thresholds, overheads and network settings too. */
char *random_settings(int ranks, bool tuned);

#define PICK(...)                                                                                  \
    (((const char *[]){__VA_ARGS__})[random_below(COUNT_OF(((const char *[]){__VA_ARGS__})))])
