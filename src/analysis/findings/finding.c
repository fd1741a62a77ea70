#include "analysis/findings/finding.h"

#include <math.h>

const struct finding_name finding_names[FINDING_KINDS] = {
    [FINDING_SLOW_RANKS] = {"imbalance", "slowness"},
    [FINDING_SLOW_PHASE] = {"slow_phase", "slow phase"},
    [FINDING_STALL] = {"stall", "stall"},
    [FINDING_BOTTLENECK] = {"bottleneck", "bottleneck"},
    [FINDING_MOVING_IMBALANCE] = {"moving_imbalance", "moving imbalance"},
    [FINDING_INTERRUPTIONS] = {"interruptions", "loss to interruptions"},
    [FINDING_NO_CORE] = {"no_core", "lack of cores"},
    [FINDING_THREADS] = {"threads", "idling of threads"},
    [FINDING_SERIALISATION] = {"serialisation", "serialisation"},
    [FINDING_LATE_RECEIVES] = {"late_receiver", "late receiving"},
    [FINDING_CHAIN] = {"late_receiver", "chain of blocking sends"},
    [FINDING_BARRIER] = {"barrier", "loss to barriers"},
    [FINDING_SMALL_MESSAGES] = {"small_messages", "excess of small messages"},
    [FINDING_MISSING_OVERLAP] = {"missing_overlap", "lack of overlap"},
    [FINDING_SLOW_LINK] = {"slow_link", "slow link"},
    [FINDING_TRANSFER] = {"transfer", "excess of transfer time"},
    [FINDING_IO] = {"io", "time in file I/O"},
    [FINDING_SHUT_DOWN] = {"shut_down", "work after Finalize"},
    [FINDING_STUCK] = {"stuck", "standstill"},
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
    memory_free(finding->site);
    buffer_free(&finding->text);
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
