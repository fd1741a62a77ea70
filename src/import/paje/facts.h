/* Reads the MPI facts that our own exports keep in comments. model/subset.h lists them. */
#pragma once

#include "base/pair_map.h"
#include "model/build/builder.h"

struct paje;

/* A request is put together from the records that give its number. */
struct numbered_request {
    struct request request;
    uint32_t link; /* NO_ID for a collective's */
    enum side side;
};

struct request_use {
    uint32_t request;
    enum { USE_POSTS, USE_COMPLETES, USE_LINK } kind;
};

/* Zeroed, it is ready. */
struct stated_facts {
    uint32_t communicator_count;
    ARRAY(struct numbered_request) requests;
    struct pair_map request_of; /* by its number */

    bool are_pending; /* what follows is about the next record */
    struct call_details details;
    bool is_repaired;
    enum value_role role;
    struct region_kind region;
    struct buffer source_file;
    uint32_t source_line;
    ARRAY(struct request_use) uses;
};

/* `text` follows the mark. */
void facts_read(struct paje *paje, struct slice text);

void facts_apply_to_value(struct paje *paje, uint32_t value);
void facts_apply_to_state(struct paje *paje, struct state_ref state);

/* A link's half takes these two, before and after it is added. */
void facts_apply_to_label(const struct paje *paje, struct link_label *label);
void facts_apply_to_link(struct paje *paje, uint32_t link, enum side side);

/* States the requests, and frees all. */
void facts_finish(struct paje *paje);
