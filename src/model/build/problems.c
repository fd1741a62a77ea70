/* Where the importer is reading, and what it found wrong there. */
#include "model/build/builder_internal.h"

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
