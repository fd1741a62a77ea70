/* Metrics as variables. A running total is shown as its rate, which needs the whole series first.
 */
#include "import/otf2/loader.h"

void metrics_add(struct location_state *location, time_ns at, struct metric_reading reading)
{
    uint32_t *id = pair_map_at(&location->series_of, reading.metric, reading.member);
    if (*id == NO_ID) {
        *id = (uint32_t)location->series.count;
        ARRAY_PUSH(location->series,
                   (struct metric_series){.metric = reading.metric, .member = reading.member});
    }
    ARRAY_PUSH(location->series.at[*id].samples, (struct metric_sample){at, reading.value});
}

/* One location can record for another, for a process, or for a node. */
static uint32_t container_for(struct loader *l, const struct metric_definition *metric,
                              uint32_t recorder)
{
    const struct definitions *d = &l->definitions;
    uint32_t location =
        metric->scope == OTF2_SCOPE_LOCATION ? definitions_location(d, metric->scope_id) : NO_ID;
    uint32_t process = metric->scope == OTF2_SCOPE_LOCATION_GROUP
                           ? definitions_find(d, DEF_PROCESS, (uint32_t)metric->scope_id)
                           : NO_ID;
    uint32_t node = metric->scope == OTF2_SCOPE_SYSTEM_TREE_NODE
                        ? definitions_find(d, DEF_NODE, (uint32_t)metric->scope_id)
                        : NO_ID;
    return node != NO_ID ? node_container(l, node)
           : process != NO_ID && l->processes[process].is_wanted
               ? process_container(l, process)
               : location_container(l, location != NO_ID && l->locations[location].is_wanted
                                           ? location
                                           : recorder);
}

/* Plug-ins declare readings of power or temperature as totals too. Those fall, or mostly stand
 * still. */
static bool is_running_total(const struct member_definition *member,
                             const struct metric_series *series)
{
    size_t rises = 0;
    for (size_t i = 1; i < series->samples.count; i++) {
        if (series->samples.at[i].value < series->samples.at[i - 1].value)
            return false;
        rises += series->samples.at[i].value > series->samples.at[i - 1].value;
    }
    return member->type != OTF2_METRIC_TYPE_OTHER || 2 * rises >= series->samples.count - 1;
}

static bool is_shown_as_rate(const struct member_definition *member,
                             const struct metric_series *series)
{
    if ((member->mode & OTF2_METRIC_VALUE_MASK) != OTF2_METRIC_VALUE_ACCUMULATED ||
        ARRAY_LAST(series->samples).at == series->samples.at[0].at)
        return false;
    return member->mode == OTF2_METRIC_ACCUMULATED_LAST ||
           member->mode == OTF2_METRIC_ACCUMULATED_NEXT || is_running_total(member, series);
}

static void name_series(struct loader *l, const struct metric_series *series)
{
    const struct member_definition *member = &l->definitions.members.at[series->member];
    struct slice unit = definitions_text(&l->definitions, member->unit_id);
    bool is_rate = is_shown_as_rate(member, series);
    buffer_clear(&l->text);
    buffer_add(&l->text, slice_trimmed(definitions_text(&l->definitions, member->name_id)));
    if (unit.length > 0 && !slice_is(unit, "#"))
        buffer_printf(&l->text, " (%s%s)", unit.at, is_rate ? "/s" : "");
    else if (is_rate)
        buffer_add_text(&l->text, "/s");
}

static uint32_t container_of_series(struct loader *l, uint32_t location,
                                    const struct metric_series *series)
{
    return container_for(l, &l->definitions.metrics.at[series->metric], location);
}

/* How many series have claimed the name in the loader's text on that container. */
static uint32_t *claims(struct loader *l, uint32_t container)
{
    uint32_t *count =
        pair_map_at(&l->variables, container, intern_add(&l->names, buffer_slice(&l->text)));
    *count = *count == NO_ID ? 0 : *count;
    return count;
}

/* What was counted from the sample before this one up to it. */
static double growth(const struct member_definition *member, const struct metric_sample *sample)
{
    return member->mode == OTF2_METRIC_ACCUMULATED_LAST   ? sample->value
           : member->mode == OTF2_METRIC_ACCUMULATED_NEXT ? sample[-1].value
                                                          : sample->value - sample[-1].value;
}

static void add_rates(struct loader *l, struct record record,
                      const struct member_definition *member, const struct metric_series *series)
{
    double counted = 0;
    for (const struct metric_sample *sample = series->samples.at + 1;
         sample <= &ARRAY_LAST(series->samples); sample++) {
        counted += growth(member, sample);
        record.at = sample[-1].at;
        if (sample->at > record.at) {
            builder_change_variable(l->builder, record,
                                    counted * 1e9 / (double)(sample->at - record.at), false);
            counted = 0;
        }
    }
}

static void add_levels(struct loader *l, struct record record,
                       const struct member_definition *member, const struct metric_series *series)
{
    bool looks_back = (member->mode & OTF2_METRIC_TIMING_MASK) == OTF2_METRIC_TIMING_LAST;
    for (size_t i = 0; i < series->samples.count; i++) {
        record.at = series->samples.at[looks_back && i > 0 ? i - 1 : i].at;
        builder_change_variable(l->builder, record, series->samples.at[i].value, false);
    }
}

/* Series that would share a variable are told apart by their recorders, and then by number. */
static void add_series(struct loader *l, uint32_t location, struct metric_series *series)
{
    const struct member_definition *member = &l->definitions.members.at[series->member];
    struct record record = {.container = container_of_series(l, location, series), .fields = NO_ID};
    name_series(l, series);
    if (*claims(l, record.container) > 1) {
        buffer_printf(
            &l->text, " on %s",
            definitions_text(&l->definitions, l->definitions.locations.at[location].name_id).at);
        uint32_t number = ++*claims(l, record.container);
        if (number > 1)
            buffer_printf(&l->text, " #%u", number);
    }
    record.type = type_named(l, TYPE_VARIABLE, buffer_slice(&l->text));
    (is_shown_as_rate(member, series) ? add_rates : add_levels)(l, record, member, series);
    ARRAY_FREE(series->samples);
}

/* A series that another location may record too waits until all have been read. */
void metrics_end_location(struct loader *l, uint32_t location)
{
    struct location_state *state = &l->locations[location];
    ARRAY_EACH (series, state->series) {
        uint32_t container = container_of_series(l, location, series);
        name_series(l, series);
        ++*claims(l, container);
    }
    size_t waiting = 0;
    ARRAY_EACH (series, state->series) {
        if (l->definitions.locations.at[location].type != OTF2_LOCATION_TYPE_METRIC &&
            container_of_series(l, location, series) == state->container)
            add_series(l, location, series);
        else
            state->series.at[waiting++] = *series;
    }
    state->series.count = waiting;
    pair_map_free(&state->series_of);
}

void metrics_finish(struct loader *l)
{
    for (uint32_t id = 0; id < l->definitions.locations.count; id++) {
        ARRAY_EACH (series, l->locations[id].series)
            add_series(l, id, series);
        ARRAY_FREE(l->locations[id].series);
    }
    pair_map_free(&l->variables);
}
