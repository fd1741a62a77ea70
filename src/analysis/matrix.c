#include "analysis/matrix.h"

#include "base/pair_map.h"
#include "graph/graph.h"

#include <math.h>

double pair_amount(const struct pair *pair, enum measure measure)
{
    const double second = 1e9;
    switch (measure) {
    case MEASURE_MESSAGES:
        return pair->messages;
    case MEASURE_BYTES:
        return pair->has_bytes ? pair->bytes : NAN;
    case MEASURE_WAITING:
        return pair->waiting;
    case MEASURE_TRANSFER:
        return pair->measured.messages > 0 ? pair->measured.time / pair->measured.messages : NAN;
    default:
        return pair->has_bytes && pair->measured.time > 0
                   ? pair->measured.bytes / pair->measured.time * second
                   : NAN;
    }
}

void pair_add(struct pair *sum, const struct pair *part)
{
    sum->messages += part->messages;
    sum->bytes += part->bytes;
    sum->waiting += part->waiting;
    sum->has_bytes |= part->has_bytes;
    sum->measured.messages += part->measured.messages;
    sum->measured.bytes += part->measured.bytes;
    sum->measured.time += part->measured.time;
}

static bool is_counted(const struct selection *selection, const struct link *link)
{
    return link_is_paired(link) && link_is_message(selection->trace, link) &&
           selection_has_link(selection, link);
}

static struct pair *pair_of(struct matrix *matrix, struct pair_map *known, const struct link *link)
{
    struct pair fresh = {.ends = {link->half[SEND].container, link->half[RECEIVE].container}};
    uint32_t *id = pair_map_at(known, fresh.ends[SEND], fresh.ends[RECEIVE]);
    if (*id == NO_ID) {
        *id = (uint32_t)matrix->pairs.count;
        ARRAY_PUSH(matrix->pairs, fresh);
    }
    return &matrix->pairs.at[*id];
}

static void add_wait(struct matrix *matrix, struct pair_map *known,
                     const struct selection *selection, const struct wait *wait)
{
    if (wait->link == NO_ID)
        return;
    struct link link = trace_link(selection->trace, wait->link);
    if (is_counted(selection, &link))
        pair_of(matrix, known, &link)->waiting +=
            (double)span_length(selection_clip(selection, wait->span));
}

static int compare_pairs(const void *left, const void *right, void *indexes)
{
    const uint32_t *a = ((const struct pair *)left)->ends;
    const uint32_t *b = ((const struct pair *)right)->ends;
    enum side side = a[SEND] != b[SEND] ? SEND : RECEIVE;
    return COMPARE(((const uint32_t *)indexes)[a[side]], ((const uint32_t *)indexes)[b[side]]);
}

static void list_lanes(struct matrix *matrix, const struct trace *trace)
{
    bool *is_in_pair = NEW(bool, trace_container_count(trace));
    ARRAY_EACH (pair, matrix->pairs)
        is_in_pair[pair->ends[SEND]] = is_in_pair[pair->ends[RECEIVE]] = true;
    for (size_t position = 0; position < trace_container_count(trace); position++) {
        uint32_t id = trace_container_at(trace, position);
        if (is_in_pair[id]) {
            matrix->index_of[id] = (uint32_t)matrix->lanes.count;
            ARRAY_PUSH(matrix->lanes, id);
        }
    }
    memory_free(is_in_pair);
    if (matrix->pairs.count > 1)
        qsort_r(matrix->pairs.at, matrix->pairs.count, sizeof *matrix->pairs.at, compare_pairs,
                matrix->index_of);
}

struct matrix matrix_make(const struct waits *waits, const struct selection *selection,
                          struct watch *watch)
{
    const struct trace *trace = selection->trace;
    struct matrix matrix = {.trace = trace,
                            .index_of = NEW(uint32_t, trace_container_count(trace))};
    struct pair_map known = {0};
    const float *transfers = waits->graph->transfers;
    for (uint32_t id = 0; watch_loop(watch, id, trace_link_count(trace)); id++) {
        struct link link = trace_link(trace, id);
        if (!is_counted(selection, &link))
            continue;
        int64_t bytes = trace_link_label(trace, &link).bytes;
        struct pair message = {
            .messages = 1, .bytes = (double)MAX(bytes, 0), .has_bytes = bytes >= 0};
        if (transfers[id] >= 0) {
            message.measured.messages = 1;
            message.measured.bytes = message.bytes;
            message.measured.time = transfers[id];
        }
        pair_add(pair_of(&matrix, &known, &link), &message);
    }
    for (uint32_t id = 0; id < trace_container_count(trace) && !watch->is_stopped; id++)
        ARRAY_EACH (wait, waits->lanes[id].waits)
            add_wait(&matrix, &known, selection, wait);
    pair_map_free(&known);
    list_lanes(&matrix, trace);
    return matrix;
}

void matrix_free(struct matrix *matrix)
{
    ARRAY_FREE(matrix->pairs);
    ARRAY_FREE(matrix->lanes);
    memory_free(matrix->index_of);
    matrix->index_of = NULL;
}

/* `index_of` is by container, and NO_ID for one that has no place among so many lanes. */
static struct heat_map bin_pairs(const struct matrix *matrix, const uint32_t *index_of,
                                 size_t lanes, int largest_size)
{
    struct heat_map map = {.per_bin = (int)bin_size(lanes, (size_t)MAX(largest_size, 1))};
    map.size = (int)ceil_divide((int64_t)lanes, map.per_bin);
    size_t size = (size_t)map.size;
    map.cells = NEW(struct pair, size * size);
    ARRAY_EACH (pair, matrix->pairs) {
        uint32_t from = index_of[pair->ends[SEND]];
        uint32_t to = index_of[pair->ends[RECEIVE]];
        if (from != NO_ID && to != NO_ID)
            pair_add(&map.cells[from / (size_t)map.per_bin * size + to / (size_t)map.per_bin],
                     pair);
    }
    return map;
}

struct heat_map matrix_bin(const struct matrix *matrix, int largest_size)
{
    return bin_pairs(matrix, matrix->index_of, matrix->lanes.count, largest_size);
}

static struct slice lane_key(const struct matrix *matrix, uint32_t lane)
{
    const struct container *own = trace_container(matrix->trace, lane);
    return own->rank != NO_RANK ? (struct slice){(const char *)&own->rank, sizeof own->rank}
                                : slice_of(own->label);
}

struct heat_map matrix_bin_beside(const struct matrix *other, const struct matrix *matrix,
                                  int largest_size)
{
    uint32_t *index_of = memory_no_ids(trace_container_count(other->trace));
    uint32_t *first_with = memory_no_ids(matrix->lanes.count); /* by key */
    struct intern keys = {0};
    for (uint32_t index = (uint32_t)matrix->lanes.count; index-- > 0;)
        first_with[intern_add(&keys, lane_key(matrix, matrix->lanes.at[index]))] = index;
    ARRAY_EACH (lane, other->lanes) {
        uint32_t key = intern_find(&keys, lane_key(other, *lane));
        index_of[*lane] = key == NO_ID ? NO_ID : first_with[key];
    }
    struct heat_map map = bin_pairs(other, index_of, matrix->lanes.count, largest_size);
    intern_free(&keys);
    memory_free(first_with);
    memory_free(index_of);
    return map;
}
