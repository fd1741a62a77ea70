#include "import/producers/spelling.h"

#include "import/producers/simgrid.h"

#include <ctype.h>

/* What smpirun -replay calls every point-to-point call, and some collectives. */
#define SIMGRID_UNNAMED_CALL "kernel"

/* EZTrace's aliases say more than its names: STV_MPI_Send is called "Sending". */
#define EZTRACE_CALL_PREFIX "STV_MPI_"

/* TAU puts a barrier of its own into each collective. */
#define TAU_ADDED_BARRIER "MPI Collective Sync"

static bool skip_call_prefix(struct slice *name)
{
    static const char *const prefixes[] = {
        "PMPI_", "MPI_", "MPI - ", "action_", "smpi_replay_run_", "smpi_replay_"};
    for (size_t i = 0; i < COUNT_OF(prefixes); i++) {
        struct slice rest = *name;
        if (slice_skip(&rest, prefixes[i]) && rest.length > 0) {
            *name = rest;
            return true;
        }
    }
    return false;
}

/* Letter case and underscores aside, so that "reduceScatter" is Reduce_scatter. */
static bool spells(struct slice text, const char *name)
{
    for (size_t i = 0; i < text.length; i++) {
        if (text.at[i] == '_')
            continue;
        name += *name == '_';
        if (*name == '\0' || tolower((unsigned char)text.at[i]) != tolower((unsigned char)*name++))
            return false;
    }
    return *name == '\0';
}

static enum operation operation_named(struct slice name)
{
    if (slice_is(name, SIMGRID_UNNAMED_CALL))
        return OP_UNNAMED;
    int initial = name.length > 0 ? toupper((unsigned char)name.at[0]) : 0;
    for (enum operation operation = OP_UNNAMED + 1; operation < OPERATION_COUNT; operation++)
        if (operations[operation].name[0] == initial && spells(name, operations[operation].name))
            return operation;
    return OP_OTHER;
}

/* TAU writes a call as "MPI_Send()", with or without a language after it. */
static struct value_meaning call_named(struct slice name)
{
    struct slice rest = name;
    struct slice bare = slice_trimmed(slice_take_until(&rest, '('));
    name = bare.length > 0 ? bare : name;
    return (struct value_meaning){
        .short_name = name, .role = VALUE_CALL, .operation = operation_named(name)};
}

/* smpirun -replay writes these calls without a prefix. */
static bool is_bare_call(struct slice name, const char *type_name)
{
    static const char *const calls[] = {SIMGRID_UNNAMED_CALL, "gather", "gatherv", "allgather",
                                        "allgatherv"};
    for (size_t i = 0; i < COUNT_OF(calls); i++)
        if (slice_is(name, calls[i]))
            return strcmp(type_name, "MPI_STATE") == 0;
    return false;
}

/* The names under which a call stack shows the tracer's own time: ours, and then Score-P's. */
static enum value_role frame_role(struct slice name)
{
    if (slice_is(name, FLUSH_NAME) || slice_is(name, "TRACE BUFFER FLUSH"))
        return VALUE_FLUSH;
    if (slice_is(name, GAP_NAME) || slice_is(name, "MEASUREMENT OFF"))
        return VALUE_GAP;
    return VALUE_FUNCTION;
}

void spell_frame(struct builder *builder, uint32_t value)
{
    struct slice name = slice_of(builder_value(builder, value)->name);
    builder_set_meaning(
        builder, value,
        (struct value_meaning){.short_name = name, .role = frame_role(name), .tool_rgb = NO_RGB});
}

void spell_computing(struct builder *builder, uint32_t value)
{
    const struct value *defined = builder_value(builder, value);
    if (defined->role != VALUE_COMPUTING)
        builder_set_meaning(builder, value,
                            (struct value_meaning){.short_name = slice_of(defined->name),
                                                   .role = VALUE_COMPUTING,
                                                   .tool_rgb = NO_RGB});
}

enum operation spelled_operation(struct slice name)
{
    if (slice_is(name, TAU_ADDED_BARRIER))
        return OP_BARRIER;
    bool has_prefix = slice_skip(&name, "MPI_") || slice_skip(&name, "PMPI_");
    return has_prefix && name.length > 0 ? call_named(name).operation : OP_NONE;
}

/* As SimGrid, EZTrace, Paraver and StarPU call it. */
static bool is_computing(struct slice name)
{
    static const char *const names[] = {"computing", "compute", "Working", "Running", "Executing"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (slice_is(name, names[i]))
            return true;
    return false;
}

static struct value_meaning meaning_of(struct slice name, struct slice alias, const char *type_name)
{
    if (slice_is(name, TAU_ADDED_BARRIER))
        return (struct value_meaning){
            .short_name = name, .role = VALUE_CALL, .operation = OP_BARRIER};
    bool has_prefix = skip_call_prefix(&name);
    if (is_computing(name))
        return (struct value_meaning){.short_name = name, .role = VALUE_COMPUTING};
    if (slice_is(name, "sleeping") || slice_is(name, "sleep") || slice_is(name, "idle"))
        return (struct value_meaning){.short_name = name, .role = VALUE_SLEEPING};
    /* EZTrace's Overlap is the time between a request's posting and its completion. */
    if ((has_prefix && !slice_is(name, "overlap")) || is_bare_call(name, type_name))
        return call_named(name);

    struct slice call = alias;
    if (!slice_skip(&call, EZTRACE_CALL_PREFIX) || call.length == 0 || slice_is(call, "overlap"))
        return (struct value_meaning){
            .short_name = name, .role = VALUE_OTHER, .resembles = operation_named(name)};
    struct value_meaning meaning = call_named(call);
    meaning.call_alias = alias;
    return meaning;
}

void spell_value(struct builder *builder, uint32_t value, struct slice alias)
{
    const struct value *defined = builder_value(builder, value);
    struct value_meaning meaning =
        meaning_of(slice_of(defined->name), alias, builder_type(builder, defined->type)->name);
    bool is_coloured = meaning.role == VALUE_CALL || meaning.role == VALUE_COMPUTING;
    meaning.tool_rgb =
        is_coloured ? simgrid_rgb(builder_name(builder, meaning.short_name)) : NO_RGB;
    builder_set_meaning(builder, value, meaning);
}
