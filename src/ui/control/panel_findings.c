#include "ui/control/jump.h"
#include "ui/control/panel_internal.h"

static bool prepare(struct view *view)
{
    return analysis_cache_need_diagnosis(view, true);
}

/* The assumptions are items too, so that they can be scrolled to. */
static void move(struct view *view, int lines)
{
    const struct diagnosis *diagnosis = view->analyses.diagnosis;
    int *current = &view->panels.findings.current;
    *current = CLAMP(*current + lines, 0,
                     (int)(diagnosis->findings.count + diagnosis->assumptions.count) - 1);
}

static bool pick(struct view *view, int item)
{
    return panel_pick(&view->panels.findings.current, item);
}

static void go_to_worst(struct view *view)
{
    const struct diagnosis *diagnosis = view->analyses.diagnosis;
    if (view->panels.findings.current >= (int)diagnosis->findings.count)
        return;
    struct finding finding = diagnosis->findings.at[view->panels.findings.current];
    bool is_wait = finding.kind == FINDING_WAITING;
    jump_and_zoom(view, finding.worst, finding.surroundings);
    view_note(view, false,
              is_wait ? "The worst instance. w follows it to its cause, u goes back."
                      : "The worst instance. d returns to the findings, u goes back.");
}

const struct panel_keys findings_keys = {prepare, move, pick, go_to_worst, NULL};
