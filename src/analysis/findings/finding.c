#include "analysis/findings/finding.h"

const char *finding_kind_name(enum finding_kind kind)
{
    static const char *const names[] = {
        [FINDING_SLOW_RANKS] = "imbalance",  [FINDING_SLOW_PHASE] = "slow_phase",
        [FINDING_STALL] = "stall",           [FINDING_MOVING_IMBALANCE] = "moving_imbalance",
        [FINDING_BOTTLENECK] = "bottleneck", [FINDING_LATE_RECEIVES] = "late_receiver",
        [FINDING_CHAIN] = "late_receiver",   [FINDING_SLOW_LINK] = "slow_link",
        [FINDING_TRANSFER] = "transfer",     [FINDING_STUCK] = "stuck",
    };
    return names[kind];
}

void finding_free(struct finding *finding)
{
    ARRAY_EACH (what_if, finding->what_ifs)
        memory_free(*what_if);
    ARRAY_FREE(finding->what_ifs);
    ARRAY_EACH (what_if, finding->narrower)
        memory_free(*what_if);
    ARRAY_FREE(finding->narrower);
    ARRAY_FREE(finding->culprits);
    ARRAY_FREE(finding->iterations);
    memory_free(finding->site);
    buffer_free(&finding->text);
}
