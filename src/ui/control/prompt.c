#include "ui/control/prompt.h"

#include "ui/control/reload.h"
#include "ui/control/save.h"
#include "ui/control/search.h"
#include "ui/screen/event.h"

static const char filter_examples[] = "rank:0-3,7  send|recv  dur>1ms  tag:7  size>=64KiB  peer:3  "
                                      "! negates  container:node-1  from:1s  to:2s";

static const char *typed(const struct view *view)
{
    return buffer_text(&view->prompt.editor.text);
}

static void begin_filter(struct view *view)
{
    editor_set(&view->prompt.editor, view->filtered->filter);
    if (view->filtered->filter[0] != '\0')
        editor_handle(&view->prompt.editor, ' ');
}

/* A half-typed filter must not lose the user's place, so each one starts from where they were. */
static bool apply_filter(struct view *view, const char *text)
{
    struct slice trimmed = slice_of(text);
    while (trimmed.length > 0 && trimmed.at[trimmed.length - 1] == ' ')
        trimmed.length--;
    char *filter = memory_checked(strndup(trimmed.at, trimmed.length));
    bool valid = view_set_filter(view, filter, &view->prompt.error);
    free(filter);
    const char *advice = filter_advice(&view->filtered->selection->filter);
    buffer_clear(&view->prompt.advice);
    buffer_add_text(&view->prompt.advice,
                    advice && view->filtered->counts.states == 0 ? advice : filter_examples);
    if (valid && view->prompt.was_zoomed) {
        view->position.viewport = view->prompt.before.viewport;
        view->position.cursor.at = view->prompt.before.cursor.at;
        view_rearrange(view);
    }
    return valid;
}

static bool accept_filter(struct view *view)
{
    return !(view->prompt.failed = !apply_filter(view, typed(view)));
}

static void change_filter(struct view *view)
{
    accept_filter(view);
}

static bool accept_search(struct view *view)
{
    view->prompt.failed = !search_for_pattern(view, typed(view), 1, &view->prompt.error.error);
    return !view->prompt.failed;
}

static bool accept_place(struct view *view)
{
    view->prompt.failed = !search_for_place(view, typed(view), &view->prompt.error.error);
    return !view->prompt.failed;
}

static bool accept_export(struct view *view)
{
    return save_run(view, false);
}

static bool accept_setting(struct view *view)
{
    view->prompt.failed = !reload_with_setting(view, typed(view), &view->prompt.error.error);
    return !view->prompt.failed;
}

static const struct {
    const char *title, *advice;
    bool (*accept)(struct view *view); /* returns whether the prompt closes */
    void (*begin)(struct view *view);  /* these three may be NULL */
    void (*change)(struct view *view);
    void (*tab)(struct view *view);
} kinds[PROMPTS] = {
    [PROMPT_FILTER] = {"Filter", filter_examples, accept_filter, begin_filter, change_filter, NULL},
    [PROMPT_SEARCH] = {"Search", "A pattern for a state, an event or a lane, such as wait|recv",
                       accept_search, NULL, NULL, NULL},
    [PROMPT_GO] = {"Go to", "A rank (12), a time (1.5ms, 2s) or a lane's name", accept_place, NULL,
                   NULL, NULL},
    [PROMPT_EXPORT] = {"Export to", "", accept_export, save_begin, save_describe, save_next_format},
    [PROMPT_RERUN] = {"Rerun with --cfg",
                      "KEY:VALUE, as in smpi/allreduce:rdb. A wrong one lists the right ones",
                      accept_setting, NULL, NULL, NULL},
};

static void clear_error(struct prompt *prompt)
{
    prompt->failed = false;
    prompt->error.place = (struct place){0};
}

void prompt_open(struct view *view, int kind)
{
    struct prompt *prompt = &view->prompt;
    if (kind == PROMPT_RERUN && !view->trace->is_replay) {
        view_note(view, false, "Only a replay trace can be run again with other settings.");
        return;
    }
    prompt->kind = (enum prompt_kind)kind;
    prompt->title = kinds[kind].title;
    prompt->before = view->position;
    prompt->was_zoomed = view_is_zoomed(view);
    free(prompt->filter_before);
    prompt->filter_before = memory_string(view->filtered->filter);
    clear_error(prompt);
    buffer_clear(&prompt->advice);
    buffer_add_text(&prompt->advice, kinds[kind].advice);
    editor_begin(&prompt->editor, "", &prompt->histories[kind]);
    if (kinds[kind].begin)
        kinds[kind].begin(view);
}

static void cancel(struct view *view)
{
    struct prompt *prompt = &view->prompt;
    view_set_filter(view, prompt->filter_before, &prompt->error);
    view->position = prompt->before;
    view_rearrange(view);
    prompt->kind = PROMPT_NONE;
}

static void close_if(struct view *view, bool done)
{
    if (done) {
        history_add(view->prompt.editor.history, typed(view));
        view->prompt.kind = PROMPT_NONE;
    }
}

void prompt_settle(struct view *view)
{
    struct prompt *prompt = &view->prompt;
    if (prompt->changed && kinds[prompt->kind].change)
        kinds[prompt->kind].change(view);
    prompt->changed = false;
}

void prompt_handle(struct view *view, uint32_t key)
{
    struct prompt *prompt = &view->prompt;
    if (prompt->confirming) {
        prompt->confirming = false;
        close_if(view, (key == 'y' || key == 'Y') && save_run(view, true));
    } else if (key == K_ESCAPE || key == CONTROL('g')) {
        cancel(view);
    } else if (key == K_ENTER) {
        clear_error(prompt);
        prompt->changed = false;
        bool empty = prompt->editor.text.length == 0 && prompt->kind != PROMPT_FILTER;
        close_if(view, empty || kinds[prompt->kind].accept(view));
    } else if (key == K_TAB && kinds[prompt->kind].tab) {
        prompt_settle(view);
        clear_error(prompt);
        kinds[prompt->kind].tab(view);
    } else if (editor_handle(&prompt->editor, key)) {
        clear_error(prompt);
        prompt->changed = true;
    }
}

void prompt_repeat_search(struct view *view, int direction)
{
    const history *searches = &view->prompt.histories[PROMPT_SEARCH];
    struct error err;
    if (searches->count == 0)
        prompt_open(view, PROMPT_SEARCH);
    else if (!search_for_pattern(view, ARRAY_LAST(*searches), direction, &err))
        view_note(view, true, "%s", err.message);
}
