/* Where the importer is reading, and what it found wrong there. */
#include "model/build/builder_internal.h"
#include "model/build/run_end.h"

/* Events that were moved by less of the run than this, all together, change no finding. */
static const double harmless_delay = 0.01;

uint32_t builder_add_file(struct builder *builder, const char *path)
{
    ARRAY_PUSH(builder->trace->files, arena_copy(&builder->trace->paths, slice_of(path)));
    return (uint32_t)builder->trace->files.count - 1;
}

const char *builder_file(const struct builder *builder, uint32_t file)
{
    return builder->trace->files.at[file];
}

bool builder_blame(const struct builder *builder, struct origin origin, struct error *err)
{
    struct buffer place = {0};
    trace_add_origin(&place, builder->trace, origin);
    error_prefix(err, "%s: ", buffer_text(&place));
    buffer_free(&place);
    return false;
}

void builder_at(struct builder *builder, struct origin origin)
{
    builder->origin = origin;
    builder->placed = builder->trace->problems.count;
}

static void add_problem(struct builder *builder, struct problem problem)
{
    struct anomaly *anomaly = &builder->trace->anomalies[problem.kind];
    bool first = anomaly->count++ == 0 || origin_compare(problem.origin, anomaly->first.origin) < 0;
    if (!first && anomaly->count > MOST_PROBLEMS)
        return;
    const char *detail = problem.detail ? problem.detail : problem.text;
    problem.detail = detail ? builder_name(builder, slice_of(detail)) : NULL;
    problem.text =
        problem.text ? builder_name(builder, slice_of(problem.text)) : anomaly->description;
    if (first)
        anomaly->first = problem;
    if (anomaly->count > MOST_PROBLEMS)
        return;
    if (problem.container == NO_ID)
        *pair_map_at(&builder->unplaced, problem.origin.file, (uint32_t)problem.origin.number) =
            (uint32_t)builder->trace->problems.count;
    ARRAY_PUSH(builder->trace->problems, problem);
}

void builder_add_problem(struct builder *builder, struct problem problem)
{
    add_problem(builder, problem);
    builder->placed = builder->trace->problems.count;
}

bool builder_has_problem(const struct builder *builder, enum anomaly_kind kind)
{
    return builder->trace->anomalies[kind].count > 0;
}

void builder_describe_anomaly(struct builder *builder, enum anomaly_kind kind,
                              const char *description)
{
    builder->trace->anomalies[kind].description = description;
}

void builder_place_problem(struct builder *builder, struct origin origin, struct record record)
{
    uint32_t found = pair_map_get(&builder->unplaced, origin.file, (uint32_t)origin.number);
    if (found != NO_ID) {
        builder->trace->problems.at[found].container = record.container;
        builder->trace->problems.at[found].at = record.at;
    }
}

/* It lies where the last record did, until the current one says where it does. */
void builder_note(struct builder *builder, enum anomaly_kind kind)
{
    add_problem(builder, (struct problem){.kind = kind,
                                          .origin = builder->origin,
                                          .container = builder->last_container,
                                          .at = builder->last_time});
}

void builder_explain(struct builder *builder, enum anomaly_kind kind, struct origin origin,
                     const char *format, ...)
{
    struct buffer text = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&text, format, arguments);
    va_end(arguments);
    builder_add_problem(builder, (struct problem){.kind = kind,
                                                  .origin = origin,
                                                  .text = buffer_text(&text),
                                                  .container = builder->last_container,
                                                  .at = builder->last_time});
    buffer_free(&text);
}

/* Exports of version 0.1.0 say that their original was cut off only in their doubt. */
void builder_set_note(struct builder *builder, enum note note, struct slice text)
{
    struct trace *trace = builder->trace;
    const char **texts[NOTES] = {[NOTE_SUBSET] = &trace->subset,
                                 [NOTE_PREDICTED] = &trace->predicted,
                                 [NOTE_DISTORTED] = &trace->distortion,
                                 [NOTE_DOUBT] = &trace->doubt};
    if (texts[note] && !(note == NOTE_DOUBT && clause_means_unfinished(text)))
        *texts[note] = builder_name(builder, text);
    else
        builder_add_problem(
            builder,
            (struct problem){.kind = note == NOTE_DEADLOCK ? ANOMALY_DEADLOCK : ANOMALY_UNFINISHED,
                             .origin = {.kind = ORIGIN_FILE},
                             .text = builder_name(builder, text),
                             .container = NO_ID});
}

void builder_count_delay(struct builder *builder, time_ns delay)
{
    builder->delay += (double)delay;
}

/* A text file ends at the line that was read last. */
void build_judge_run(struct builder *b)
{
    bool is_at_end = b->origin.kind == ORIGIN_LINE && b->origin.number > 0;
    if (b->delay > harmless_delay * (double)span_length(b->trace->span))
        builder_set_note(b, NOTE_DISTORTED,
                         slice_of("the times of the trace are out of order, so it is damaged"));
    struct origin end = is_at_end ? b->origin : (struct origin){.kind = ORIGIN_FILE};
    if (b->has_ended_in_call && b->closes_every_call && trace_is_complete(b->trace))
        builder_explain(b, ANOMALY_DEADLOCK, end,
                        "deadlock: the simulation was ended while a rank was still in a call");
    run_end_check(b->trace, end, b->has_orderly_end);
}

static int compare_problems(const void *left, const void *right)
{
    const struct problem *a = left;
    const struct problem *b = right;
    if ((a->kind == ANOMALY_DAMAGED) != (b->kind == ANOMALY_DAMAGED))
        return a->kind == ANOMALY_DAMAGED ? -1 : 1;
    int order = origin_compare(a->origin, b->origin);
    return order != 0           ? order
           : a->kind != b->kind ? COMPARE(a->kind, b->kind)
                                : strcmp(a->text, b->text);
}

void build_finish_problems(struct builder *b)
{
    ARRAY_SORT(b->trace->problems, compare_problems);
}
