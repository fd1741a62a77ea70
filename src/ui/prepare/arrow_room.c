#include "ui/prepare/arrow_room.h"

#include "base/pair_map.h"

#include <math.h>

/* An arrow's ends, by side, in columns and in rows on screen. */
struct course {
    uint32_t link;
    int columns[2], rows[2];
    time_ns waited;
};

/* Each row on screen has two lines here: its bar, and the gutter below. */
struct room {
    int width;
    uint32_t *owners; /* by cell: the cell that its arrows start from, or NO_ID */
};

static struct room room_for(const struct pane *pane)
{
    int width = pane->position.viewport.width;
    return (struct room){width, memory_no_ids((size_t)width * 2 *
                                              (size_t)(pane_end_row(pane) - pane->position.top))};
}

static struct course course_of(const struct pane *pane, uint32_t id)
{
    struct link link = trace_link(pane->trace, id);
    struct course course = {.link = id};
    for (enum side side = SEND; side <= RECEIVE; side++) {
        int row = arrows_end_row(pane, &link, side);
        course.rows[side] = row < 0 ? -1 : row - pane->position.top;
        course.columns[side] = CLAMP(viewport_column(pane->position.viewport, link.half[side].at),
                                     0, pane->position.viewport.width - 1);
    }
    return course;
}

static bool is_whole(const struct course *course)
{
    return course->rows[SEND] >= 0 && course->rows[RECEIVE] >= 0;
}

static bool covers_bar(const struct pane *pane, const struct course *course)
{
    return pane->layout.pitch == 1 &&
           abs(course->columns[RECEIVE] - course->columns[SEND]) > LONGEST_SIDESTEP;
}

/* Whether the cells along it and beside it are free. With `takes`, it takes them instead. */
static bool walk(struct room *room, const struct course *course, bool takes)
{
    uint32_t owner = (uint32_t)(course->rows[SEND] * room->width + course->columns[SEND]);
    int across = course->columns[RECEIVE] - course->columns[SEND];
    int down = 2 * (course->rows[RECEIVE] - course->rows[SEND]);
    int steps = MAX(MAX(abs(across), abs(down)), 1);
    for (int step = 0; step <= steps; step++) {
        int x = course->columns[SEND] + (int)lround((double)across * step / steps);
        uint32_t *line =
            room->owners + (size_t)room->width * (size_t)(2 * course->rows[SEND] +
                                                          (int)lround((double)down * step / steps));
        if (takes)
            line[x] = owner;
        for (int near = MAX(x - 1, 0); !takes && near <= MIN(x + 1, room->width - 1); near++)
            if (line[near] != NO_ID && line[near] != owner)
                return false;
    }
    return true;
}

/* Notes the waits that are long enough to show. */
static void find_waits(struct pair_map *place_of, struct course *courses, const struct pane *pane)
{
    const struct waits *waits = pane->document->run->analysis.waits;
    struct viewport viewport = pane->position.viewport;
    for (int row = pane->position.top; waits && row < pane_end_row(pane); row++) {
        const struct lane_waits *line = &waits->lanes[pane->rows.list.at[row].container];
        struct index_range range = interval_set_within(&line->waiting, viewport_span(viewport));
        for (size_t i = range.first; i < range.last; i++) {
            uint32_t place = pair_map_get(place_of, line->waits.at[i].link, 0);
            if (place != NO_ID && span_length(line->waits.at[i].span) >= viewport.cell)
                courses[place].waited = span_length(line->waits.at[i].span);
        }
    }
}

static int compare_courses(const void *left, const void *right)
{
    const struct course *a = left;
    const struct course *b = right;
    return a->waited != b->waited ? COMPARE(b->waited, a->waited) : COMPARE(a->link, b->link);
}

size_t arrow_room_thin_out(struct arrows *arrows, const struct pane *pane, bool only_after_waits)
{
    link_ids *ordinary = &arrows->drawn[ARROW_ORDINARY];
    size_t count = ordinary->count;
    struct room room = room_for(pane);
    for (enum arrow_style style = ARROW_OF_LANE; style < ARROW_STYLES; style++) {
        ARRAY_EACH (link, arrows->drawn[style]) {
            struct course course = course_of(pane, *link);
            if (is_whole(&course))
                walk(&room, &course, true);
        }
    }
    struct course *courses = NEW(struct course, count);
    struct pair_map place_of = {0};
    for (uint32_t i = 0; i < count; i++) {
        courses[i] = course_of(pane, ordinary->at[i]);
        *pair_map_at(&place_of, ordinary->at[i], 0) = i;
    }
    if (count > 0)
        find_waits(&place_of, courses, pane);
    qsort(courses, count, sizeof *courses, compare_courses);
    ordinary->count = 0;
    for (const struct course *course = courses; course < courses + count; course++)
        if (is_whole(course) && !covers_bar(pane, course) &&
            (course->waited > 0 || !only_after_waits) && walk(&room, course, false) &&
            walk(&room, course, true))
            ordinary->at[ordinary->count++] = course->link;
    pair_map_free(&place_of);
    memory_free(courses);
    memory_free(room.owners);
    return count - ordinary->count;
}

/* A few crossings are easy to follow. A stub takes no room. */
bool arrow_room_holds_most(const struct arrows *arrows, const struct pane *pane)
{
    enum { FEW_ARROWS = 8, PARTS_THAT_MAY_CROSS = 2 };
    struct room room = room_for(pane);
    size_t crossing = 0;
    ARRAY_EACH (link, arrows->drawn[ARROW_ORDINARY]) {
        struct course course = course_of(pane, *link);
        if (is_whole(&course) && !(walk(&room, &course, false) && walk(&room, &course, true)))
            crossing++;
    }
    memory_free(room.owners);
    return crossing <=
           MAX(arrows->drawn[ARROW_ORDINARY].count / PARTS_THAT_MAY_CROSS, (size_t)FEW_ARROWS);
}
