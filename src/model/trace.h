/* A loaded trace. It never changes once it is built, and every name in it is clean UTF-8
 * (base/text.h). */
#pragma once

#include "base/intern.h"
#include "base/paths.h"
#include "model/anomaly.h"
#include "model/fields.h"
#include "model/link.h"
#include "model/link_order.h"
#include "model/operation.h"

#include <stdatomic.h>

enum { ROOT = 0 }; /* the id of the root container, and of its type */
enum { NO_RANK = -1 };

/* Where we name a rank ourselves, its number follows this. */
#define RANK_PREFIX "rank-"

/* The types of container that are a rank's device and its streams, and so none of its threads. */
#define ACCELERATOR_TYPE "accelerator"
#define STREAM_TYPE "stream"

/* The variables of a thread that say for what share of the time it had a core, and was ready
 * without one. */
#define ON_CORE_TYPE "on a core"
#define WITHOUT_CORE_TYPE "waiting for a core"

/* Colours are 0xRRGGBB, or this. */
#define NO_RGB UINT32_MAX

enum type_kind { TYPE_CONTAINER, TYPE_STATE, TYPE_EVENT, TYPE_VARIABLE, TYPE_LINK };

struct type {
    const char *name;
    enum type_kind kind;
    uint32_t rgb;
};

enum value_role {
    VALUE_OTHER,
    VALUE_CALL,
    VALUE_COMPUTING,
    VALUE_SLEEPING,
    VALUE_FUNCTION, /* a frame of a call stack that is no MPI call */
    VALUE_FLUSH,    /* the tracer held the program up, to write its buffer */
    VALUE_GAP,      /* the tracer was switched off */
};

/* The paradigm and the role that an OTF2 archive gave a region, by OTF2's numbers. They are only
 * kept for exports. Both are 0 if there were none. */
struct region_kind {
    uint8_t paradigm, role;
};

/* What a state, event or link is called. */
struct value {
    const char *name;
    const char *short_name; /* without PMPI_ and the like */
    const char
        *call_alias; /* what the file called it besides, if only that shows it to be a call */
    uint32_t type;
    uint32_t rgb;      /* as the file gives it */
    uint32_t tool_rgb; /* as the tools that usually write such a state would give it */
    enum value_role role;
    enum operation operation; /* OP_NONE unless its role is VALUE_CALL */
    enum operation resembles; /* the same, or the call that another state is named after */
    uint32_t display_id;      /* the first value with the same short name and colour */
    const char *source_file;  /* where a function is defined, or NULL */
    uint32_t source_line;     /* 0 if unknown */
    struct region_kind region;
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
    struct table steps STORAGE;
    double lowest, highest;
};

struct event {
    time_ns at;
    uint32_t value, fields;
};

/* These two are rows as they are. */
extern const struct row_layout step_layout, event_layout;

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
    struct table events STORAGE; /* by time */
};

struct trace {
    const char *format;
    const char *producer; /* NULL if unknown */
    enum time_unit unit;  /* that the file's times are in */
    struct span span;
    ARRAY(const char *) files; /* all that were read, as they were opened: not clean text */
    uint32_t first_input;      /* the files before it were read when the trace was converted */
    const char *platform;      /* what the times were simulated on, or NULL if they were recorded */
    const char *platform_name; /* the same without its details */
    bool is_replay;            /* we simulated it */
    const char *dialect;       /* of a replay's actions */
    uint64_t actions;
    bool has_plain_gaps; /* time between states is computing, even where some computing has a state
                          */
    bool partial;        /* the load was stopped, or is still going on */
    const char *subset, *predicted, *distortion, *doubt; /* see model/notes.h */

    /* A copy takes over the members above as they are. */
    struct table links STORAGE;
    struct text_table keys STORAGE;
    struct link_order *link_order STORAGE;
    struct anomaly anomalies[ANOMALY_KINDS];

    ARRAY(struct type) types STORAGE;
    ARRAY(struct value) values STORAGE;
    ARRAY(uint32_t) used_values; /* those that some state has, level by level */
    ARRAY(struct container) containers STORAGE;
    uint32_t *order STORAGE; /* containers as lanes are listed: parents first, ranks by number */
    ARRAY(struct track) tracks STORAGE;
    ARRAY(struct level) levels STORAGE;
    size_t state_count;
    ARRAY(struct variable) variables STORAGE;

    ARRAY(struct link_label) labels STORAGE;
    struct mpi_records *mpi STORAGE; /* see model/mpi.h */
    struct field_store fields;
    ARRAY(struct problem) problems; /* by origin, but damage comes first */

    struct intern names;
    struct arena paths;
    struct store *store STORAGE;
    struct mapped_file *file STORAGE; /* that its tables lie in, or NULL */
    void (*close_file)(struct mapped_file *file) STORAGE;
    struct trace *lender STORAGE;  /* whose texts and sealed blocks it shares, or NULL */
    atomic_uint borrowers STORAGE; /* it is freed with the last of them */
};

/* One state, gathered from its columns. */
struct state {
    struct span span;
    uint32_t container, value, depth;
    uint32_t opening, closing; /* user fields */
    bool unfinished;
    struct state_ref ref;
};

STORAGE_ACCESS_BEGIN

/* Definitions are few, and are handed out by address. States, links, events and steps come by the
 * million, and are handed out by value. */

static inline uint32_t trace_type_count(const struct trace *trace)
{
    return (uint32_t)trace->types.count;
}

static inline const struct type *trace_type(const struct trace *trace, size_t id)
{
    return &trace->types.at[id];
}

static inline uint32_t trace_value_count(const struct trace *trace)
{
    return (uint32_t)trace->values.count;
}

static inline const struct value *trace_value(const struct trace *trace, size_t id)
{
    return &trace->values.at[id];
}

static inline uint32_t trace_container_count(const struct trace *trace)
{
    return (uint32_t)trace->containers.count;
}

static inline const struct container *trace_container(const struct trace *trace, size_t id)
{
    return &trace->containers.at[id];
}

static inline uint32_t trace_track_count(const struct trace *trace)
{
    return (uint32_t)trace->tracks.count;
}

static inline const struct track *trace_track(const struct trace *trace, size_t id)
{
    return &trace->tracks.at[id];
}

static inline uint32_t trace_level_count(const struct trace *trace)
{
    return (uint32_t)trace->levels.count;
}

static inline const struct level *trace_level(const struct trace *trace, size_t id)
{
    return &trace->levels.at[id];
}

static inline uint32_t trace_variable_count(const struct trace *trace)
{
    return (uint32_t)trace->variables.count;
}

static inline const struct variable *trace_variable(const struct trace *trace, size_t id)
{
    return &trace->variables.at[id];
}

static inline uint32_t trace_label_count(const struct trace *trace)
{
    return (uint32_t)trace->labels.count;
}

static inline const struct link_label *trace_label(const struct trace *trace, size_t id)
{
    return &trace->labels.at[id];
}

/* The container at a position in the order of the lanes. */
static inline uint32_t trace_container_at(const struct trace *trace, size_t position)
{
    return trace->order[position];
}

static inline uint32_t trace_link_count(const struct trace *trace)
{
    return (uint32_t)trace->links.count;
}

/* States and links, which the time and memory of an analysis follow. */
static inline uint64_t trace_record_count(const struct trace *trace)
{
    return trace->state_count + trace_link_count(trace);
}

__attribute__((always_inline)) static inline struct link trace_link(const struct trace *trace,
                                                                    size_t id)
{
    return link_in(table_block(&trace->links, id / BLOCK_ROWS), id % BLOCK_ROWS);
}

/* Empty for a link from a format that has none. */
static inline const char *trace_link_key(const struct trace *trace, const struct link *link)
{
    return link->key == NO_ID ? "" : text_table_get(&trace->keys, link->key).at;
}

/* For a walk that jumps between links, and knows which comes soon. Rows have about this size. */
static inline void trace_prefetch_link(const struct trace *trace, size_t id)
{
    const size_t usual_row = 17;
    const struct block *block = table_block(&trace->links, id / BLOCK_ROWS);
    memory_prefetch(block);
    memory_prefetch(&block->bases[LINK_KEY]);
    memory_prefetch((const char *)&block->bases[LINK_COLUMNS] + id % BLOCK_ROWS * usual_row);
}

static inline size_t container_event_count(const struct container *container)
{
    return container->events.count;
}

static inline struct event container_event(const struct container *container, size_t index)
{
    struct event event;
    table_read(&container->events, index, &event);
    return event;
}

static inline size_t variable_step_count(const struct variable *variable)
{
    return variable->steps.count;
}

static inline struct step variable_step(const struct variable *variable, size_t index)
{
    struct step step;
    table_read(&variable->steps, index, &step);
    return step;
}

STORAGE_ACCESS_END

static inline const char *trace_name(const struct trace *trace, uint32_t name)
{
    return intern_get(&trace->names, name).at;
}

/* The first event or step at or after the time; the count if there is none. */
size_t container_first_event(const struct container *container, time_ns at);
size_t variable_first_step(const struct variable *variable, time_ns at);

struct state trace_state(const struct trace *trace, struct state_ref state);

static inline uint32_t trace_state_value(const struct trace *trace, struct state_ref state)
{
    return level_value(trace_level(trace, state.level), state.index);
}

static inline struct span trace_state_span(const struct trace *trace, struct state_ref state)
{
    return level_span(trace_level(trace, state.level), state.index);
}

static inline enum operation trace_state_operation(const struct trace *trace,
                                                   struct state_ref state)
{
    return state_exists(state) ? trace_value(trace, trace_state_value(trace, state))->operation
                               : OP_NONE;
}

static inline uint32_t trace_level_container(const struct trace *trace, uint32_t level)
{
    return trace_track(trace, trace_level(trace, level)->track)->container;
}

/* As tables list it: a call by its whole name, and a function apart from its namesakes. */
static inline const char *value_title(const struct value *value)
{
    return value->role == VALUE_FUNCTION ? value->short_name : value->name;
}

/* Whether it is the tracer's time, and so neither the program's computing nor its calls. */
static inline bool value_is_tracer(const struct value *value)
{
    return value->role == VALUE_FLUSH || value->role == VALUE_GAP;
}

/* As opposed to a one-sided transfer, a platform edge or a migration. */
static inline bool link_is_message(const struct trace *trace, const struct link *link)
{
    return trace_label(trace, link->half[SEND].label)->role == LINK_MESSAGE;
}

static inline bool link_is_drawn(const struct trace *trace, const struct link *link)
{
    return trace_label(trace, link->half[SEND].label)->role != LINK_EDGE;
}

static inline bool container_has_calls(const struct trace *trace, const struct container *container)
{
    return container->tracks.count > 0 && trace_track(trace, container->tracks.at[0])->has_calls;
}

static inline const char *trace_value_type_name(const struct trace *trace, uint32_t value)
{
    return trace_type(trace, trace_value(trace, value)->type)->name;
}

/* Numbers all states from 0: by level, the number of its first. The caller frees the list. */
size_t *trace_number_states(const struct trace *trace);

/* The state that encloses this one, or NO_STATE. */
struct state_ref trace_state_parent(const struct trace *trace, struct state_ref state);

struct state_ref trace_climb_to_call(const struct trace *trace, struct state_ref state);

/* The outermost MPI call that is, or holds, the state. NO_STATE if there is none. Most need no
 * climb.
 */
static inline struct state_ref trace_call_around(const struct trace *trace, struct state_ref state)
{
    if (state_exists(state) && !trace_level(trace, state.level)->is_outside_calls)
        return trace_climb_to_call(trace, state);
    return trace_state_operation(trace, state) != OP_NONE ? state : NO_STATE;
}

/* The start's label, completed with what only the end knows. */
struct link_label trace_link_label(const struct trace *trace, const struct link *link);

struct span trace_step_span(const struct trace *trace, const struct variable *variable,
                            size_t step);

/* Finds the step that holds the instant. False if the variable has no value then. */
bool trace_step_at(const struct trace *trace, const struct variable *variable, time_ns at,
                   size_t *step);

/* The mean over the part of `span` where the variable has a value. False if there is none. */
bool trace_variable_mean(const struct trace *trace, const struct variable *variable,
                         struct span span, double *mean);

/* The integral over the span of a container's variable whose name holds that text, such as its
 * share of a core. NAN if it has none. */
double trace_variable_time(const struct trace *trace, uint32_t container, const char *name,
                           struct span span);

/* Whether its export would otherwise be taken to have SimGrid's habits. */
bool trace_must_state_plain_gaps(const struct trace *trace);

bool trace_has_functions(const struct trace *trace);

/* Whether the tracer was ever switched off. */
bool trace_has_gaps(const struct trace *trace);

uint64_t trace_anomaly_count(const struct trace *trace);

/* With digits enough for a thousandth of the run, however late its clock began. */
static inline struct number_text trace_format_instant(const struct trace *trace, time_ns at)
{
    return time_format_instant(at, span_length(trace->span) / 100);
}

/* How messages call a file: "-" is standard input. */
const char *path_display_name(const char *path);

static inline const char *trace_file_name(const struct trace *trace, uint32_t file)
{
    return path_display_name(trace->files.at[file]);
}

/* Appends "FILE:LINE", or what stands for that in a binary file. */
static inline void trace_add_origin(struct buffer *out, const struct trace *trace,
                                    struct origin origin)
{
    origin_add(out, trace_file_name(trace, origin.file), origin);
}

/* The files that it was read from this time. */
static inline struct paths trace_inputs(const struct trace *trace)
{
    return (struct paths){trace->files.at + trace->first_input,
                          trace->files.count - trace->first_input};
}

/* Whether it can be simulated again with other settings. */
static inline bool trace_can_be_replayed(const struct trace *trace)
{
    return trace->is_replay && trace->first_input == 0;
}

/* Its links by container and time. NULL if it was built without that index. */
const struct link_order *trace_link_order(const struct trace *trace);

#ifdef BUILDING_MODEL
/* It has not even a root. */
struct trace *trace_new(void);
#endif

void trace_free(struct trace *trace);

/* Hands a trace over to one that was derived from it, with which it is then freed. */
void trace_bequeath(struct trace *trace, struct trace *heir);

/* A container's label, or that of its rank if it is the only thread. */
const char *trace_lane_label(const struct trace *trace, uint32_t container);
