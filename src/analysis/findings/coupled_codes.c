/* Teams that run different codes, and each wait while another computes. */
#include "analysis/findings/search.h"

#include "base/union_find.h"

/* By rank: the first rank of its code. Where all run the same calls, a code is the ranks that make
 * collectives without the others. */
static uint32_t *find_codes(const struct search *s, const struct teams *teams)
{
    const struct mpi_facts *facts = s->graph->facts;
    uint32_t *codes = union_find_new(s->waits->ranks.count);
    for (size_t i = 1; teams->list.count > 1 && i < teams->members.count; i++)
        if (teams->team_of[teams->members.at[i]] == teams->team_of[teams->members.at[i - 1]])
            union_find_join(codes, teams->members.at[i], teams->members.at[i - 1]);
    ARRAY_EACH (collective, facts->collectives)
        for (uint32_t i = 1; teams->list.count == 1 && i < collective->member_count &&
                             collective->member_count < s->waits->ranks.count;
             i++)
            union_find_join(codes,
                            teams_rank_of(teams, s->trace, mpi_member(facts, *collective, 0).post),
                            teams_rank_of(teams, s->trace, mpi_member(facts, *collective, i).post));
    return codes;
}

/* Sorts the lanes into the busiest code's and the others'. Returns how many codes there are. */
static size_t sort_lanes(const struct search *s, const struct teams *teams, id_list lanes[2])
{
    uint32_t *codes = find_codes(s, teams);
    size_t count = 0;
    uint32_t busiest = 0;
    double longest = 0;
    for (uint32_t rank = 0; rank < s->waits->ranks.count; rank++) {
        double time = mean_thread_computing(s->graph, search_lane(s, rank), s->account->focus);
        busiest = time > longest ? union_find_root(codes, rank) : busiest;
        longest = fmax(longest, time);
    }
    for (uint32_t rank = 0; rank < s->waits->ranks.count; rank++) {
        if (teams->list.at[teams->team_of[rank]].serves)
            continue;
        count += union_find_root(codes, rank) == rank;
        id_list *own = &lanes[union_find_root(codes, rank) == busiest];
        ARRAY_PUSH(*own, search_lane(s, rank));
    }
    memory_free(codes);
    return count;
}

/* Work that runs beside the busiest code's takes no time of its own. Many codes are a pipeline. */
bool explain_coupled_codes(struct search *s, struct finding *finding)
{
    const struct teams *teams = &retiming_phases(s->retiming)->teams;
    id_list lanes[2] = {0};
    size_t codes = sort_lanes(s, teams, lanes);
    bool is_found =
        codes <= FEWEST_REPEATS && lanes[0].count > 0 && lanes[1].count > 1 &&
        teams->group_count == 1 &&
        s->account->lines[LINE_SERIALISATION] - s->account->meant_idle >= least_loss * s->length;
    if (is_found) {
        struct buffer term = {0};
        finding->kind = FINDING_SERIALISATION;
        add_lane_term(&term, s, "", &lanes[0]);
        add_change(&finding->what_ifs, s, "scale:0%s", buffer_text(&term));
        buffer_free(&term);
        add_lanes(&finding->text, s, &lanes[0]);
        buffer_add_text(&finding->text, " and ");
        add_lanes(&finding->text, s, &lanes[1]);
        buffer_add_text(&finding->text, " work as separate codes, and take turns");
        if (place_at_calls(s, finding, waiting_of).time > 0) {
            buffer_add_text(&finding->text, ": they wait for each other in ");
            add_call(&finding->text, s, finding->worst.state);
        }
        buffer_add_text(&finding->text,
                        ". Let both work at once, as on the data of the step before.");
    }
    ARRAY_FREE(lanes[0]);
    ARRAY_FREE(lanes[1]);
    return is_found;
}
