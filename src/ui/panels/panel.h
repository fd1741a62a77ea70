/* What each panel provides. ui/panels/panels.c lists them. */
#pragma once

#include "ui/control/action.h"
#include "ui/paint/surface.h"

/* What a panel counts. The line of tabs says so. */
enum panel_scope {
    SCOPE_WINDOW, /* what the filter keeps of the marked range, or else of the time on screen */
    SCOPE_FILTER, /* what the filter keeps of the marked range, or else of all time */
    SCOPE_FILE,   /* neither the filter nor the zoom matters */
};

/* Of the functions, only `paint` is required. They are called while the panel is open. */
struct panel {
    const char *title;
    enum panel_scope scope;
    uint32_t key;     /* opens and closes it from any panel; 0 if only Tab leads to it */
    struct hint hint; /* for that key, on the time line */
    struct action_table actions;
    bool (*applies)(const struct pane *pane); /* NULL if it always does; else it may have no tab */

    size_t state_size; /* each pane has one state, which starts zeroed */
    void (*release)(void *state);

    /* Brings its analysis up to date, before each of its keys and each frame. False closes the
     * panel, as when the user stops the work. */
    bool (*update)(struct pane *pane);
    /* Works out the rest of what a frame needs, such as how far a list is scrolled. */
    void (*prepare)(struct pane *pane);
    void (*paint)(struct surface *surface, const void *state);

    /* Follows the arrows, the paging keys and the wheel. `lines` may lead past either end. */
    void (*move)(struct pane *pane, int lines);
    /* Follows a click on an item. True if it was the current one, which then counts as Enter. */
    bool (*pick)(struct pane *pane, int item);
    /* Takes all mouse events, for a panel that is no list of items. */
    void (*mouse)(struct pane *pane, struct input_event event);
    /* The finding that is picked, or NULL. It sets the pane whose run has it. */
    const struct finding *(*finding)(struct pane **pane);
    /* The site of what is picked, where that is no finding. */
    struct site (*site)(struct pane *pane);
    /* A word for what the key `b` or `s` has chosen in it, or NULL if that key chooses nothing. */
    const char *(*choice)(const void *state, uint32_t key);
};

/* It ends with NULL. A pane's `panel` is an index into it. */
extern const struct panel *const panels[];

size_t panel_count(void);
void panel_open(struct pane *pane, const struct panel *panel);

static inline bool panel_is_open(const struct pane *pane, const struct panel *panel)
{
    return panels[pane->panel] == panel;
}

/* For `applies`. */
bool panel_is_alone(const struct pane *pane);
bool panel_is_paired(const struct pane *pane);

static inline bool panel_applies(size_t panel, const struct pane *pane)
{
    return !panels[panel]->applies || panels[panel]->applies(pane);
}

/* The state of the open panel. */
void *panel_state(struct pane *pane);

/* Falls back to the time line if the open panel cannot be brought up to date. */
void panel_update(struct pane *pane);

/* Call these in this order after panel_update. */
void panel_prepare(struct pane *pane);
void panel_paint(struct surface *surface);

/* For a `pick` function: makes `*current` the item, and returns whether it was already. */
static inline bool panel_pick(int *current, int item)
{
    bool again = *current == item;
    *current = item;
    return again;
}
