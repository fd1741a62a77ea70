#include "report/diagnosis_report.h"

#include "base/json.h"

#include <math.h>

enum { MOST_ON_PATH = 5 };

static const struct container *container_at(const struct diagnosis *d, uint32_t id)
{
    return &d->waits->trace->containers.at[id];
}

static void add_figures(struct buffer *out, const struct diagnosis *d)
{
    for (enum factor factor = 0; factor < FACTORS; factor++)
        if (!isnan(d->efficiency[factor]))
            buffer_printf(out, "%-18s%4s  %s\n", factor_names[factor].title,
                          decimal_format_percent(d->efficiency[factor]).text,
                          factor_names[factor].meaning);
    buffer_add_text(out, "\nWaiting, by all ranks together\n");
    for (enum wait_kind kind = 0; kind < WAIT_KINDS; kind++)
        buffer_printf(out, "  %-16s%4s  %s\n", wait_kind_title(kind),
                      decimal_format_percent(diagnosis_share(d, d->waited[kind])).text,
                      quantity_format(QUANTITY_TIME, d->waited[kind]).text);
    buffer_add_text(out, "\nCritical path\n");
    for (size_t i = 0; i < MIN(d->on_path.count, (size_t)MOST_ON_PATH); i++)
        buffer_printf(
            out, "  %-15s %4s  %s\n", container_at(d, d->on_path.at[i].container)->label,
            decimal_format_percent((double)d->on_path.at[i].time / (double)span_length(d->span))
                .text,
            time_format(d->on_path.at[i].time).text);
    if (d->on_path.count > MOST_ON_PATH)
        buffer_printf(out, "  and %s\n",
                      decimal_format_amount(d->on_path.count - MOST_ON_PATH, "more rank").text);
    buffer_add_byte(out, '\n');
}

void diagnosis_report_write_text(struct buffer *out, const struct diagnosis *d)
{
    if (!isnan(d->efficiency[PARALLEL])) {
        buffer_printf(out, "%s in %s\n\n", decimal_format_amount(d->computing.count, "rank").text,
                      time_format(span_length(d->span)).text);
        add_figures(out, d);
    }
    if (d->verdict.length > 0)
        buffer_printf(out, "%s\n", buffer_text(&d->verdict));
    buffer_add_text(out, d->findings.count > 0 ? "Findings, costliest first\n" : "");
    ARRAY_EACH (finding, d->findings)
        buffer_printf(out,
                      "%3td. %s\n     Costs the average rank %s, %s of the run. Worst at %s.\n",
                      finding - d->findings.at + 1, finding->text,
                      quantity_format(QUANTITY_TIME, finding->cost).text,
                      decimal_format_percent(finding->cost / (double)span_length(d->span)).text,
                      time_format_exact(finding->worst.span.from).text);
    buffer_add_text(out, d->assumptions.count > 0 ? "\nAssumptions\n" : "");
    ARRAY_EACH (assumption, d->assumptions)
        buffer_printf(out, "  %s\n", *assumption);
}

static void add_member(struct buffer *out, const char *before, const char *key,
                       enum quantity quantity, double amount)
{
    buffer_printf(out, "%s\"%s\": ", before, key);
    json_add_quantity(out, quantity, amount);
}

static void add_path(struct buffer *out, const struct diagnosis *d)
{
    add_member(out, "},\n  \"critical_path\": {", "length", QUANTITY_TIME,
               d->waits->ranks.count > 0 ? (double)span_length(d->span) : NAN);
    buffer_add_text(out, ", \"by_rank\": {");
    ARRAY_EACH (rank, d->on_path) {
        const struct container *container = container_at(d, rank->container);
        buffer_add_text(out, rank == d->on_path.at ? "" : ", ");
        json_add_string(out, container->rank == NO_RANK
                                 ? container->label
                                 : decimal_format(container->rank, 0, 0).text);
        buffer_printf(out, ": %s", time_format_seconds(rank->time).text);
    }
    buffer_add_text(out, "}},\n");
}

static void add_finding(struct buffer *out, const struct diagnosis *d,
                        const struct finding *finding)
{
    const struct container *culprit =
        finding->container == NO_ID ? NULL : container_at(d, finding->container);
    buffer_printf(out, "\n    {\"kind\": \"%s\"", finding->kind);
    add_member(out, ", ", "rank", QUANTITY_COUNT,
               culprit && culprit->rank != NO_RANK ? (double)culprit->rank : NAN);
    buffer_add_text(out, ", \"container\": ");
    json_add_string(out, culprit ? culprit->label : NULL);
    add_member(out, ", ", "cost", QUANTITY_TIME, finding->cost);
    buffer_printf(out,
                  ", \"at\": %s, \"text\": ", time_format_seconds(finding->worst.span.from).text);
    json_add_string(out, finding->text);
    buffer_add_text(out, finding == &ARRAY_LAST(d->findings) ? "}\n  " : "},");
}

void diagnosis_report_write_json(struct buffer *out, const struct diagnosis *d)
{
    buffer_printf(out, "{\n  \"elapsed\": %s,\n  \"ranks\": %zu",
                  time_format_seconds(span_length(d->span)).text, d->computing.count);
    add_member(out, ",\n  ", "elapsed_on_instant_network", QUANTITY_TIME,
               d->instant_elapsed >= 0 ? (double)d->instant_elapsed : NAN);
    for (enum factor factor = 0; factor < FACTORS; factor++)
        add_member(out, factor == 0 ? ",\n  \"efficiency\": {" : ", ", factor_names[factor].key,
                   QUANTITY_SHARE, d->efficiency[factor]);
    for (enum wait_kind kind = 0; kind < WAIT_KINDS; kind++)
        add_member(out, kind == 0 ? "},\n  \"waits\": {" : ", ", wait_kind_name(kind),
                   QUANTITY_TIME, d->waited[kind]);
    add_path(out, d);
    buffer_add_text(out, "  \"findings\": [");
    ARRAY_EACH (finding, d->findings)
        add_finding(out, d, finding);
    buffer_add_text(out, "],\n  \"verdict\": ");
    json_add_string(out, d->verdict.length > 0 ? buffer_text(&d->verdict) : NULL);
    buffer_add_text(out, ",\n  \"assumptions\": [");
    ARRAY_EACH (assumption, d->assumptions) {
        buffer_add_text(out, "\n    ");
        json_add_string(out, *assumption);
        buffer_add_text(out, assumption == &ARRAY_LAST(d->assumptions) ? "\n  " : ",");
    }
    buffer_add_text(out, "]\n}\n");
}
