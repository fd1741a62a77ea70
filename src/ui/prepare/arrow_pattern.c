#include "ui/prepare/arrow_pattern.h"

#include "base/pair_map.h"

#include <assert.h>

/* More partners than this are no pattern that a reader could take in. */
enum { MOST_PARTNERS = 8 };

/* A distance belongs to the pattern if it has this share of the messages, and there is a pattern if
 * those distances together have the second. */
static const double least_share = 0.04;
static const double least_coverage = 0.67;

struct distance {
    int32_t ranks;
    size_t messages;
};

typedef ARRAY(struct distance) distance_list;

/* A ring's last rank counts as the neighbour of its first. */
static distance_list count_distances(const struct pane *pane, const uint32_t *links, size_t count)
{
    int64_t ranks = (int64_t)pane->document->rank_count;
    distance_list distances = {0};
    struct pair_map place_of = {0};
    for (size_t i = 0; i < count; i++) {
        struct link link = trace_link(pane->trace, links[i]);
        if (!link_is_paired(&link))
            continue;
        int64_t from = trace_container(pane->trace, link.half[SEND].container)->rank;
        int64_t to = trace_container(pane->trace, link.half[RECEIVE].container)->rank;
        if (from == NO_RANK || to == NO_RANK)
            continue;
        int32_t distance =
            (int32_t)(ranks > 2 && llabs(to - from) == ranks - 1 ? COMPARE(from, to) : to - from);
        uint32_t *place = pair_map_at(&place_of, (uint32_t)abs(distance), distance < 0);
        if (*place == NO_ID) {
            *place = (uint32_t)distances.count;
            ARRAY_PUSH(distances, (struct distance){distance, 0});
        }
        assert(distances.at);
        distances.at[*place].messages++;
    }
    pair_map_free(&place_of);
    return distances;
}

static int compare_distances(const void *left, const void *right)
{
    int32_t a = ((const struct distance *)left)->ranks;
    int32_t b = ((const struct distance *)right)->ranks;
    return abs(a) != abs(b) ? COMPARE(abs(a), abs(b)) : COMPARE(b, a);
}

static void add_partners(struct buffer *out, const distance_list *distances, bool is_ascii)
{
    for (size_t i = 0; i < distances->count; i++) {
        int32_t ranks = distances->at[i].ranks;
        bool is_mirrored =
            !is_ascii && i + 1 < distances->count && distances->at[i + 1].ranks == -ranks;
        buffer_printf(out, is_mirrored ? "%sn±%d" : "%sn%+d", out->length > 0 ? " " : "", ranks);
        i += is_mirrored ? 1U : 0U;
    }
}

struct arrow_pattern arrow_pattern_find(const struct pane *pane, const uint32_t *links,
                                        size_t count)
{
    distance_list distances = count_distances(pane, links, count);
    size_t kept = 0;
    size_t covered = 0;
    ARRAY_EACH (distance, distances) {
        if ((double)distance->messages >= least_share * (double)count) {
            covered += distance->messages;
            distances.at[kept++] = *distance;
        }
    }
    distances.count = kept;
    ARRAY_SORT(distances, compare_distances);
    struct arrow_pattern pattern = {.has_exceptions = covered < count};
    if (kept <= MOST_PARTNERS && 2 * kept < pane->document->rank_count &&
        (double)covered >= least_coverage * (double)count)
        add_partners(&pattern.partners, &distances, pane->theme->glyph_set == GLYPHS_ASCII);
    ARRAY_FREE(distances);
    return pattern;
}
