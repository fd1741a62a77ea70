#include "ui/state/problems.h"

#include "base/numeric.h"

static void add_kind(struct problem_list *list, const struct trace *trace, enum anomaly_kind kind)
{
    size_t end = list->lines.count + 1 + MOST_LISTED_PROBLEMS;
    if (trace->anomalies[kind].count > 0)
        ARRAY_PUSH(list->lines, (struct problem_line){kind, NULL});
    ARRAY_EACH (problem, trace->problems)
        if (problem->kind == kind && list->lines.count < end)
            ARRAY_PUSH(list->lines, (struct problem_line){kind, problem});
}

struct problem_list problem_list_make(const struct trace *trace)
{
    struct problem_list list = {.current = 1};
    for (enum anomaly_kind kind = 0; kind < ANOMALY_KINDS; kind++)
        add_kind(&list, trace, kind);
    return list;
}

void problem_list_move(struct problem_list *list, int lines)
{
    if (list->lines.count == 0)
        return;
    list->current = CLAMP(list->current + lines, 1, (int)list->lines.count - 1);
    if (!list->lines.at[list->current].problem)
        list->current += lines < 0 ? -1 : 1;
}

void problem_list_reveal(struct problem_list *list, int height)
{
    list->top = CLAMP(list->top, list->current - height + 1, list->current - 1);
    list->top = CLAMP(list->top, 0, (int)list->lines.count - height);
}
