/* A loaded trace. It is read-only, and every name in it is clean UTF-8 (base/text.h). */
#pragma once

#include "model/anomaly.h"
#include "model/fields.h"
#include "model/link.h"

enum { ROOT = 0 }; /* the id of the root container, and of its type */
enum { NO_RANK = -1 };

/* Colours are 0xRRGGBB, or this. */
#define NO_RGB UINT32_MAX

enum type_kind { TYPE_CONTAINER, TYPE_STATE, TYPE_EVENT, TYPE_VARIABLE, TYPE_LINK };

struct type {
    const char *name;
    enum type_kind kind;
    uint32_t rgb;
};

enum value_role { VALUE_OTHER, VALUE_CALL, VALUE_COMPUTING };

/* What a state, event or link is called. */
struct value {
    const char *name;
    const char *short_name; /* without PMPI_ and the like */
    uint32_t type, rgb;
    enum value_role role;
    uint32_t display_id; /* the first value with the same short name and colour */
};

/* The nested states of one container and state type. */
struct track {
    uint32_t container, type;
    ARRAY(uint32_t) levels; /* by depth */
    bool has_calls;
};

struct step {
    time_ns at;
    double value;
    double area; /* the integral of the variable up to `at` */
    uint32_t fields;
};

/* A step function. Its last step lasts until its container ends. */
struct variable {
    uint32_t container, type;
    ARRAY(struct step) steps;
    double lowest, highest;
};

struct event {
    time_ns at;
    uint32_t value, fields;
    uint32_t sequence; /* keeps file order among equal times */
};

struct container {
    const char *name;
    const char *label; /* its name, or its path where another container has that name */
    uint32_t type, parent, fields;
    int32_t rank;
    struct span life;
    uint32_t position, subtree; /* it and its descendants are order[position] onwards */
    uint32_t depth;
    ARRAY(uint32_t) tracks; /* those with MPI calls first */
    ARRAY(uint32_t) variables;
    ARRAY(struct event) events; /* by time */
};

struct trace {
    const char *format;
    const char *producer; /* NULL if unknown */
    enum time_unit unit;  /* that the file's times are in */
    struct span span;
    ARRAY(const char *) files; /* all that were read, as they were opened: not clean text */
    const char *platform;      /* what the times were simulated on, or NULL if they were recorded */
    const char *dialect;       /* of a replay, which also counts its actions */
    uint64_t actions;
    bool partial; /* the user stopped the load */

    ARRAY(struct type) types;
    ARRAY(struct value) values;
    ARRAY(struct container) containers;
    uint32_t *order; /* containers as lanes are listed: parents first, ranks by number */
    ARRAY(struct track) tracks;
    ARRAY(struct level) levels;
    size_t state_count;
    ARRAY(struct variable) variables;
    ARRAY(struct link) links;
    ARRAY(struct state_ref)
    posts; /* by link, as far as the importer knows: the call that posted its receive */
    ARRAY(struct link_label) labels;
    struct field_store fields;
    struct anomaly anomalies[ANOMALY_KINDS];
    ARRAY(struct problem) problems; /* by origin */

    struct intern names;
    struct arena keys;
};

/* One state, gathered from its columns. */
struct state {
    struct span span;
    uint32_t container, value, depth;
    uint32_t opening, closing; /* user fields */
    bool unfinished;
    struct state_ref ref;
};

struct state trace_state(const struct trace *trace, struct state_ref state);

static inline uint32_t trace_state_value(const struct trace *trace, struct state_ref state)
{
    const struct level *level = &trace->levels.at[state.level];
    return level->paths.at[level->path[state.index]].value;
}

static inline const char *trace_value_type_name(const struct trace *trace, uint32_t value)
{
    return trace->types.at[trace->values.at[value].type].name;
}

/* The state that encloses this one, or NO_STATE. */
struct state_ref trace_state_parent(const struct trace *trace, struct state_ref state);

/* The start's label, completed with what only the end knows. */
struct link_label trace_link_label(const struct trace *trace, const struct link *link);

struct span trace_step_span(const struct trace *trace, const struct variable *variable,
                            size_t step);

/* The step that holds the instant, or NULL. */
const struct step *trace_step_at(const struct trace *trace, const struct variable *variable,
                                 time_ns at);

/* The mean over the part of `span` where the variable has a value. False if there is none. */
bool trace_variable_mean(const struct trace *trace, const struct variable *variable,
                         struct span span, double *mean);

uint64_t trace_anomaly_count(const struct trace *trace);

/* A deadlock or a cut, which cause others; else the first problem, else NULL. */
const struct problem *trace_main_problem(const struct trace *trace);

/* How messages call a file: "-" is standard input. */
const char *path_display_name(const char *path);

static inline const char *trace_file_name(const struct trace *trace, uint32_t file)
{
    return path_display_name(trace->files.at[file]);
}

void trace_free(struct trace *trace);
