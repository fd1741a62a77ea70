#include "analysis/scaling/study.h"

#include "base/text.h"

#include <math.h>
#include <stdio.h>

enum { MOST_SITES = 6 };

/* A line or a site with less of every run is left out. */
static const double least_share = 0.0005;

const char *const section_titles[SECTIONS] = {"Runs", "Efficiencies, by the POP model",
                                              "Where the time went",
                                              "What grows on the critical path"};

static struct study_row *add_row(struct study *study, enum study_section section, const char *key,
                                 const char *title, enum quantity quantity)
{
    ARRAY_PUSH(study->rows, (struct study_row){section, key, memory_string(title), quantity,
                                               NEW(double, study->runs.count), NULL, NAN});
    return &ARRAY_LAST(study->rows);
}

static void drop_row(struct study *study)
{
    struct study_row *row = &study->rows.at[--study->rows.count];
    memory_free(row->title);
    memory_free(row->values);
}

/* The total work is what shows it. Overheads disturb that least between the two smallest sizes. */
static enum problem_size guess_problem(const struct study *study)
{
    const struct measured_run *first = study->runs.at;
    size_t next = 1;
    while (next + 1 < study->runs.count && first[next].threads == first->threads)
        next++;
    double growth = first[next].counts[INSTRUCTIONS] / first->counts[INSTRUCTIONS];
    growth = isfinite(growth) ? growth : first[next].useful / first->useful;
    return growth > sqrt(study_size(study, next)) && study_size(study, next) > 1 ? PROBLEM_GROWING
                                                                                 : PROBLEM_FIXED;
}

enum figure {
    ELAPSED,
    SPEEDUP,
    SCALING,
    GLOBAL,
    THREADS,
    COMPUTATION,
    BY_INSTRUCTIONS,
    BY_IPC,
    BY_FREQUENCY,
    FIGURES
};

static const struct {
    const char *key, *title;
    enum quantity quantity;
} figures[FIGURES] = {
    [ELAPSED] = {"elapsed", "elapsed", QUANTITY_TIME},
    [SPEEDUP] = {"speedup", "speed-up", QUANTITY_RATIO},
    [SCALING] = {"scaling_efficiency", "  of the ideal", QUANTITY_SHARE},
    [GLOBAL] = {"global", "global efficiency", QUANTITY_SHARE},
    [THREADS] = {"threads", "  thread efficiency", QUANTITY_SHARE},
    [COMPUTATION] = {"computation_scalability", "  computation scalability", QUANTITY_SHARE},
    [BY_INSTRUCTIONS] = {"instruction_scalability", "    instructions", QUANTITY_SHARE},
    [BY_IPC] = {"ipc_scalability", "    IPC", QUANTITY_SHARE},
    [BY_FREQUENCY] = {"frequency_scalability", "    frequency", QUANTITY_SHARE}};

static double figure_of(const struct study *study, size_t index, enum figure figure)
{
    const struct measured_run *first = study->runs.at;
    const struct measured_run *run = &first[index];
    double work = study_size(study, index) / study_ideal(study, index);
    double speedup = first->doubt || run->doubt ? NAN : first->elapsed / run->elapsed;
    double known = isnan(speedup) ? NAN : 1;
    double computation = known * work * first->useful / run->useful;
    double computing = run->lines[LINE_COMPUTING] / run->focus;
    const double *counts = run->counts;
    const double values[FIGURES] = {
        [ELAPSED] = run->elapsed,
        [SPEEDUP] = speedup,
        [SCALING] = speedup / study_ideal(study, index),
        [GLOBAL] = computation * computing,
        [THREADS] = run->threads > run->ranks ? computing / run->efficiency[PARALLEL] : NAN,
        [COMPUTATION] = computation,
        [BY_INSTRUCTIONS] = known * work * first->counts[INSTRUCTIONS] / counts[INSTRUCTIONS],
        [BY_IPC] = counts[INSTRUCTIONS] / counts[CYCLES] /
                   (first->counts[INSTRUCTIONS] / first->counts[CYCLES]),
        [BY_FREQUENCY] = counts[CYCLES] / run->useful / (first->counts[CYCLES] / first->useful)};
    return isfinite(values[figure]) ? values[figure] : NAN;
}

/* A figure that no run has gets no row, unless it is the speed-up or belongs to that. */
static void add_figures(struct study *study, enum figure first, enum figure last)
{
    for (enum figure figure = first; figure <= last; figure++) {
        struct study_row *row =
            add_row(study, figure < GLOBAL ? SECTION_RUNS : SECTION_POP, figures[figure].key,
                    figures[figure].title, figures[figure].quantity);
        bool is_known = figure <= GLOBAL;
        for (size_t run = 0; run < study->runs.count; run++)
            is_known |= !isnan(row->values[run] = figure_of(study, run, figure));
        study->speedups = figure == SPEEDUP ? row->values : study->speedups;
        if (!is_known)
            drop_row(study);
    }
}

static void add_factors(struct study *study)
{
    for (enum factor factor = 0; factor < FACTORS; factor++) {
        char *title = text_printf("  %s", factor == PARALLEL ? "parallel efficiency"
                                                             : factor_names[factor].title);
        struct study_row *row =
            add_row(study, SECTION_POP, factor_names[factor].key, title, QUANTITY_SHARE);
        for (size_t run = 0; run < study->runs.count; run++)
            row->values[run] = study->runs.at[run].efficiency[factor];
        memory_free(title);
    }
}

static double excess_of(const struct study *study, double first, double last)
{
    size_t largest = study->runs.count - 1;
    return isnan(study->speedups[largest]) ? NAN
                                           : round(last - first / study_ideal(study, largest));
}

static void add_lines(struct study *study)
{
    for (enum account_line line = 0; line < LINES; line++) {
        struct study_row *row = add_row(study, SECTION_ACCOUNT, line_names[line].key,
                                        line_names[line].title, QUANTITY_TIME);
        bool is_seen = line <= LINE_TRANSFER;
        for (size_t run = 0; run < study->runs.count; run++) {
            row->values[run] = study->runs.at[run].lines[line];
            is_seen |= row->values[run] > least_share * study->runs.at[run].elapsed;
        }
        row->excess = excess_of(study, row->values[0], row->values[study->runs.count - 1]);
        if (!is_seen)
            drop_row(study);
    }
}

static bool texts_are_equal(const char *a, const char *b)
{
    return a && b ? strcmp(a, b) == 0 : a == b;
}

struct scaling_site study_site(const struct measured_run *run, const struct scaling_site *like)
{
    struct scaling_site sum = {.lone_rank = NO_RANK};
    ARRAY_EACH (site, run->sites) {
        if (site->is_computing == like->is_computing && texts_are_equal(site->call, like->call) &&
            texts_are_equal(site->caller, like->caller)) {
            sum.on_path += site->on_path;
            sum.mean += site->mean;
            sum.median += site->median;
        }
    }
    return sum;
}

static char *title_of(const struct measured_run *run, const struct scaling_site *site)
{
    bool needs_caller = false;
    ARRAY_EACH (other, run->sites)
        needs_caller |= site->caller && texts_are_equal(other->call, site->call) &&
                        !texts_are_equal(other->caller, site->caller);
    return text_printf("%s%s%s%s%s",
                       site->function       ? site->function
                       : site->is_computing ? "computing"
                                            : "",
                       site->function       ? ", before "
                       : site->is_computing ? " before "
                                            : "",
                       site->call, needs_caller ? ", called from " : "",
                       needs_caller ? site->caller : "");
}

static int compare_excesses(const void *left, const void *right)
{
    const struct study_row *a = left;
    const struct study_row *b = right;
    return a->excess != b->excess ? COMPARE(b->excess, a->excess) : strcmp(a->title, b->title);
}

static void add_sites(struct study *study)
{
    const struct measured_run *largest = &ARRAY_LAST(study->runs);
    size_t first = study->rows.count;
    ARRAY_EACH (site, largest->sites) {
        if (site->on_path <= least_share * largest->elapsed)
            continue;
        char *title = title_of(largest, site);
        struct study_row *row = add_row(study, SECTION_SITES, NULL, title, QUANTITY_TIME);
        memory_free(title);
        for (size_t run = 0; run < study->runs.count; run++)
            row->values[run] = study_site(&study->runs.at[run], site).on_path;
        row->site = site;
        row->excess = excess_of(study, row->values[0], row->values[study->runs.count - 1]);
        bool is_listed = false;
        for (const struct study_row *other = study->rows.at + first; other < row; other++)
            is_listed |= strcmp(other->title, row->title) == 0;
        if (is_listed || !(row->excess > least_share * largest->elapsed))
            drop_row(study);
    }
    qsort(study->rows.at + first, study->rows.count - first, sizeof *study->rows.at,
          compare_excesses);
    while (study->rows.count > first + MOST_SITES)
        drop_row(study);
}

/* Runs of one size stay in the order in which they were named. */
static void sort_runs(struct study *study)
{
    struct measured_run *runs = study->runs.at;
    for (size_t i = 1; i < study->runs.count; i++) {
        struct measured_run run = runs[i];
        size_t place = i;
        for (; place > 0 &&
               (runs[place - 1].ranks != run.ranks ? runs[place - 1].ranks > run.ranks
                                                   : runs[place - 1].threads > run.threads);
             place--)
            runs[place] = runs[place - 1];
        runs[place] = run;
    }
}

void study_finish(struct study *study)
{
    bool is_problem_given = study->problem != PROBLEM_AUTO;
    sort_runs(study);
    study->problem = is_problem_given ? study->problem : guess_problem(study);
    add_figures(study, ELAPSED, GLOBAL);
    add_factors(study);
    add_figures(study, THREADS, BY_FREQUENCY);
    add_lines(study);
    add_sites(study);
    study_give_verdict(study, is_problem_given);
}

void study_free(struct study *study)
{
    while (study->rows.count > 0)
        drop_row(study);
    ARRAY_EACH (run, study->runs)
        measured_run_free(run);
    ARRAY_FREE(study->rows);
    ARRAY_FREE(study->runs);
    buffer_free(&study->verdict);
}

static bool has_threads(const struct study *study)
{
    ARRAY_EACH (run, study->runs)
        if (run->threads > run->ranks)
            return true;
    return false;
}

struct number_text study_run_label(const struct study *study, size_t run)
{
    const struct measured_run *own = &study->runs.at[run];
    struct number_text label = decimal_format_count(own->ranks);
    if (has_threads(study))
        snprintf(label.text, sizeof label.text, "%zux%.3g", own->ranks,
                 (double)own->threads / (double)MAX(own->ranks, 1));
    return label;
}

const char *study_size_title(const struct study *study)
{
    return has_threads(study) ? "ranks x threads" : "ranks";
}

/* An efficiency has a decimal, as POP's tables give it. */
struct number_text study_format(const struct study_row *row, size_t run)
{
    struct number_text text = {"?"};
    if (row->quantity == QUANTITY_SHARE && !isnan(row->values[run]))
        snprintf(text.text, sizeof text.text, "%.1f%%", fmin(100 * row->values[run], 1e9));
    else if (!isnan(row->values[run]))
        text = quantity_format(row->quantity, row->values[run]);
    return text;
}
