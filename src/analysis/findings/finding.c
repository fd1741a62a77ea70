#include "analysis/findings/finding.h"

#include <math.h>

static const char work[] = "Computing in these phases";
static const char transfer[] = "Transfer time";

const struct finding_name finding_names[FINDING_KINDS] = {
    [FINDING_SLOW_RANKS] = {"imbalance", "slowness", work},
    [FINDING_SLOW_PHASE] = {"slow_phase", "slow phase", work},
    [FINDING_STALL] = {"stall", "stall", work},
    [FINDING_BOTTLENECK] = {"bottleneck", "bottleneck", work},
    [FINDING_MOVING_IMBALANCE] = {"moving_imbalance", "moving imbalance", work},
    [FINDING_INTERRUPTIONS] = {"interruptions", "loss to interruptions", work},
    [FINDING_NO_CORE] = {"no_core", "lack of cores", "Time without a core"},
    [FINDING_THREADS] = {"threads", "idling of threads", "Idling of the mean thread"},
    [FINDING_SERIALISATION] = {"serialisation", "serialisation", "Waiting"},
    [FINDING_LATE_RECEIVES] = {"late_receiver", "late receiving", "Time held up by late receives"},
    [FINDING_CHAIN] = {"late_receiver", "chain of blocking sends", "Time held up by late receives"},
    [FINDING_BARRIER] = {"barrier", "loss to barriers", "Time in barriers"},
    [FINDING_SMALL_MESSAGES] = {"small_messages", "excess of small messages", transfer},
    [FINDING_MISSING_OVERLAP] = {"missing_overlap", "lack of overlap", transfer},
    [FINDING_SLOW_LINK] = {"slow_link", "slow link", transfer},
    [FINDING_TRANSFER] = {"transfer", "excess of transfer time", transfer},
    [FINDING_IO] = {"io", "time in file I/O", "Time on files"},
    [FINDING_SHUT_DOWN] = {"shut_down", "work after Finalize", "Computing after Finalize"},
    [FINDING_STUCK] = {"stuck", "standstill", ""},
};

struct finding finding_new(enum finding_kind kind, uint32_t container, struct span span)
{
    return (struct finding){.kind = kind,
                            .gain = NAN,
                            .gain_if_removed = NAN,
                            .gain_range = {NAN, NAN},
                            .span = span,
                            .surroundings = span,
                            .worst = {container, span, NO_STATE}};
}

void change_texts_free(change_texts *texts)
{
    ARRAY_EACH (text, *texts)
        memory_free(*text);
    ARRAY_FREE(*texts);
}

void finding_free(struct finding *finding)
{
    change_texts_free(&finding->what_ifs);
    change_texts_free(&finding->removal);
    ARRAY_FREE(finding->culprits);
    ARRAY_FREE(finding->iterations);
    ARRAY_FREE(finding->evidence.ranks);
    buffer_free(&finding->text);
}

bool finding_blames(const struct finding *finding, uint32_t container)
{
    ARRAY_EACH (culprit, finding->culprits)
        if (*culprit == container)
            return true;
    return false;
}

const struct rank_evidence *evidence_rank(const struct evidence *evidence, size_t part,
                                          size_t parts)
{
    const struct rank_evidence *most = &evidence->ranks.at[part * evidence->ranks.count / parts];
    for (const struct rank_evidence *each = most;
         each < evidence->ranks.at + (part + 1) * evidence->ranks.count / parts; each++)
        most = each->time > fmax(most->time, 0) ? each : most;
    return most;
}

double evidence_course(const struct evidence *evidence, int part, int parts)
{
    int first = part * COURSE_PARTS / parts;
    int last = MAX((part + 1) * COURSE_PARTS / parts, first + 1);
    double sum = 0;
    for (int i = first; i < last; i++)
        sum += evidence->course[i];
    return fmin(sum / (last - first), 1);
}

double evidence_course_top(const struct evidence *evidence, int parts)
{
    const double round_share = 0.05;
    double top = round_share;
    for (int part = 0; part < parts; part++)
        top = fmax(top, evidence_course(evidence, part, parts));
    return ceil(top / round_share) * round_share;
}

void add_number_list(struct buffer *out, const id_list *rising)
{
    for (size_t first = 0, last = 0; first < rising->count; first = ++last) {
        while (last + 1 < rising->count && rising->at[last + 1] - rising->at[last] <= 1)
            last++;
        buffer_printf(out, "%s%u", first > 0 ? "," : "", rising->at[first]);
        if (rising->at[last] > rising->at[first])
            buffer_printf(out, "-%u", rising->at[last]);
    }
}
