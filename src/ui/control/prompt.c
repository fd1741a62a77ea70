#include "ui/control/prompt.h"

#include "base/folder.h"
#include "ui/control/complete.h"
#include "ui/control/save.h"
#include "ui/control/search.h"
#include "ui/control/second_run.h"
#include "ui/screen/event.h"
#include "workspace/trials.h"

#include <assert.h>

static const char filter_examples[] = "rank:0-3,7  send|recv  dur>1ms  tag:7  size>=64KiB  peer:3  "
                                      "! negates  container:node-1  from:1s  to:2s";

static const char *typed(const struct app *app)
{
    return buffer_text(&app->prompt.editor.text);
}

static void begin_filter(struct app *app)
{
    struct pane *pane = app_pane(app);
    editor_set(&app->prompt.editor, pane->filtered.filter);
    if (pane->filtered.filter[0] != '\0')
        editor_handle(&app->prompt.editor, ' ');
}

/* A half-typed filter must not lose the user's place, so each one starts from where they were. */
static bool apply_filter(struct app *app, const char *text)
{
    struct pane *pane = app_pane(app);
    struct slice trimmed = slice_of(text);
    while (trimmed.length > 0 && trimmed.at[trimmed.length - 1] == ' ')
        trimmed.length--;
    char *filter = memory_checked(strndup(trimmed.at, trimmed.length));
    bool valid = pane_set_filter(pane, filter, &app->prompt.error);
    memory_free(filter);
    const char *advice = filter_advice(&pane->filtered.selection->filter);
    buffer_clear(&app->prompt.advice);
    buffer_add_text(&app->prompt.advice,
                    advice && pane->filtered.counts.states == 0 ? advice : filter_examples);
    if (valid && app->prompt.was_zoomed) {
        struct position place = pane->position;
        place.viewport = app->prompt.before.viewport;
        place.cursor.at = app->prompt.before.cursor.at;
        place.cursor.state = pane->backlog.filter ? NO_STATE : place.cursor.state;
        place.cursor.link = pane->backlog.filter ? NO_ID : place.cursor.link;
        pane_return_to(pane, place);
    }
    return valid;
}

static bool accept_filter(struct app *app)
{
    return !(app->prompt.failed = !apply_filter(app, typed(app)));
}

static void change_filter(struct app *app)
{
    accept_filter(app);
}

static bool accept_search(struct app *app)
{
    app->prompt.failed =
        !search_for_pattern(app_pane(app), typed(app), 1, &app->prompt.error.error);
    return !app->prompt.failed;
}

static bool accept_place(struct app *app)
{
    app->prompt.failed = !search_for_place(app_pane(app), typed(app), &app->prompt.error.error);
    return !app->prompt.failed;
}

static bool accept_export(struct app *app)
{
    return save_run(app, false);
}

static void complete_setting(struct app *app)
{
    struct buffer words = {0};
    trials_list_settings(&words);
    complete_line(&app->prompt, buffer_text(&words));
    buffer_free(&words);
}

static bool accept_changes(struct app *app)
{
    app->prompt.failed = !second_run_with_changes(app, typed(app), &app->prompt.error.error);
    return !app->prompt.failed;
}

static bool accept_setting(struct app *app)
{
    app->prompt.failed = !second_run_with_setting(app, typed(app), &app->prompt.error.error);
    return !app->prompt.failed;
}

static bool accept_folder(struct app *app)
{
    char *folder = prompt_typed_path(&app->prompt);
    app->prompt.failed = !path_is_folder(folder);
    if (app->prompt.failed)
        error_set(&app->prompt.error.error, "there is no such folder");
    else
        app_look_for_sources(app, folder);
    memory_free(folder);
    return !app->prompt.failed;
}

static const struct {
    const char *title, *advice;
    bool (*accept)(struct app *app); /* returns whether the prompt closes */
    void (*begin)(struct app *app);  /* these three may be NULL */
    void (*change)(struct app *app);
    void (*tab)(struct app *app);
} kinds[PROMPTS] = {
    [PROMPT_FILTER] = {.title = "Filter",
                       .advice = filter_examples,
                       .accept = accept_filter,
                       .begin = begin_filter,
                       .change = change_filter},
    [PROMPT_SEARCH] = {.title = "Search",
                       .advice = "A pattern for a state, an event or a lane, such as wait|recv",
                       .accept = accept_search},
    [PROMPT_GO] = {.title = "Go to",
                   .advice = "A rank (12), a time (1.5ms, 2s), an iteration (i40) or a lane's name",
                   .accept = accept_place},
    [PROMPT_EXPORT] = {.title = "Export to",
                       .advice = "",
                       .accept = accept_export,
                       .begin = save_begin,
                       .change = save_describe,
                       .tab = save_next_format},
    [PROMPT_RERUN] = {.title = "Rerun with --cfg",
                      .advice = "KEY:VALUE, as in smpi/allreduce:rdb. Tab completes it",
                      .accept = accept_setting,
                      .tab = complete_setting},
    [PROMPT_WHAT_IF] =
        {.title = "What if",
         .advice = "As in balance, overlap, network:0.5 or scale:0.5 rank:7. A ; joins several",
         .accept = accept_changes},
    [PROMPT_SOURCES] =
        {.title = "Sources are in",
         .advice =
             "A folder that holds the program's source tree. --source gives it on the command line",
         .accept = accept_folder},
};

static void clear_error(struct prompt *prompt)
{
    prompt->failed = false;
    prompt->error.place = (struct place){0};
}

void prompt_open(struct app *app, int kind)
{
    struct pane *pane = app_pane(app);
    struct prompt *prompt = &app->prompt;
    assert(kind > PROMPT_NONE && kind < PROMPTS);
    if (kind == PROMPT_RERUN && !run_can_be_simulated(pane->document->run)) {
        pane_note(pane, "To run this trace again with other settings, open it with --platform.");
        return;
    }
    prompt->kind = (enum prompt_kind)kind;
    prompt->title = kinds[kind].title;
    prompt->before = pane->position;
    prompt->was_zoomed = pane_is_zoomed(pane);
    memory_free(prompt->filter_before);
    prompt->filter_before = memory_string(pane->filtered.filter);
    clear_error(prompt);
    buffer_clear(&prompt->advice);
    buffer_add_text(&prompt->advice, kinds[kind].advice);
    editor_begin(&prompt->editor, "", &prompt->histories[kind]);
    if (kinds[kind].begin)
        kinds[kind].begin(app);
}

static void cancel(struct app *app)
{
    struct pane *pane = app_pane(app);
    struct prompt *prompt = &app->prompt;
    pane_set_filter(pane, prompt->filter_before, &prompt->error);
    pane_return_to(pane, prompt->before);
    prompt->kind = PROMPT_NONE;
}

static void close_if(struct app *app, bool done)
{
    if (done) {
        history_add(app->prompt.editor.history, typed(app));
        app->prompt.kind = PROMPT_NONE;
    }
}

void prompt_settle(struct app *app)
{
    struct prompt *prompt = &app->prompt;
    if (prompt->changed && kinds[prompt->kind].change)
        kinds[prompt->kind].change(app);
    prompt->changed &= app_pane(app)->backlog.filter != NULL; /* its advice needs the counts */
}

void prompt_handle(struct app *app, uint32_t key)
{
    struct prompt *prompt = &app->prompt;
    assert(prompt->kind != PROMPT_NONE);
    if (prompt->confirming) {
        prompt->confirming = false;
        close_if(app, (key == 'y' || key == 'Y') && save_run(app, true));
    } else if (key == K_ESCAPE || key == CONTROL('g')) {
        cancel(app);
    } else if (key == K_ENTER) {
        clear_error(prompt);
        prompt->changed = false;
        bool empty = prompt->editor.text.length == 0 && prompt->kind != PROMPT_FILTER;
        close_if(app, empty || kinds[prompt->kind].accept(app));
    } else if (key == K_TAB && kinds[prompt->kind].tab) {
        prompt_settle(app);
        prompt->changed = false;
        clear_error(prompt);
        kinds[prompt->kind].tab(app);
    } else if (editor_handle(&prompt->editor, key)) {
        clear_error(prompt);
        prompt->changed = true;
    }
}

void prompt_repeat_search(struct app *app, int direction)
{
    struct pane *pane = app_pane(app);
    const history *searches = &app->prompt.histories[PROMPT_SEARCH];
    struct error err;
    if (searches->count == 0)
        prompt_open(app, PROMPT_SEARCH);
    else if (!search_for_pattern(pane, ARRAY_LAST(*searches), direction, &err))
        pane_warn(pane, "%s", err.message);
}
