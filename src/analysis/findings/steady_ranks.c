/* Ranks with more work all through the run, in a run whose load also moves. */
#include "analysis/findings/advice.h"

/* Only the steady part is these ranks' doing, so the fix scales all of their computing. Moving it
 * to the others may gain nothing, where a faster host still would. */
static void add_fixes(struct search *s, struct finding *finding, const struct culprits *c)
{
    struct buffer own = {0};
    struct buffer others = {0};
    double count = (double)c->ranks.count;
    double usual = c->mean - finding->excess * count / ((double)s->waits->ranks.count - count);
    double load = c->mean + finding->excess;
    add_lane_term(&own, s, "", &finding->culprits);
    add_lane_term(&others, s, "!", &finding->culprits);
    add_change(&finding->what_ifs, s, "scale:%.3g%s", c->mean / load, buffer_text(&own));
    add_change(&finding->what_ifs, s, "scale:%.3g%s", c->mean / usual, buffer_text(&others));
    add_change(&finding->removal, s, "scale:%.3g%s", usual / load, buffer_text(&own));
    if (search_try(s, &finding->what_ifs) < least_gain * s->length) {
        change_texts_free(&finding->what_ifs);
        add_change(&finding->what_ifs, s, "scale:%.3g%s", usual / load, buffer_text(&own));
        buffer_add_text(&finding->text, " The gain is for doing without the extra time.");
    }
    buffer_free(&own);
    buffer_free(&others);
}

bool explain_steady_ranks(struct search *s, struct finding *finding)
{
    struct culprits c = culprits_find_steady(s);
    bool is_found = c.ranks.count > 0;
    ARRAY_EACH (rank, c.ranks)
        finding->excess += c.surplus[*rank] / (double)c.ranks.count;
    if (is_found) {
        finding->kind = FINDING_SLOW_RANKS;
        finding->culprits = culprits_lanes(&c, s);
        add_lanes(&finding->text, s, &finding->culprits);
        buffer_printf(&finding->text,
                      " compute%s %.2f times as long as the mean rank (%s against %s)",
                      c.ranks.count == 1 ? "s" : "", 1 + finding->excess / c.mean,
                      duration_text(c.mean + finding->excess).text, duration_text(c.mean).text);
        place_excess(s, finding, c.excess);
        buffer_add_byte(&finding->text, '.');
        add_advice(s, finding, &c);
        add_fixes(s, finding, &c);
    }
    culprits_free(&c);
    return is_found;
}
