#include "report/diagnosis_report.h"

#include "base/json.h"

#include <math.h>

/* The text names this many ranks of the critical path, so that the findings stay in view. */
enum { MOST_ON_PATH = 5 };

static const struct container *container_at(const struct diagnosis *d, uint32_t id)
{
    return trace_container(d->waits->trace, id);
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

static void write_path(struct json *json, const struct diagnosis *d)
{
    json_begin_object(json, "critical_path", JSON_SPACED);
    json_quantity(json, "length", QUANTITY_TIME,
                  d->waits->ranks.count > 0 ? (double)span_length(d->span) : NAN);
    json_begin_object(json, "by_rank", JSON_SPACED);
    ARRAY_EACH (rank, d->on_path) {
        const struct container *container = container_at(d, rank->container);
        struct number_text number = decimal_format(container->rank, 0, 0);
        json_decimal(json, container->rank == NO_RANK ? container->label : number.text, rank->time,
                     UNIT_S);
    }
    json_end(json);
    json_end(json);
}

static void write_finding(struct json *json, const struct diagnosis *d,
                          const struct finding *finding)
{
    const struct container *culprit =
        finding->container == NO_ID ? NULL : container_at(d, finding->container);
    json_begin_object(json, NULL, JSON_SPACED);
    json_string(json, "kind", finding_kind_name(finding));
    json_quantity(json, "rank", QUANTITY_COUNT,
                  culprit && culprit->rank != NO_RANK ? (double)culprit->rank : NAN);
    json_string(json, "container", culprit ? culprit->label : NULL);
    json_quantity(json, "cost", QUANTITY_TIME, finding->cost);
    json_decimal(json, "at", finding->worst.span.from, UNIT_S);
    json_string(json, "text", finding->text);
    json_end(json);
}

static void write_figures(struct json *json, const struct diagnosis *d)
{
    json_decimal(json, "elapsed", span_length(d->span), UNIT_S);
    json_integer(json, "ranks", (int64_t)d->computing.count);
    json_quantity(json, "elapsed_on_instant_network", QUANTITY_TIME,
                  d->instant_elapsed >= 0 ? (double)d->instant_elapsed : NAN);
    json_begin_object(json, "efficiency", JSON_SPACED);
    for (enum factor factor = 0; factor < FACTORS; factor++)
        json_quantity(json, factor_names[factor].key, QUANTITY_SHARE, d->efficiency[factor]);
    json_end(json);
    json_begin_object(json, "waits", JSON_SPACED);
    for (enum wait_kind kind = 0; kind < WAIT_KINDS; kind++)
        json_quantity(json, wait_kind_name(kind), QUANTITY_TIME, d->waited[kind]);
    json_end(json);
}

void diagnosis_report_write_json(struct buffer *out, const struct diagnosis *d)
{
    struct json json = {.out = out};
    json_begin_object(&json, NULL, JSON_INDENTED);
    write_figures(&json, d);
    write_path(&json, d);
    json_begin_array(&json, "findings", JSON_INDENTED);
    ARRAY_EACH (finding, d->findings)
        write_finding(&json, d, finding);
    json_end(&json);
    json_string(&json, "verdict", d->verdict.length > 0 ? buffer_text(&d->verdict) : NULL);
    json_begin_array(&json, "assumptions", JSON_INDENTED);
    ARRAY_EACH (assumption, d->assumptions)
        json_string(&json, NULL, *assumption);
    json_end(&json);
    json_end(&json);
}
