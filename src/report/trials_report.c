#include "report/trials_report.h"

#include "base/json.h"
#include "report/table.h"

static void add_trials_text(struct buffer *out, const trial_list *trials, const struct trace *trace)
{
    time_ns present = span_length(trace->span);
    const struct trial *best = trials->at;
    if (best->elapsed < present)
        buffer_printf(out, "The fastest is %s. It takes %s, which is %s less than the present %s.",
                      best->setting, time_format(best->elapsed).text,
                      decimal_format_percent(1 - (double)best->elapsed / (double)present).text,
                      time_format(present).text);
    else
        buffer_printf(out, "No algorithm beats the present %s.", time_format(present).text);
    buffer_printf(out, " %s", trials_caveat(trace));
}

void trials_report_write_text(struct buffer *out, const trial_list *trials,
                              const struct trace *trace)
{
    time_ns present = span_length(trace->span);
    struct figure_table table = {.style = TABLE_TEXT};
    struct buffer change = {0};
    table_add_column(&table, "--cfg", true);
    table_add_column(&table, "elapsed", false);
    table_add_column(&table, "change", false);
    ARRAY_EACH (trial, *trials) {
        table_add_text(&table, trial->setting);
        table_add_figure(&table, QUANTITY_TIME, (double)trial->elapsed);
        buffer_add_text(
            &change,
            quantity_format_change(QUANTITY_TIME, (double)(trial->elapsed - present)).text);
        table_take_text(&table, &change);
    }
    add_trials_text(out, trials, trace);
    buffer_add_text(out, "\n\n");
    table_write(&table, out);
    buffer_add_text(
        out, "\nThe times are simulated. SimGrid has more algorithms, which are not modelled.\n");
    buffer_free(&change);
}

void trials_report_write_json(struct buffer *out, const trial_list *trials,
                              const struct trace *trace)
{
    time_ns present = span_length(trace->span);
    struct json json = {.out = out};
    struct buffer text = {0};
    add_trials_text(&text, trials, trace);
    json_begin_object(&json, NULL, JSON_INDENTED);
    json_string(&json, "text", buffer_text(&text));
    json_quantity(&json, "elapsed", QUANTITY_TIME, (double)present);
    json_begin_array(&json, "runs", JSON_INDENTED);
    ARRAY_EACH (trial, *trials) {
        json_begin_object(&json, NULL, JSON_SPACED);
        json_string(&json, "setting", trial->setting);
        json_quantity(&json, "elapsed", QUANTITY_TIME, (double)trial->elapsed);
        json_end(&json);
    }
    json_end(&json);
    json_end(&json);
    buffer_free(&text);
}
