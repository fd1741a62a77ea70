/* Tells the builder what the ranks do, in the terms of SimGrid's own Paje traces. */
#pragma once

#include "import/replay/script/action.h"

enum { STATE_SCHEMAS = 12 };

struct recorder {
    struct builder *builder;
    uint32_t first_rank; /* its container; the others follow */
    uint32_t rank_type, state_type, link_type, event_type;
    uint32_t *values; /* by verb, once used */
    uint32_t message_value;
    uint32_t rank_schema, link_schema, state_schemas[STATE_SCHEMAS];

    uint64_t messages;
    struct buffer text;
};

/* Where in the program an action comes from; no file if that is unknown. */
struct location {
    const char *file;
    int64_t line;
};

struct message {
    int32_t source, destination, tag;
    int64_t bytes;
};

struct recorder recorder_new(struct builder *builder);
void recorder_free(struct recorder *recorder);

/* In the order of the ranks. */
void recorder_add_rank(struct recorder *recorder, int32_t rank, const char *host,
                       const char *actor);
void recorder_end_rank(struct recorder *recorder, int32_t rank, double now);

void recorder_enter(struct recorder *recorder, int32_t rank, double now,
                    const struct action *action, struct location location);
void recorder_leave(struct recorder *recorder, int32_t rank, double now);

/* Returns the link, for recorder_receive. */
uint32_t recorder_send(struct recorder *recorder, double now, struct message message);
/* The call that the rank is in, for recorder_receive's `post`. */
struct state_ref recorder_call(const struct recorder *recorder, int32_t rank, double now);
void recorder_receive(struct recorder *recorder, double now, uint32_t link, struct message message);

void recorder_mark(struct recorder *recorder, int32_t rank, double now, const char *text);

/* Placed on the rank's lane. */
void recorder_report(struct recorder *recorder, int32_t rank, double now, struct problem problem);
