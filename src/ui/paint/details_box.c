#include "ui/paint/painters.h"

void paint_details_box(struct surface *surface, const struct key_value_list *details)
{
    int page = surface->pane->details_page;
    struct box title = surface_line(surface, surface->layout->details.y);
    key_value_list_paint(surface->grid, details, page);
    surface_rule(surface, title.y, "Details");
    if (details->pages > 1)
        grid_write_right(surface->grid, &title,
                         surface_text(surface, " page %d of %d: J K ", page + 1, details->pages),
                         surface->theme->quiet);
}
