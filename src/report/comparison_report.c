#include "report/comparison_report.h"

#include "base/json.h"
#include "report/table.h"

#include <math.h>

/* The text lists so many rows, the largest changes first. The JSON has all. */
enum { MOST_OPERATIONS = 12, MOST_RANKS = 8 };

static void add_headings(struct figure_table *table, const char *const *headings, size_t count)
{
    for (size_t i = 0; i < count; i++)
        table_add_column(table, headings[i], i == 0);
}

static void add_times(struct figure_table *table, double a, double b)
{
    struct buffer change = {0};
    table_add_figure(table, QUANTITY_TIME, a);
    table_add_figure(table, QUANTITY_TIME, b);
    buffer_add_text(&change, isnan(b - a) ? "" : quantity_format_change(QUANTITY_TIME, b - a).text);
    table_take_text(table, &change);
    buffer_free(&change);
}

static void write_operations(struct buffer *out, const struct comparison *c)
{
    static const char *const headings[] = {"operation", "A", "B", "change", "calls in A", "in B"};
    struct figure_table table = {.style = TABLE_TEXT};
    add_headings(&table, headings, COUNT_OF(headings));
    for (size_t i = 0; i < MIN(c->operations.count, (size_t)MOST_OPERATIONS); i++) {
        const struct operation_change *operation = &c->operations.at[i];
        table_add_text(&table, operation->short_name);
        add_times(&table, comparison_mean(c, operation, RUN_A),
                  comparison_mean(c, operation, RUN_B));
        for (int run = RUN_A; run < RUNS; run++)
            table_add_figure(&table, QUANTITY_COUNT,
                             operation->calls[run] > 0 || operation->is_call
                                 ? (double)operation->calls[run]
                                 : NAN);
    }
    buffer_printf(out, "\nTime of the average %s\n", c->ranks.count > 0 ? "rank" : "lane");
    table_write(&table, out);
    if (c->operations.count > MOST_OPERATIONS)
        buffer_printf(out, "and %zu more\n", c->operations.count - MOST_OPERATIONS);
}

/* Computing comes first, since the waiting of other ranks is only its symptom. */
static int compare_ranks(const void *left, const void *right)
{
    const struct rank_change *a = left;
    const struct rank_change *b = right;
    int order = COMPARE(fabs(b->computing[RUN_B] - b->computing[RUN_A]),
                        fabs(a->computing[RUN_B] - a->computing[RUN_A]));
    order = order != 0 ? order
                       : COMPARE(fabs(b->waiting[RUN_B] - b->waiting[RUN_A]),
                                 fabs(a->waiting[RUN_B] - a->waiting[RUN_A]));
    return order != 0 ? order : COMPARE(a->rank, b->rank);
}

static void write_ranks(struct buffer *out, const struct comparison *c)
{
    static const char *const headings[] = {"rank",         "computing in A", "in B",  "change",
                                           "waiting in A", "in B",           "change"};
    ARRAY(struct rank_change) changed = {0};
    ARRAY_EACH (rank, c->ranks)
        if (fabs(rank->computing[RUN_B] - rank->computing[RUN_A]) +
                fabs(rank->waiting[RUN_B] - rank->waiting[RUN_A]) >
            0)
            ARRAY_PUSH(changed, *rank);
    if (changed.count == 0)
        return;
    ARRAY_SORT(changed, compare_ranks);
    struct figure_table table = {.style = TABLE_TEXT};
    struct buffer name = {0};
    add_headings(&table, headings, COUNT_OF(headings));
    for (const struct rank_change *rank = changed.at;
         rank < changed.at + MIN(changed.count, (size_t)MOST_RANKS); rank++) {
        buffer_printf(&name, "%d", rank->rank);
        table_take_text(&table, &name);
        add_times(&table, rank->computing[RUN_A], rank->computing[RUN_B]);
        add_times(&table, rank->waiting[RUN_A], rank->waiting[RUN_B]);
    }
    buffer_add_text(out, "\nThe ranks that changed most\n");
    table_write(&table, out);
    buffer_free(&name);
    ARRAY_FREE(changed);
}

static void write_efficiency(struct buffer *out, const struct comparison *c)
{
    static const char *const headings[] = {"", "A", "B"};
    struct figure_table table = {.style = TABLE_TEXT};
    add_headings(&table, headings, COUNT_OF(headings));
    for (enum factor factor = 0; factor < FACTORS; factor++) {
        table_add_text(&table, factor_names[factor].title);
        for (int run = RUN_A; run < RUNS; run++)
            table_add_figure(&table, QUANTITY_SHARE, c->runs[run]->efficiency[factor]);
    }
    buffer_add_byte(out, '\n');
    table_write(&table, out);
}

void comparison_report_write_text(struct buffer *out, const struct comparison *c,
                                  const char *const names[RUNS])
{
    comparison_add_text(out, c, names[RUN_A], names[RUN_B]);
    buffer_add_text(out, "\n\n");
    for (int run = RUN_A; run < RUNS; run++) {
        buffer_printf(out, "%c  ", 'A' + run);
        run_add_title(out, comparison_trace(c, run), names[run], c->elapsed[run]);
        buffer_add_byte(out, '\n');
    }
    write_operations(out, c);
    write_ranks(out, c);
    if (c->ranks.count > 0)
        write_efficiency(out, c);
    buffer_add_text(out, c->faults.count > 0 ? "\nFindings\n" : "");
    ARRAY_EACH (fault, c->faults)
        buffer_printf(out, "  %-7s  %s\n", fate_name(fault->fate),
                      buffer_text(&fault->findings[fault_change_run(fault)]->text));
    for (int run = RUN_A; run < RUNS; run++)
        if (c->runs[run]->health == UNSURE && c->ranks.count > 0)
            buffer_printf(out, "\n%c  %s\n", 'A' + run, buffer_text(&c->runs[run]->verdict));
}

static void json_pair(struct json *json, const char *key, enum quantity quantity, double a,
                      double b)
{
    json_begin_array(json, key, JSON_SPACED);
    json_quantity(json, NULL, quantity, a);
    json_quantity(json, NULL, quantity, b);
    json_end(json);
}

static void json_texts(struct json *json, const char *key, const char *a, const char *b)
{
    json_begin_array(json, key, JSON_SPACED);
    json_string(json, NULL, a);
    json_string(json, NULL, b);
    json_end(json);
}

static void json_rows(struct json *json, const struct comparison *c)
{
    json_begin_array(json, "by_op", JSON_INDENTED);
    ARRAY_EACH (operation, c->operations) {
        json_begin_object(json, NULL, JSON_SPACED);
        json_string(json, "operation", operation->name);
        json_pair(json, "calls", QUANTITY_COUNT, (double)operation->calls[RUN_A],
                  (double)operation->calls[RUN_B]);
        json_pair(json, "total", QUANTITY_TIME, operation->total[RUN_A], operation->total[RUN_B]);
        json_end(json);
    }
    json_end(json);
    json_begin_array(json, "by_rank", JSON_INDENTED);
    ARRAY_EACH (rank, c->ranks) {
        json_begin_object(json, NULL, JSON_SPACED);
        json_integer(json, "rank", rank->rank);
        json_pair(json, "computing", QUANTITY_TIME, rank->computing[RUN_A], rank->computing[RUN_B]);
        json_pair(json, "waiting", QUANTITY_TIME, rank->waiting[RUN_A], rank->waiting[RUN_B]);
        json_end(json);
    }
    json_end(json);
}

static void json_faults(struct json *json, const struct comparison *c)
{
    json_begin_array(json, "findings", JSON_INDENTED);
    ARRAY_EACH (fault, c->faults) {
        const struct finding *finding = fault->findings[fault_change_run(fault)];
        json_begin_object(json, NULL, JSON_SPACED);
        json_string(json, "fate", fate_name(fault->fate));
        json_string(json, "kind", finding_names[finding->kind].key);
        json_begin_array(json, "ranks", JSON_SPACED);
        ARRAY_EACH (lane, finding->culprits)
            json_integer(json, NULL, comparison_rank_of(c, fault_change_run(fault), *lane));
        json_end(json);
        json_pair(json, "gain", QUANTITY_TIME, fault->gains[RUN_A], fault->gains[RUN_B]);
        json_string(json, "text", buffer_text(&finding->text));
        json_end(json);
    }
    json_end(json);
}

void comparison_report_write_json(struct buffer *out, const struct comparison *c,
                                  const char *const names[RUNS])
{
    struct json json = {.out = out};
    struct buffer text = {0};
    const struct diagnosis *a = c->runs[RUN_A];
    const struct diagnosis *b = c->runs[RUN_B];
    double speedup = comparison_speedup(c);
    comparison_add_text(&text, c, names[RUN_A], names[RUN_B]);
    json_begin_object(&json, NULL, JSON_INDENTED);
    json_string(&json, "text", buffer_text(&text));
    json_texts(&json, "names", names[RUN_A], names[RUN_B]);
    json_pair(&json, "elapsed", QUANTITY_TIME, (double)c->elapsed[RUN_A],
              (double)c->elapsed[RUN_B]);
    json_pair(&json, "ranks", QUANTITY_COUNT, (double)a->computing.count,
              (double)b->computing.count);
    json_pair(&json, "iterations", QUANTITY_COUNT, a->waits->facts->iterations.count,
              b->waits->facts->iterations.count);
    json_texts(&json, "health", health_name(a->health), health_name(b->health));
    json_quantity(&json, "speedup", QUANTITY_RATIO, speedup);
    json_quantity(&json, "scaling_efficiency", QUANTITY_RATIO,
                  b->waits->ranks.count > 0
                      ? speedup * (double)a->waits->ranks.count / (double)b->waits->ranks.count
                      : NAN);
    json_begin_object(&json, "efficiency", JSON_INDENTED);
    for (enum factor factor = 0; factor < FACTORS; factor++)
        json_pair(&json, factor_names[factor].key, QUANTITY_SHARE, a->efficiency[factor],
                  b->efficiency[factor]);
    json_end(&json);
    json_rows(&json, c);
    json_faults(&json, c);
    json_end(&json);
    buffer_free(&text);
}
