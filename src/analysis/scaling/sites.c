/* Splits a run's critical path among the places of the program. */
#include "analysis/scaling/measure.h"

#include "analysis/findings/thresholds.h"
#include "model/query/site.h"
#include "model/query/time_by_value.h"

#include <assert.h>
#include <math.h>

struct rank_share {
    int32_t rank;
    double time;
};

typedef ARRAY(struct rank_share) rank_shares;

struct function_share {
    uint32_t site, value;
    double time;
};

/* Each place has two sites: its calls, and then the computing before them. */
struct splitter {
    struct measured_run *run;
    const struct diagnosis *diagnosis;
    const struct trace *trace;
    struct intern places;
    ARRAY(struct state_ref) calls; /* by site: one of them, or NO_STATE */
    ARRAY(rank_shares) shares;     /* by site */
    struct time_by_value *times;   /* NULL in a trace without functions */
    struct pair_map function_of;   /* by site and value */
    ARRAY(struct function_share) functions;
};

static char *site_text(const char *lead, struct site site)
{
    struct buffer text = {0};
    buffer_printf(&text, "%s%s", lead, *lead && site_is_known(site) ? " at " : "");
    site_add_text(&text, site, SITE_BRIEF);
    return text.at;
}

/* The line of a replayed action differs from rank to rank, so it is no place. */
static void add_place(struct splitter *s, const struct stage *stage, struct state_ref parent)
{
    const struct trace *trace = s->trace;
    bool is_call = stage && state_exists(stage->call);
    struct site caller = state_exists(parent) ? site_stated_for(trace, parent) : (struct site){0};
    for (int is_computing = 0; is_computing < 2; is_computing++) {
        ARRAY_PUSH(
            s->run->sites,
            (struct scaling_site){
                .call = !is_call ? memory_string(stage ? "unrecorded calls" : "the end of the run")
                                 : site_text(call_name(trace, stage->call),
                                             site_has_own_line(trace, stage->call)
                                                 ? (struct site){0}
                                                 : site_of(trace, stage->call)),
                .caller = site_has_source(caller) ? site_text("", caller) : NULL,
                .is_computing = is_computing,
                .purpose = stage ? stage->purpose : FOR_SHUT_DOWN,
                .lone_rank = NO_RANK});
        ARRAY_PUSH(s->shares, (rank_shares){0});
        ARRAY_PUSH(s->calls, is_call ? stage->call : NO_STATE);
    }
}

/* The site of the stage's calls. NULL stands for the end of a lane. */
static uint32_t site_of_stage(struct splitter *s, const struct stage *stage)
{
    const struct trace *trace = s->trace;
    bool is_call = stage && state_exists(stage->call);
    struct state_ref parent = is_call ? trace_state_parent(trace, stage->call) : NO_STATE;
    uint32_t key[4] = {stage ? NO_ID - 1 : NO_ID, NO_ID, NO_ID, NO_ID};
    if (is_call) {
        key[0] = trace_value(trace, trace_state_value(trace, stage->call))->display_id;
        key[1] = site_shared_id(trace, stage->call);
    }
    if (state_exists(parent)) {
        key[2] = trace_value(trace, trace_state_value(trace, parent))->display_id;
        key[3] = site_shared_id(trace, parent);
    }
    uint32_t site = 2 * intern_add(&s->places, (struct slice){(const char *)key, sizeof key});
    if (site == s->run->sites.count)
        add_place(s, stage, parent);
    return site;
}

static void add_functions(struct splitter *s, uint32_t site, uint32_t lane, struct span span)
{
    uint32_t track = time_by_value_lane_track(s->times, lane);
    if (track != NO_ID)
        time_by_value_add_track(s->times, track, span);
    struct shares shares = time_by_value_take(s->times);
    ARRAY_EACH (share, shares) {
        if (trace_value(s->trace, share->value)->role != VALUE_FUNCTION)
            continue;
        uint32_t *index = pair_map_at(&s->function_of, site, share->value);
        if (*index == NO_ID) {
            *index = (uint32_t)s->functions.count;
            ARRAY_PUSH(s->functions, (struct function_share){site, share->value, 0});
        }
        s->functions.at[*index].time += share->time;
    }
}

static void add_time(struct splitter *s, uint32_t site, uint32_t lane, struct span span)
{
    double on_path = (double)interval_set_time(&s->diagnosis->path.on_path[lane], span);
    int32_t rank = trace_container(s->trace, lane)->rank;
    rank_shares *shares = &s->shares.at[site];
    s->run->sites.at[site].on_path += on_path;
    if (on_path > 0 && s->times && s->run->sites.at[site].is_computing)
        add_functions(s, site, lane, span);
    if (s->diagnosis->waits->facts->containers[lane].rank_lane != lane)
        return;
    if (shares->count == 0 || ARRAY_LAST(*shares).rank != rank)
        ARRAY_PUSH(*shares, (struct rank_share){rank, 0});
    ARRAY_LAST(*shares).time += (double)span_length(span);
}

/* This must not depend on the size of the run, as it would on whether the call has a partner. */
static bool can_synchronise(const struct stage *stage)
{
    struct operation_info info = operations[stage->operation];
    return state_exists(stage->call) &&
           (stage->synchronises || stage->purpose == FOR_START_UP ||
            (info.family != FAMILY_LOCAL && !info.nonblocking && info.family != FAMILY_TEST));
}

/* It goes backwards, since computing belongs to the next such call. */
static void split_lane(struct splitter *s, uint32_t lane)
{
    const struct run_graph *graph = s->diagnosis->waits->graph;
    struct index_range range = graph_lane(graph, lane);
    uint32_t closer = site_of_stage(s, NULL);
    for (size_t id = range.last; id-- > range.first + 1;) {
        const struct stage *stage = &graph->stages.at[id];
        struct span span = span_clip(stage->span, s->diagnosis->span);
        uint32_t site = stage->kind == STAGE_COMPUTING ? closer + 1 : site_of_stage(s, stage);
        if (can_synchronise(stage))
            closer = site;
        if (span_length(span) > 0)
            add_time(s, site, lane, span);
    }
}

static int compare_shares(const void *left, const void *right)
{
    const struct rank_share *a = left;
    const struct rank_share *b = right;
    return a->time != b->time ? COMPARE(b->time, a->time) : COMPARE(a->rank, b->rank);
}

static void compare_ranks(struct scaling_site *site, rank_shares *shares, size_t ranks)
{
    double above = 0;
    assert(shares);
    ARRAY_SORT(*shares, compare_shares);
    site->median = ranks / 2 < shares->count ? shares->at[ranks / 2].time : 0;
    ARRAY_EACH (share, *shares) {
        site->mean += share->time / (double)MAX(ranks, 1);
        above += fmax(share->time - site->median, 0);
    }
    if (above > 0 && shares->at[0].time - site->median >= most * above)
        site->lone_rank = shares->at[0].rank;
    ARRAY_FREE(*shares);
}

void measure_sites(struct measured_run *run, const struct diagnosis *diagnosis)
{
    const struct trace *trace = diagnosis->waits->trace;
    struct selection *everything = selection_of_everything(trace);
    struct splitter s = {.run = run,
                         .diagnosis = diagnosis,
                         .trace = trace,
                         .times =
                             trace_has_functions(trace) ? time_by_value_new(everything) : NULL};
    for (uint32_t lane = 0; lane < diagnosis->path.containers; lane++)
        split_lane(&s, lane);
    for (size_t site = 0; site < run->sites.count; site++)
        compare_ranks(&run->sites.at[site], &s.shares.at[site], diagnosis->waits->ranks.count);
    /* Without samples, computing lies in whichever function holds the calls around it. */
    ARRAY_EACH (share, s.functions) {
        struct scaling_site *site = &run->sites.at[share->site];
        if (!site->function && share->time > most * site->on_path &&
            !function_encloses(trace, share->value, s.calls.at[share->site]))
            site->function = site_text("", site_of_work(trace, share->value));
    }
    if (s.times)
        time_by_value_free(s.times);
    selection_free(everything);
    intern_free(&s.places);
    pair_map_free(&s.function_of);
    ARRAY_FREE(s.functions);
    ARRAY_FREE(s.shares);
    ARRAY_FREE(s.calls);
}
