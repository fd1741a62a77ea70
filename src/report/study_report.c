#include "report/study_report.h"

#include "base/json.h"

#include <math.h>

enum { TITLE_WIDTH = 26, FIGURE_WIDTH = 10 };

/* A title that is too long for its column has a line of its own. */
static void add_row(struct buffer *out, const struct study *study, const struct study_row *row)
{
    if (row->site)
        buffer_printf(out, "  %s\n", row->title);
    buffer_printf(out, "  %-*s", TITLE_WIDTH, row->site ? "" : row->title);
    for (size_t run = 0; run < study->runs.count; run++)
        buffer_printf(out, " %*s", FIGURE_WIDTH, study_format(row, run).text);
    if (!isnan(row->excess))
        buffer_printf(out, " %*s", FIGURE_WIDTH,
                      quantity_format_change(QUANTITY_TIME, row->excess).text);
    buffer_add_byte(out, '\n');
}

void study_report_write_text(struct buffer *out, const struct study *study)
{
    buffer_printf(out, "%s\n\n", buffer_text(&study->verdict));
    for (size_t run = 0; run < study->runs.count; run++)
        buffer_printf(out, "%*s  %s\n", FIGURE_WIDTH, study_run_label(study, run).text,
                      study->runs.at[run].name);
    buffer_printf(out, "\n%-*s", TITLE_WIDTH + 2, study_size_title(study));
    for (size_t run = 0; run < study->runs.count; run++)
        buffer_printf(out, " %*s", FIGURE_WIDTH, study_run_label(study, run).text);
    buffer_printf(out, " %*s\n", FIGURE_WIDTH, "excess");
    ARRAY_EACH (row, study->rows) {
        if (row > study->rows.at && row->section != row[-1].section)
            buffer_printf(out, "\n%s\n", section_titles[row->section]);
        add_row(out, study, row);
    }
    buffer_printf(out, "\n%s\n", STUDY_EXCESS_MEANING);
}

static void write_section(struct json *json, const struct study *study, size_t run,
                          enum study_section section)
{
    ARRAY_EACH (row, study->rows)
        if (row->section == section)
            json_quantity(json, row->key, row->quantity, row->values[run]);
}

static void write_run(struct json *json, const struct study *study, size_t index)
{
    const struct measured_run *run = &study->runs.at[index];
    json_begin_object(json, NULL, JSON_INDENTED);
    json_string(json, "name", run->name);
    json_integer(json, "ranks", (int64_t)run->ranks);
    json_integer(json, "threads", (int64_t)run->threads);
    write_section(json, study, index, SECTION_RUNS);
    json_begin_object(json, "efficiency", JSON_SPACED);
    write_section(json, study, index, SECTION_POP);
    json_end(json);
    json_begin_object(json, "account", JSON_SPACED);
    for (enum account_line line = 0; line < LINES; line++)
        json_quantity(json, line_names[line].key, QUANTITY_TIME, run->lines[line]);
    json_end(json);
    json_end(json);
}

static void write_site(struct json *json, const struct study *study, const struct study_row *row)
{
    json_begin_object(json, NULL, JSON_SPACED);
    json_string(json, "site", row->title);
    json_begin_array(json, "times", JSON_SPACED);
    for (size_t run = 0; run < study->runs.count; run++)
        json_quantity(json, NULL, QUANTITY_TIME, row->values[run]);
    json_end(json);
    json_quantity(json, "excess", QUANTITY_TIME, row->excess);
    json_end(json);
}

void study_report_write_json(struct buffer *out, const struct study *study)
{
    struct json json = {.out = out};
    struct scaling_limit limit = study->limit;
    json_begin_object(&json, NULL, JSON_INDENTED);
    json_string(&json, "text", buffer_text(&study->verdict));
    json_string(&json, "problem", study->problem == PROBLEM_FIXED ? "fixed" : "growing");
    json_begin_object(&json, "limit", JSON_SPACED);
    json_string(&json, "kind", limit.kind);
    json_string(&json, "line", limit.line ? limit.line->key : NULL);
    json_string(&json, "site", limit.site ? limit.site->title : NULL);
    json_quantity(&json, "excess", QUANTITY_TIME, limit.line ? limit.line->excess : NAN);
    json_end(&json);
    json_begin_array(&json, "runs", JSON_INDENTED);
    for (size_t run = 0; run < study->runs.count; run++)
        write_run(&json, study, run);
    json_end(&json);
    json_begin_array(&json, "sites", JSON_INDENTED);
    ARRAY_EACH (row, study->rows)
        if (row->site)
            write_site(&json, study, row);
    json_end(&json);
    json_end(&json);
}
