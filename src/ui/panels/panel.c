#include "ui/panels/panel.h"

#include <assert.h>

void panel_open(struct pane *pane, const struct panel *panel)
{
    pane->panel = 0;
    while (panels[pane->panel] && panels[pane->panel] != panel)
        pane->panel++;
    assert(pane->panel < panel_count());
}

bool panel_is_alone(const struct pane *pane)
{
    return !pane->pair;
}

bool panel_is_paired(const struct pane *pane)
{
    return pane->pair != NULL;
}

static void make_states(struct pane *pane)
{
    for (size_t i = pane->panel_slots.count; panels[i]; i++)
        ARRAY_PUSH(pane->panel_slots,
                   (struct panel_slot){.state = memory_zeroed(1, panels[i]->state_size),
                                       .release = panels[i]->release});
}

void *panel_state(struct pane *pane)
{
    make_states(pane);
    assert(pane->panel < pane->panel_slots.count);
    return pane->panel_slots.at[pane->panel].state;
}

void panel_update(struct pane *pane)
{
    const struct panel *panel = panels[pane->panel];
    assert(pane->trace == pane->document->trace);
    if (!panel_applies(pane->panel, pane) || (panel->update && !panel->update(pane)))
        pane->panel = TIME_LINE;
    else if (panel->move)
        panel->move(pane, 0); /* the list may have shrunk */
}

void panel_prepare(struct pane *pane)
{
    make_states(pane);
    if (panels[pane->panel]->prepare)
        panels[pane->panel]->prepare(pane);
}

void panel_paint(struct surface *surface)
{
    const struct pane *pane = surface->pane;
    assert(pane->panel < pane->panel_slots.count);
    panels[pane->panel]->paint(surface, pane->panel_slots.at[pane->panel].state);
}
