/* Names every colour and mark on the lanes. Where room is short, the shares go first, and then the
 * words about hidden arrows. */
#include "ui/paint/painters.h"

#include "ui/prepare/wording.h"

/* One long name must not push all the others off the line. */
enum { LONGEST_NAME = 24, GAP = 2 };

/* A share that would round to 0% fills no cell, so it does not count when room is shared out. */
static const double least_share = 0.005;

struct entry {
    struct swatch swatch;
    const char *name;
    double share; /* negative if it has none */
    bool is_minor;
};

typedef ARRAY(struct entry) entry_list;

/* Values of several types can share a name, and then count against all lanes. */
static double life_of(const struct surface *surface, const struct overall_mix *overall,
                      struct share share)
{
    double life = overall->lives[trace_value(surface->trace, share.value)->type];
    return life >= share.time ? life : overall->mix.total;
}

static void add_states(entry_list *entries, const struct surface *surface,
                       const struct overall_mix *overall, bool minor)
{
    ARRAY_EACH (share, overall->mix.shares) {
        double fraction = share->time / life_of(surface, overall, *share);
        if ((fraction < least_share) == minor)
            ARRAY_PUSH(*entries,
                       (struct entry){surface->document->swatches[share->value],
                                      trace_value(surface->trace, share->value)->short_name,
                                      fraction, minor});
    }
}

static void add_mark(entry_list *entries, uint32_t glyph, struct pen pen, const char *name,
                     bool is_minor)
{
    ARRAY_PUSH(*entries, (struct entry){{pen, glyph}, name, -1, is_minor});
}

static void add_arrow_marks(entry_list *entries, const struct theme *theme,
                            const struct arrows *arrows)
{
    size_t drawn = 0;
    for (enum arrow_style style = ARROW_ORDINARY; style < ARROW_STYLES; style++)
        drawn += arrows->drawn[style].count;
    if (drawn == 0)
        return;
    add_mark(entries, theme->glyphs->sent, PLAIN_PEN, "sent", true);
    add_mark(entries, theme->glyphs->down, PLAIN_PEN, "received", true);
    if (theme->colors > 0 &&
        arrows->drawn[ARROW_OF_LANE].count + arrows->drawn[ARROW_HIGHLIGHTED].count > 0)
        add_mark(entries, theme->glyphs->boundary, theme->accent, "cursor lane's messages", true);
}

static entry_list list_entries(const struct surface *surface, const struct time_line_frame *frame)
{
    const struct theme *theme = surface->theme;
    const struct legend *legend = &frame->legend;
    const struct overall_mix *overall = legend->overall;
    entry_list entries = {0};
    add_states(&entries, surface, overall, false);
    if (overall->mix.total > 0 && overall->mix.gap >= least_share * overall->mix.total)
        ARRAY_PUSH(entries, (struct entry){{theme->faint, theme->glyphs->gap},
                                           wording_gap(surface->filtered),
                                           overall->mix.gap / overall->mix.total,
                                           false});
    if (legend->has_waits)
        add_mark(&entries, theme->glyphs->hatch, PLAIN_PEN, "waiting", false);
    add_arrow_marks(&entries, theme, &frame->arrows);
    add_states(&entries, surface, overall, true);
    for (size_t i = 0; theme->colors > 0 && i < legend->ticks.count; i++)
        add_mark(&entries, theme->glyphs->tick,
                 (struct pen){surface->document->swatches[legend->ticks.at[i]].pen.paper,
                              DEFAULT_COLOR, 0},
                 trace_value(surface->trace, legend->ticks.at[i])->short_name, true);

    return entries;
}

static int entry_width(const struct surface *surface, const struct entry *entry, bool with_share)
{
    return 2 + MIN(grid_text_width_up_to(surface->grid, entry->name, LONGEST_NAME), LONGEST_NAME) +
           (with_share && entry->share >= 0
                ? 1 + (int)strlen(decimal_format_percent(entry->share).text)
                : 0);
}

static int width_needed(const struct surface *surface, const entry_list *entries, bool with_shares)
{
    int width = -GAP;
    for (size_t i = 0;
         i < entries->count && !entries->at[i].is_minor && width <= 2 * surface->grid->width; i++)
        width += entry_width(surface, &entries->at[i], with_shares) + GAP;
    return width;
}

static bool fits(const struct surface *surface, const char *text, int room)
{
    return grid_text_width(surface->grid, text) <= room;
}

/* The longest wording that fits, or NULL. */
static const char *pattern_text(struct surface *surface, const struct arrows *arrows, int room)
{
    enum { WORDINGS = 3 };
    static const char *const leads[][WORDINGS] = {
        {"rank n sends only to", "n sends to", "to"},
        {"rank n sends mostly to", "n sends mostly to", "most to"}};
    for (int i = 0; arrows->pattern.partners.length > 0 && i < WORDINGS - (arrows->hidden == 0);
         i++) {
        surface_text(surface, "%s %s", leads[arrows->pattern.has_exceptions][i],
                     buffer_text(&arrows->pattern.partners));
        if (arrows->hidden > 0)
            buffer_printf(&surface->text, "; %s hidden",
                          i == 0 ? decimal_format_amount(arrows->hidden, "arrow").text
                                 : decimal_format_count(arrows->hidden).text);
        if (fits(surface, buffer_text(&surface->text), room))
            return buffer_text(&surface->text);
    }
    return NULL;
}

/* `room` is what the entries leave. */
static const char *remarks(struct surface *surface, const struct arrows *arrows, int room)
{
    const char *variables = "v shows variables";
    const char *pattern = pattern_text(surface, arrows, arrows->hidden > 0 ? room : room / 2);
    if (pattern)
        return pattern;
    if (arrows->hidden > 0)
        return surface_text(surface, "%s%s hidden", arrows->more_hidden ? "at least " : "",
                            decimal_format_amount(arrows->hidden, "arrow").text);
    if (arrows->more_hidden)
        return "arrows hidden";
    return !surface->pane->arrangement.variables && surface->filtered->counts.variables > 0 &&
                   fits(surface, variables, room)
               ? variables
               : "";
}

static void write_entry(struct surface *surface, struct box *line, const struct entry *entry,
                        bool with_share)
{
    struct box room = {line->x, line->y, entry_width(surface, entry, false), 1};
    int width = entry_width(surface, entry, with_share);
    if (entry->swatch.fill == ' ')
        grid_write(surface->grid, &room, "■ ",
                   (struct pen){entry->swatch.pen.paper, DEFAULT_COLOR, 0});
    else
        grid_write(surface->grid, &room, surface_text(surface, "%lc ", entry->swatch.fill),
                   entry->swatch.pen);
    grid_write_short(surface->grid, &room, entry->name, PLAIN_PEN);
    room.width = line->x + width - room.x;
    grid_write(surface->grid, &room,
               surface_text(surface, " %s", decimal_format_percent(entry->share).text),
               surface->theme->quiet);
    line->x += width + GAP;
    line->width -= width + GAP;
}

bool paint_legend_entry(struct surface *surface, struct box *line, struct swatch swatch,
                        const char *name, double share)
{
    struct entry entry = {swatch, name, share, false};
    bool has_room = entry_width(surface, &entry, true) <= line->width;
    if (has_room)
        write_entry(surface, line, &entry, true);
    return has_room;
}

void paint_legend(struct surface *surface, const struct time_line_frame *frame)
{
    struct box line = surface_line(surface, surface->layout->legend);
    entry_list entries = list_entries(surface, frame);
    const char *omitted =
        remarks(surface, &frame->arrows, line.width - GAP - width_needed(surface, &entries, false));
    if (*omitted && grid_write_right(surface->grid, &line, omitted, surface->theme->quiet))
        line.width -= GAP;
    bool with_shares = width_needed(surface, &entries, true) <= line.width ||
                       width_needed(surface, &entries, false) > 3 * line.width / 2;
    ARRAY_EACH (entry, entries) {
        if (entry_width(surface, entry, with_shares) <= line.width) {
            write_entry(surface, &line, entry, with_shares);
            continue;
        }
        size_t rest = 0;
        for (const struct entry *each = entry; each < entries.at + entries.count; each++)
            rest += each->share >= 0 ? 1U : 0U;
        if (rest > 0 && (int)strlen(surface_text(surface, "+%zu more", rest)) <= line.width)
            grid_write(surface->grid, &line, buffer_text(&surface->text), surface->theme->quiet);
        break;
    }
    ARRAY_FREE(entries);
}
