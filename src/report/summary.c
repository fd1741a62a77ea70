#include "report/summary.h"

#include "base/json.h"
#include "base/text.h"

#include <math.h>

static void add_line(struct buffer *out, const char *label, const char *text)
{
    buffer_printf(out, "%-12s", label);
    text_add_clean(out, slice_of(text));
    buffer_add_byte(out, '\n');
}

static void add_counts(struct buffer *out, const struct counts *counts)
{
    add_line(out, "ranks", decimal_format_count(counts->ranks).text);
    add_line(out, "containers", decimal_format_count(counts->containers).text);
    add_line(out, "states", decimal_format_count(counts->states).text);
    buffer_printf(out, "%-12s%s", "links", decimal_format_count(counts->links).text);
    if (counts->messages < counts->links)
        buffer_printf(out,
                      " (%s; the others are one-sided transfers, platform edges or migrations)",
                      decimal_format_amount(counts->messages, "message").text);
    buffer_add_byte(out, '\n');
    if (counts->inferred > 0)
        add_line(out, "inferred", decimal_format_count(counts->inferred).text);
    if (counts->unmatched > 0)
        add_line(out, "unmatched", decimal_format_amount(counts->unmatched, "link end").text);
    add_line(out, "variables", decimal_format_amount(counts->variables, "step").text);
    add_line(out, "events", decimal_format_count(counts->events).text);
}

static void add_warnings(struct buffer *out, const struct trace *trace)
{
    uint64_t count = trace_anomaly_count(trace);
    add_line(out, "warnings", count == 0 ? "none" : decimal_format_count(count).text);
    for (enum anomaly_kind kind = 0; kind < ANOMALY_KINDS; kind++) {
        const struct anomaly *anomaly = &trace->anomalies[kind];
        if (anomaly->count == 0)
            continue;
        buffer_printf(out, "%10s  %s\n%12s", decimal_format_count(anomaly->count).text,
                      anomaly->description, "");
        trace_add_origin(out, trace, anomaly->first.origin);
        if (anomaly->first.detail)
            buffer_printf(out, ": %s", anomaly->first.text);
        buffer_add_text(out, "\n");
    }
}

void summary_write_text(struct buffer *out, const struct summary *summary)
{
    const struct trace *trace = summary->selection->trace;
    struct span span = selection_clip(summary->selection, trace->span);
    add_line(out, "file", summary->file);
    add_line(out, "format", trace->format);
    if (trace->producer)
        add_line(out, "written by", trace->producer);
    if (trace->is_replay) {
        add_line(out, "dialect", trace->dialect);
        add_line(out, "actions", decimal_format_count(trace->actions).text);
    } else {
        add_line(out, "time unit", time_unit_name(trace->unit));
    }
    if (trace->platform)
        buffer_printf(out, "%-12ssimulated on %s\n", "times", trace->platform);
    if (trace->predicted)
        buffer_printf(out, "%-12spredicted for %s\n", "times", trace->predicted);
    if (trace->subset)
        add_line(out, "subset", trace->subset);
    if (!trace_is_complete(trace))
        buffer_printf(out, "%-12sno: %s\n", "complete", trace_note(trace, NOTE_UNFINISHED));
    if (summary->filter[0] != '\0')
        add_line(out, "selection", summary->filter);
    buffer_printf(out, "%-12s%s to %s (%s)\n", "time", time_format_exact(span.from).text,
                  time_format_exact(span.to).text, time_format(span.to - span.from).text);
    add_counts(out, &summary->counts);
    add_warnings(out, trace);
}

static void write_counts(struct json *json, const struct counts *counts)
{
    json_integer(json, "ranks", (int64_t)counts->ranks);
    json_integer(json, "containers", (int64_t)counts->containers);
    json_integer(json, "states", (int64_t)counts->states);
    json_integer(json, "links", (int64_t)counts->links);
    json_integer(json, "messages", (int64_t)counts->messages);
    json_integer(json, "unmatched", (int64_t)counts->unmatched);
    json_integer(json, "inferred", (int64_t)counts->inferred);
    json_integer(json, "variables", (int64_t)counts->variables);
    json_integer(json, "events", (int64_t)counts->events);
}

static void write_warning(struct json *json, enum anomaly_kind kind, const struct anomaly *anomaly)
{
    struct origin first = anomaly->first.origin;
    json_begin_object(json, NULL, JSON_SPACED);
    json_string(json, "kind", anomaly_name(kind));
    json_integer(json, "count", (int64_t)anomaly->count);
    if (first.kind == ORIGIN_LINE)
        json_integer(json, "first_line", (int64_t)first.number);
    else
        json_null(json, "first_line");
    json_end(json);
}

void summary_write_json(struct buffer *out, const struct summary *summary)
{
    const struct trace *trace = summary->selection->trace;
    struct span span = selection_clip(summary->selection, trace->span);
    struct json json = {.out = out};

    json_begin_object(&json, NULL, JSON_INDENTED);
    json_string(&json, "format", trace->format);
    json_string(&json, "producer", trace->producer);
    json_string(&json, "time_unit", time_unit_name(trace->unit));
    json_string(&json, "simulated_on", trace->platform);
    json_string(&json, "predicted_for", trace->predicted);
    json_string(&json, "subset", trace->subset);
    json_boolean(&json, "complete", trace_is_complete(trace));
    json_string(&json, "dialect", trace->dialect);
    json_quantity(&json, "actions", QUANTITY_COUNT,
                  trace->is_replay ? (double)trace->actions : NAN);
    write_counts(&json, &summary->counts);
    json_decimal(&json, "start", span.from, UNIT_S);
    json_decimal(&json, "end", span.to, UNIT_S);
    json_begin_array(&json, "warnings", JSON_INDENTED);
    for (enum anomaly_kind kind = 0; kind < ANOMALY_KINDS; kind++)
        if (trace->anomalies[kind].count > 0)
            write_warning(&json, kind, &trace->anomalies[kind]);
    json_end(&json);
    json_end(&json);
}
