/* Who sends how much to whom within a selection. */
#pragma once

#include "analysis/waits.h"
#include "base/quantity.h"
#include "model/query/selection.h"

enum measure {
    MEASURE_MESSAGES,
    MEASURE_BYTES,
    MEASURE_WAITING,
    MEASURE_TRANSFER,
    MEASURE_BANDWIDTH,
    MEASURES
};

static inline const char *measure_name(enum measure measure)
{
    return (const char *const[MEASURES]){"messages", "bytes", "waiting", "transfer",
                                         "bandwidth"}[measure];
}

static inline enum quantity measure_quantity(enum measure measure)
{
    return (const enum quantity[MEASURES]){QUANTITY_COUNT, QUANTITY_BYTES, QUANTITY_TIME,
                                           QUANTITY_TIME, QUANTITY_BYTE_RATE}[measure];
}

struct pair {
    uint32_t ends[2]; /* containers, by side */
    double messages, bytes;
    double waiting; /* the time that either end waited for the other */
    bool has_bytes; /* some message gives its size */
    struct {
        double messages, bytes, time;
    } measured; /* those whose transfer the trace shows */
};

/* Adds up all but the ends. */
void pair_add(struct pair *sum, const struct pair *part);

/* The transfer is that of the average measured message. NAN if it is unknown. */
double pair_amount(const struct pair *pair, enum measure measure);

struct matrix {
    const struct trace *trace;
    ARRAY(struct pair) pairs; /* by sender and then receiver, in the order of the lanes */
    ARRAY(uint32_t) lanes;    /* the containers that are in some pair, in that order */
    uint32_t *index_of;       /* by container: its index in `lanes` */
};

/* Walks all links, and is incomplete if the watch is stopped. */
struct matrix matrix_make(const struct waits *waits, const struct selection *selection,
                          struct watch *watch);
void matrix_free(struct matrix *matrix);

/* The matrix with neighbouring lanes merged, so that it has at most so many rows and columns. */
struct heat_map {
    int size, per_bin;
    struct pair *cells; /* by sender's bin and receiver's; their `ends` are unused */
};

/* The caller frees the cells. */
struct heat_map matrix_bin(const struct matrix *matrix, int largest_size);

/* The same for another run's matrix, in the bins of the first. Ranks meet by their numbers, and
 * other lanes by their labels. */
struct heat_map matrix_bin_beside(const struct matrix *other, const struct matrix *matrix,
                                  int largest_size);

/* The indexes in the matrix's `lanes` that a bin holds. */
static inline struct index_range heat_map_lanes(const struct heat_map *map,
                                                const struct matrix *matrix, int bin)
{
    size_t first = (size_t)bin * (size_t)map->per_bin;
    return (struct index_range){first, MIN(first + (size_t)map->per_bin, matrix->lanes.count)};
}
