#include "ui/control/second_run.h"
#include "predict/change.h"

#include <math.h>

static bool is_settled(const struct pane *base, struct error *err)
{
    return !document_is_growing(base->document) || error_set(err, "the trace is still growing");
}

/* It takes the caller's hold on the run. False if that is NULL. */
static bool open_beside(struct app *app, const struct pane *base, struct run *run)
{
    if (!run)
        return false;
    const struct trace *trace = run->trace;
    time_ns before = span_length(base->trace->span);
    app_open_second(app, run);
    pane_note(app_pane(app), "%s %s in place of %s. o goes to that run, and O closes it.",
              trace->predicted ? "Predicted:" : "Simulated:",
              time_format(span_length(trace->span)).text, time_format(before).text);
    if (trace->doubt)
        pane_warn(app_pane(app), "Take care: %s.", trace->doubt);
    run_release(run);
    return true;
}

static bool open_prediction(struct app *app, const struct pane *base, const change_texts *changes,
                            struct error *err)
{
    ARRAY_EACH (change, *changes)
        if (!change_check(*change, err))
            return false;
    return is_settled(base, err) &&
           open_beside(app, base,
                       run_predict(base->document->run, (const char *const *)changes->at,
                                   changes->count, app->progress, err));
}

void second_run_without(struct app *app, struct pane *pane, const struct finding *finding)
{
    struct error err;
    if (!finding)
        pane_note(app_pane(app), "There is no finding here to take away. C predicts any change.");
    else if (isnan(finding->gain) || finding->what_ifs.count == 0)
        pane_note(app_pane(app), "This trace cannot tell what that fix would gain.");
    else if (!open_prediction(app, pane, &finding->what_ifs, &err))
        pane_warn(app_pane(app), "No prediction: %s.", err.message);
}

bool second_run_with_changes(struct app *app, const char *changes, struct error *err)
{
    change_texts list = {0};
    for (struct slice rest = slice_of(changes); rest.length > 0;) {
        struct slice change = slice_trimmed(slice_take_until(&rest, ';'));
        if (change.length > 0)
            ARRAY_PUSH(list, memory_checked(strndup(change.at, change.length)));
    }
    bool is_open = list.count > 0 ? open_prediction(app, app_pane(app), &list, err)
                                  : error_set(err, "name a change, such as overlap");
    ARRAY_EACH (change, list)
        memory_free(*change);
    ARRAY_FREE(list);
    return is_open;
}

bool second_run_with_setting(struct app *app, const char *setting, struct error *err)
{
    struct slice text = slice_trimmed(slice_of(setting));
    if (!slice_skip(&text, "--cfg="))
        slice_skip(&text, "--cfg ");
    return is_settled(app_pane(app), err) &&
           open_beside(app, app_pane(app),
                       run_with_setting(app_pane(app)->document->run, text.at, app->progress, err));
}

static bool need_pair(struct app *app)
{
    if (!app_pane(app)->pair)
        pane_note(app_pane(app), "There is only one run. P and C open a prediction beside it.");
    return app_pane(app)->pair != NULL;
}

void second_run_switch(struct app *app, int unused)
{
    (void)unused;
    if (!need_pair(app))
        return;
    struct pane *other = pair_other(app_pane(app));
    other->panel = app_pane(app)->panel;
    app_pane(app)->panel = TIME_LINE;
    buffer_clear(&other->note);
    app_focus(app, (size_t)pair_run_of(other));
}

static bool both_iterate(struct run_pair *pair)
{
    for (int run = RUN_A; run < RUNS; run++)
        if (!analysis_cache_need_waits(pair->panes[run]) ||
            pair->panes[run]->document->run->analysis.waits->facts->iterations.count == 0)
            return false;
    return true;
}

void second_run_tie(struct app *app, int unused)
{
    static const char *const ties[TIES] = {
        [TIE_TIME] = "Both panes show the same time since the start of their run.",
        [TIE_ITERATION] = "Both panes show the same place in the same iteration.",
        [TIE_NONE] = "Each pane moves by itself."};
    (void)unused;
    if (!need_pair(app))
        return;
    struct run_pair *pair = &app->pair;
    pair->tie = (pair->tie + 1) % TIES;
    bool lacks_iterations = pair->tie == TIE_ITERATION && !both_iterate(pair);
    pair->tie = lacks_iterations ? TIE_NONE : pair->tie;
    for (int run = RUN_A; run < RUNS; run++)
        pane_rearrange(pair->panes[run]);
    pane_note(app_pane(app), "%s%s", ties[pair->tie],
              lacks_iterations ? " Not both runs have iterations." : "");
}

void second_run_close(struct app *app, int unused)
{
    (void)unused;
    if (need_pair(app))
        app_close_second(app);
}
