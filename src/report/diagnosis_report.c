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
    for (enum wait_kind kind = 0; kind < MPI_WAIT_KINDS; kind++)
        if (isnan(diagnosis_waited(d, kind)))
            buffer_printf(out, "  %-16s%4s  the trace does not show them\n", wait_kind_title(kind),
                          "?");
        else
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
}

static void add_what_ifs(struct buffer *out, const change_texts *changes)
{
    ARRAY_EACH (change, *changes) {
        buffer_add_text(out, " --what-if '");
        for (const char *at = *change; *at; at++)
            buffer_add(out, *at == '\'' ? slice_of("'\\''") : (struct slice){at, 1});
        buffer_add_byte(out, '\'');
    }
}

static void add_finding(struct buffer *out, const struct diagnosis *d,
                        const struct finding *finding)
{
    buffer_printf(out, "%3td. %s\n     ", finding - d->findings.at + 1,
                  buffer_text(&finding->text));
    if (!isnan(finding->gain))
        buffer_printf(out, "Gains %s (%s). ", quantity_format(QUANTITY_TIME, finding->gain).text,
                      decimal_format_percent(diagnosis_gain_share(d, finding, finding->gain)).text);
    buffer_printf(out, "Worst at %s.",
                  trace_format_instant(d->waits->trace, finding->worst.span.from).text);
    if (!isnan(finding->gain)) {
        buffer_add_text(out, " See it with");
        add_what_ifs(out, &finding->what_ifs);
    }
    buffer_add_byte(out, '\n');
}

static void add_line(struct buffer *out, enum account_line line, double time, const char *share)
{
    buffer_printf(out, "  %-16s%4s  %9s  %s\n", line_names[line].title, share,
                  quantity_format(QUANTITY_TIME, time).text, line_names[line].meaning);
}

/* Start-up and shut-down have a share only where they lie in the focus. */
static void add_account(struct buffer *out, const struct diagnosis *d)
{
    const struct account *account = &d->account;
    bool is_whole = span_length(account->focus) == span_length(d->span);
    buffer_printf(out, "Where the time went, in %s of %s",
                  time_format(span_length(account->focus)).text,
                  decimal_format_amount(d->computing.count, "rank").text);
    if (d->waits->facts->iterations.count > 0 &&
        span_length(d->span) == span_length(d->waits->trace->span))
        buffer_printf(out, " with %s",
                      decimal_format_amount(d->waits->facts->iterations.count, "iteration").text);
    buffer_add_text(out, d->waits->trace->predicted ? " (predicted)\n" : "\n");
    for (enum account_line line = 0; line < LINES; line++)
        if (line <= LINE_TRANSFER || account->lines[line] >= 1)
            add_line(
                out, line, account->lines[line],
                line < LINE_START_UP || is_whole
                    ? decimal_format_percent(account->lines[line] / account_focus_length(account))
                          .text
                    : "");
    buffer_add_byte(out, '\n');
}

void diagnosis_report_write_text(struct buffer *out, const struct diagnosis *d)
{
    if (diagnosis_is_stuck(d)) {
        buffer_printf(out, "%s\n\n%s\n", buffer_text(&d->findings.at[0].text),
                      buffer_text(&d->verdict));
        return;
    }
    if (d->verdict.length > 0)
        buffer_printf(out, "%s\n", buffer_text(&d->verdict));
    buffer_add_text(out, d->findings.count > 0 ? "\nFindings, by what a fix would gain\n" : "");
    ARRAY_EACH (finding, d->findings)
        add_finding(out, d, finding);
    if (d->has_account) {
        buffer_add_byte(out, '\n');
        add_account(out, d);
        add_figures(out, d);
    }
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

static void write_place(struct json *json, const struct diagnosis *d, const struct finding *finding)
{
    id_list ranks = {0};
    ARRAY_EACH (culprit, finding->culprits)
        if (container_at(d, *culprit)->rank != NO_RANK)
            ARRAY_PUSH(ranks, (uint32_t)container_at(d, *culprit)->rank);
    if (finding->kind == FINDING_STUCK) /* none of them is worse than another */
        ARRAY_SORT(ranks, compare_ids);
    json_begin_array(json, "ranks", JSON_SPACED);
    ARRAY_EACH (rank, ranks)
        json_integer(json, NULL, *rank);
    json_end(json);
    ARRAY_FREE(ranks);
    json_decimal(json, "from", finding->span.from, UNIT_S);
    json_decimal(json, "to", finding->span.to, UNIT_S);
    json_begin_array(json, "iterations", JSON_SPACED);
    ARRAY_EACH (iteration, finding->iterations)
        json_integer(json, NULL, *iteration);
    json_end(json);
    struct buffer site = {0};
    site_add_text(&site, finding->site, SITE_FILE_NAME);
    json_string(json, "site", site.at);
    buffer_free(&site);
}

static void write_finding(struct json *json, const struct diagnosis *d,
                          const struct finding *finding)
{
    const struct container *culprit =
        finding->culprits.count == 0 ? NULL : container_at(d, finding->culprits.at[0]);
    json_begin_object(json, NULL, JSON_SPACED);
    json_string(json, "kind", finding_names[finding->kind].key);
    json_quantity(json, "rank", QUANTITY_COUNT,
                  culprit && culprit->rank != NO_RANK ? (double)culprit->rank : NAN);
    json_string(json, "container", culprit ? culprit->label : NULL);
    json_decimal(json, "at", finding->worst.span.from, UNIT_S);
    json_string(json, "text", buffer_text(&finding->text));
    json_quantity(json, "gain", QUANTITY_TIME, finding->gain);
    json_quantity(json, "gain_if_removed", QUANTITY_TIME, finding->gain_if_removed);
    if (!isnan(finding->gain_range[0])) {
        json_begin_array(json, "gain_range", JSON_SPACED);
        for (int end = 0; end < 2; end++)
            json_quantity(json, NULL, QUANTITY_TIME, finding->gain_range[end]);
        json_end(json);
    } else {
        json_string(json, "gain_range", NULL);
    }
    write_place(json, d, finding);
    json_begin_array(json, "what_if", JSON_SPACED);
    for (size_t i = 0; i < finding->what_ifs.count && !isnan(finding->gain); i++)
        json_string(json, NULL, finding->what_ifs.at[i]);
    json_end(json);
    json_end(json);
}

static void write_account(struct json *json, const struct diagnosis *d)
{
    json_begin_object(json, "focus", JSON_SPACED);
    json_decimal(json, "from", d->account.focus.from, UNIT_S);
    json_decimal(json, "to", d->account.focus.to, UNIT_S);
    json_end(json);
    json_begin_object(json, "account", JSON_SPACED);
    for (enum account_line line = 0; line < LINES; line++)
        json_quantity(json, line_names[line].key, QUANTITY_TIME,
                      d->has_account ? d->account.lines[line] : NAN);
    json_end(json);
}

static void write_network(struct json *json, const struct network_bound *network)
{
    json_begin_object(json, "network", JSON_SPACED);
    json_string(json, "bound", network->bound);
    json_quantity(json, "latency", QUANTITY_TIME, network->line.latency);
    json_quantity(json, "bandwidth", QUANTITY_BYTE_RATE,
                  network->line.per_byte > 0 ? 1e9 / network->line.per_byte : NAN);
    json_quantity(json, "latency_gain", QUANTITY_TIME, network->gains[PART_LATENCY]);
    json_quantity(json, "bandwidth_gain", QUANTITY_TIME, network->gains[PART_BANDWIDTH]);
    json_end(json);
}

static void write_figures(struct json *json, const struct diagnosis *d)
{
    json_string(json, "health", health_name(d->health));
    json_decimal(json, "elapsed", span_length(d->span), UNIT_S);
    json_integer(json, "ranks", (int64_t)d->computing.count);
    json_quantity(json, "iterations", QUANTITY_COUNT,
                  d->waits->facts->iterations.count > 0 ? (double)d->waits->facts->iterations.count
                                                        : NAN);
    json_quantity(json, "elapsed_on_instant_network", QUANTITY_TIME,
                  d->instant_elapsed >= 0 ? (double)d->instant_elapsed : NAN);
    json_begin_object(json, "efficiency", JSON_SPACED);
    for (enum factor factor = 0; factor < FACTORS; factor++)
        json_quantity(json, factor_names[factor].key, QUANTITY_SHARE, d->efficiency[factor]);
    json_end(json);
    json_begin_object(json, "waits", JSON_SPACED);
    for (enum wait_kind kind = 0; kind < MPI_WAIT_KINDS; kind++)
        json_quantity(json, wait_kind_name(kind), QUANTITY_TIME, diagnosis_waited(d, kind));
    json_end(json);
}

void diagnosis_report_write_json(struct buffer *out, const struct diagnosis *d)
{
    struct json json = {.out = out};
    json_begin_object(&json, NULL, JSON_INDENTED);
    write_figures(&json, d);
    write_account(&json, d);
    write_network(&json, &d->network);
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
