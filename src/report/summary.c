#include "report/summary.h"

#include "base/json.h"
#include "base/text.h"

#include <inttypes.h>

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
        buffer_printf(out, " (%s; the others are platform edges or migrations)",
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
                      anomaly_description(kind), "");
        text_add_clean(out, slice_of(trace_file_name(trace, anomaly->first.origin.file)));
        buffer_printf(out, ":%" PRIu64, anomaly->first.origin.line);
        if (anomaly->first.text != anomaly_description(kind))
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
    if (trace->dialect) {
        add_line(out, "dialect", trace->dialect);
        add_line(out, "actions", decimal_format_count(trace->actions).text);
    } else {
        add_line(out, "time unit", time_unit_name(trace->unit));
    }
    if (trace->platform)
        buffer_printf(out, "%-12ssimulated on %s\n", "times", trace->platform);
    if (summary->filter[0] != '\0')
        add_line(out, "selection", summary->filter);
    buffer_printf(out, "%-12s%s to %s (%s)\n", "time", time_format_exact(span.from).text,
                  time_format_exact(span.to).text, time_format(span.to - span.from).text);
    add_counts(out, &summary->counts);
    add_warnings(out, trace);
}

static void add_text_member(struct buffer *out, const char *key, const char *text)
{
    buffer_printf(out, "  \"%s\": ", key);
    json_add_string(out, text);
    buffer_add_text(out, ",\n");
}

static void add_count_members(struct buffer *out, const struct counts *counts)
{
    const struct {
        const char *key;
        uint64_t count;
    } members[] = {
        {"ranks", counts->ranks},       {"containers", counts->containers},
        {"states", counts->states},     {"links", counts->links},
        {"messages", counts->messages}, {"unmatched", counts->unmatched},
        {"inferred", counts->inferred}, {"variables", counts->variables},
        {"events", counts->events},
    };
    for (size_t i = 0; i < COUNT_OF(members); i++)
        buffer_printf(out, "  \"%s\": %" PRIu64 ",\n", members[i].key, members[i].count);
}

static void add_warning_members(struct buffer *out, const struct trace *trace)
{
    bool any = false;
    buffer_add_text(out, "  \"warnings\": [");
    for (enum anomaly_kind kind = 0; kind < ANOMALY_KINDS; kind++) {
        const struct anomaly *anomaly = &trace->anomalies[kind];
        if (anomaly->count == 0)
            continue;
        buffer_printf(
            out, "%s\n    {\"kind\": \"%s\", \"count\": %" PRIu64 ", \"first_line\": %" PRIu64 "}",
            any ? "," : "", anomaly_name(kind), anomaly->count, anomaly->first.origin.line);
        any = true;
    }
    buffer_add_text(out, any ? "\n  ]\n" : "]\n");
}

void summary_write_json(struct buffer *out, const struct summary *summary)
{
    const struct trace *trace = summary->selection->trace;
    struct span span = selection_clip(summary->selection, trace->span);
    buffer_add_text(out, "{\n");
    add_text_member(out, "format", trace->format);
    add_text_member(out, "producer", trace->producer);
    add_text_member(out, "time_unit", time_unit_name(trace->unit));
    add_text_member(out, "simulated_on", trace->platform);
    add_text_member(out, "dialect", trace->dialect);
    buffer_printf(out, "  \"actions\": %s,\n",
                  trace->dialect ? decimal_format((int64_t)trace->actions, 0, 0).text : "null");
    add_count_members(out, &summary->counts);
    buffer_printf(out, "  \"start\": %s,\n  \"end\": %s,\n", time_format_seconds(span.from).text,
                  time_format_seconds(span.to).text);
    add_warning_members(out, trace);
    buffer_add_text(out, "}\n");
}
