/* What a .pcf file calls the numbers of a Paraver trace, and a .row file its hosts. */
#pragma once

#include "base/intern.h"
#include "base/pair_map.h"

/* Zeroed, it knows only MPI's calls. */
struct labels {
    struct intern keys, texts;
    ARRAY(uint32_t) text_of; /* by key */
    struct pair_map list_of; /* by event type: the list of values that it shares with others */
    uint32_t list_count;
};

/* False if the file cannot be read to its end. */
bool labels_read_pcf(struct labels *labels, const char *path);
bool labels_read_row(struct labels *labels, const char *path);
void labels_free(struct labels *labels);

/* Each is empty if there is none. */
struct slice label_of_state(const struct labels *labels, int64_t state);
struct slice label_of_type(const struct labels *labels, int64_t type);
struct slice label_of_value(const struct labels *labels, int64_t type, int64_t value);
struct slice label_of_node(const struct labels *labels, int64_t node);

/* Extrae's name for a call, without MPI_, for a trace that has lost its .pcf. Empty if unknown. */
struct slice usual_call_name(int64_t value);
