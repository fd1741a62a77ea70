/* Where the importer is reading, and what it found wrong there. */
#include "model/build/builder_internal.h"

uint32_t builder_add_file(struct builder *builder, const char *path)
{
    ARRAY_PUSH(builder->trace->files, arena_copy(&builder->trace->keys, slice_of(path)));
    return (uint32_t)builder->trace->files.count - 1;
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
    problem.text = problem.text ? builder_name(builder, slice_of(problem.text))
                                : anomaly_description(problem.kind);
    if (first)
        anomaly->first = problem;
    if (anomaly->count <= MOST_PROBLEMS)
        ARRAY_PUSH(builder->trace->problems, problem);
}

void builder_add_problem(struct builder *builder, struct problem problem)
{
    add_problem(builder, problem);
    builder->placed = builder->trace->problems.count;
}

/* It lies where the last record did, until the current one says where it does. */
void builder_note(struct builder *builder, enum anomaly_kind kind)
{
    add_problem(builder, (struct problem){kind, builder->origin, NULL, builder->last_container,
                                          builder->last_time});
}

void builder_explain(struct builder *builder, enum anomaly_kind kind, struct origin origin,
                     const char *format, ...)
{
    struct buffer text = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&text, format, arguments);
    va_end(arguments);
    builder_add_problem(builder, (struct problem){kind, origin, buffer_text(&text),
                                                  builder->last_container, builder->last_time});
    buffer_free(&text);
}

static int compare_problems(const void *left, const void *right)
{
    const struct problem *a = left;
    const struct problem *b = right;
    int order = origin_compare(a->origin, b->origin);
    return order != 0           ? order
           : a->kind != b->kind ? COMPARE(a->kind, b->kind)
                                : strcmp(a->text, b->text);
}

void build_finish_problems(struct builder *b)
{
    ARRAY_SORT(b->trace->problems, compare_problems);
}
