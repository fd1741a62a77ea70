/* Time as integer nanoseconds, and as people read and type it. */
#pragma once

#include "base/decimal.h"
#include "base/numeric.h"

typedef int64_t time_ns;

#define TIME_MIN (-DECIMAL_LIMIT)
#define TIME_MAX DECIMAL_LIMIT

/* A unit's value is its number of decimal places above a nanosecond. */
enum time_unit { UNIT_NS = 0, UNIT_US = 3, UNIT_MS = 6, UNIT_S = 9 };

struct span {
    time_ns from, to;
};

static inline time_ns span_length(struct span span)
{
    return span.to - span.from;
}

/* Whether they overlap or touch. */
static inline bool spans_meet(struct span a, struct span b)
{
    return a.from <= b.to && b.from <= a.to;
}

static inline time_ns span_middle(struct span span)
{
    return span.from + span_length(span) / 2;
}

/* The parts from `first` up to `last` of a span that is cut into so many equal ones. */
static inline struct span span_parts(struct span span, size_t first, size_t last, size_t parts)
{
    long double part = (long double)span_length(span) / parts;
    return (struct span){span.from + (time_ns)(part * first), span.from + (time_ns)(part * last)};
}

/* The part within the limits; if there is none, an empty span at their nearer end. */
static inline struct span span_clip(struct span span, struct span limits)
{
    return (struct span){CLAMP(span.from, limits.from, limits.to),
                         CLAMP(span.to, limits.from, limits.to)};
}

/* The shortest span that holds both. */
static inline struct span span_union(struct span a, struct span b)
{
    return (struct span){MIN(a.from, b.from), MAX(a.to, b.to)};
}

/* What both hold. It ends before it begins if they do not meet. */
static inline struct span span_intersection(struct span a, struct span b)
{
    return (struct span){MAX(a.from, b.from), MIN(a.to, b.to)};
}

const char *time_unit_name(enum time_unit unit);
bool time_unit_parse(struct slice name, enum time_unit *unit);

/* The largest unit of which `time` holds at least one. */
enum time_unit time_unit_for(time_ns time);

/* The steps of an axis: 1, 2, 5, 10, 20 ns and so on. */
enum { ROUND_STEPS = 19 * 3 };
time_ns time_round_step(int index);

/* Reads "1.5ms" or "2 us"; a bare number is seconds. */
bool time_parse(struct slice text, time_ns *time);

/* Four significant digits: "3.548 ms". */
struct number_text time_format(time_ns time);

/* A point in time, with more digits where those are needed to tell it from one that is `apart`. */
struct number_text time_format_instant(time_ns time, time_ns apart);

/* Every digit, without trailing zeros: "121.402117 ms". */
struct number_text time_format_exact(time_ns time);

/* In `unit`, without its name, with the decimals needed to show steps of `resolution`. */
struct number_text time_format_in(time_ns time, enum time_unit unit, time_ns resolution);

/* Seconds with nine decimals, as machine-readable output has them. */
struct number_text time_format_seconds(time_ns time);
