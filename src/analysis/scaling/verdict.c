/* Names what limits a program's scaling. */
#include "analysis/scaling/study.h"

#include "analysis/findings/thresholds.h"

#include <math.h>

static const struct study_row *fastest_line(const struct study *study)
{
    const struct study_row *fastest = NULL;
    ARRAY_EACH (row, study->rows)
        if (row->section == SECTION_ACCOUNT && (!fastest || row->excess > fastest->excess))
            fastest = row;
    return fastest;
}

static bool is_line(const struct study_row *row, enum account_line line)
{
    return row->key == line_names[line].key;
}

/* A loss to uneven or serial work lies in computing, although it is the calls that wait. */
static bool lies_in_computing(const struct study_row *line)
{
    return is_line(line, LINE_COMPUTING) || is_line(line, LINE_IMBALANCE) ||
           is_line(line, LINE_SERIALISATION) || is_line(line, LINE_THREADS);
}

static bool can_hold(const struct scaling_site *site, const struct study_row *line)
{
    if (is_line(line, LINE_START_UP) || is_line(line, LINE_SHUT_DOWN))
        return site->purpose == (is_line(line, LINE_START_UP) ? FOR_START_UP : FOR_SHUT_DOWN);
    if (lies_in_computing(line) || site->is_computing)
        return lies_in_computing(line) && site->is_computing;
    return site->purpose == (is_line(line, LINE_IO)        ? FOR_FILE
                             : is_line(line, LINE_UNKNOWN) ? FOR_UNKNOWN
                             : is_line(line, LINE_TRACER)  ? FOR_TRACER
                                                           : FOR_TRANSFER);
}

/* Of the excess at a site, the mean rank's is more computing, and the rest is uneven. */
static double excess_for(const struct study *study, const struct study_row *row,
                         const struct study_row *line)
{
    double of_mean =
        study_site(&ARRAY_LAST(study->runs), row->site).mean -
        study_site(study->runs.at, row->site).mean / study_ideal(study, study->runs.count - 1);
    return is_line(line, LINE_COMPUTING)                             ? of_mean
           : lies_in_computing(line) && !is_line(line, LINE_THREADS) ? row->excess - of_mean
                                                                     : row->excess;
}

static const struct study_row *fastest_site(const struct study *study, const struct study_row *line)
{
    const struct study_row *fastest = NULL;
    double largest = 0;
    ARRAY_EACH (row, study->rows) {
        if (row->site && can_hold(row->site, line) && excess_for(study, row, line) > largest) {
            largest = excess_for(study, row, line);
            fastest = row;
        }
    }
    return fastest;
}

static void add_share_of_ranks(struct study *study, const struct scaling_site *site)
{
    struct buffer *out = &study->verdict;
    const struct study_row *line = study->limit.line;
    const struct measured_run *largest = &ARRAY_LAST(study->runs);
    if (is_line(line, LINE_COMPUTING)) {
        buffer_printf(out, " It is so on all ranks: the mean rank takes %s.",
                      quantity_format(QUANTITY_TIME, site->mean).text);
    } else if (site->lone_rank != NO_RANK && largest->ranks > 2 &&
               site->median < most * site->on_path) {
        study->limit.kind = "serial_part";
        buffer_printf(out, " It is a serial part: rank %d does it alone while the others wait.",
                      site->lone_rank);
    } else if (is_line(line, LINE_IMBALANCE)) {
        buffer_printf(out, " The work is uneven: the mean rank takes only %s.",
                      quantity_format(QUANTITY_TIME, site->mean).text);
    }
}

static void add_limit(struct study *study)
{
    struct buffer *out = &study->verdict;
    size_t last = study->runs.count - 1;
    const struct study_row *line = fastest_line(study);
    double elapsed = study->runs.at[last].elapsed;
    if (line->excess < least_gain * elapsed) {
        buffer_add_text(out, " Nothing grows by much.");
        return;
    }
    const struct study_row *site = fastest_site(study, line);
    study->limit = (struct scaling_limit){line->key, line, site};
    buffer_printf(out, " What grows fastest is %s, which adds %s (%s of the largest run)",
                  line->title, quantity_format(QUANTITY_TIME, line->excess).text,
                  decimal_format_percent(line->excess / elapsed).text);
    if (!site) {
        buffer_add_byte(out, '.');
        return;
    }
    buffer_printf(out, ", above all in %s. That takes %s, in place of %s if it scaled.",
                  site->title, quantity_format(QUANTITY_TIME, site->values[last]).text,
                  quantity_format(QUANTITY_TIME, site->values[last] - site->excess).text);
    if (site->site->is_computing && !is_line(line, LINE_THREADS))
        add_share_of_ranks(study, site->site);
}

static void add_speedup(struct study *study)
{
    struct buffer *out = &study->verdict;
    size_t last = study->runs.count - 1;
    size_t fastest = 0;
    for (size_t run = 1; run <= last; run++)
        fastest = study->speedups[run] > study->speedups[fastest] ? run : fastest;
    double speedup = study->speedups[last];
    if (study_size(study, last) == 1) {
        buffer_printf(out,
                      "These runs have one size, so they show no scaling. The last takes %s as "
                      "long as the first.",
                      quantity_format(QUANTITY_RATIO, 1 / speedup).text);
        return;
    }
    buffer_printf(out, "From %s to %s %s, ", study_run_label(study, 0).text,
                  study_run_label(study, last).text, study_size_title(study));
    if (study->problem == PROBLEM_GROWING)
        buffer_printf(out, "a growing problem takes %.3g times as long", 1 / speedup);
    else
        buffer_printf(out, "a fixed problem has a speed-up of %.3g", speedup);
    buffer_printf(out, ", which is an efficiency of %s.",
                  decimal_format_percent(speedup / study_ideal(study, last)).text);
    if (study->problem == PROBLEM_FIXED && study->speedups[fastest] > (1 + least_gain) * speedup)
        buffer_printf(out, " It is fastest on %s.", study_run_label(study, fastest).text);
}

static void add_caveats(struct study *study, bool is_problem_given)
{
    const struct measured_run *first = study->runs.at;
    const struct measured_run *other = NULL;
    const struct measured_run *modelled = NULL;
    ARRAY_EACH (run, study->runs) {
        if (run->iterations > 0 && first->iterations > 0 && run->iterations != first->iterations)
            other = run;
        modelled = run->basis ? run : modelled;
    }
    if (other)
        buffer_printf(&study->verdict,
                      " The runs may not do the same work: one has %s, and another %s.",
                      decimal_format_amount(first->iterations, "iteration").text,
                      decimal_format_count(other->iterations).text);
    if (!is_problem_given && study->problem == PROBLEM_GROWING)
        buffer_add_text(
            &study->verdict,
            " The problem is taken to grow, since the total computing does; see --problem.");
    if (modelled)
        buffer_printf(&study->verdict, " The times are %s.", modelled->basis);
}

void study_give_verdict(struct study *study, bool is_problem_given)
{
    const struct measured_run *doubted =
        study->runs.at[0].doubt ? study->runs.at : &ARRAY_LAST(study->runs);
    if (doubted->doubt) {
        buffer_printf(&study->verdict, "Cannot tell how it scales, because in %s %s.",
                      doubted->name, doubted->doubt);
        return;
    }
    add_speedup(study);
    add_limit(study);
    ARRAY_EACH (run, study->runs)
        if (run->doubt)
            buffer_printf(&study->verdict, " %s has no speed-up, because %s.", run->name,
                          run->doubt);
    add_caveats(study, is_problem_given);
}
