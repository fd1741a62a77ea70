/* Looks for faults, and tries what fixing each would gain. docs/analysis.md has the rules. */
#pragma once

#include "analysis/findings/finding.h"
#include "model/query/selection.h"

/* A change to the whole run that gains much, though no fault was found. Zeroed if there is none. */
struct remedy {
    const char *change, *text; /* as --what-if takes it, and in words */
    double gain;
};

struct findings {
    finding_list list;    /* by gain */
    double network_gain;  /* on an instant network; NAN if that cannot be told */
    bool has_idle_excess; /* some rank computes longer than the others, and seems to delay nobody */
    struct remedy remedy;
};

/* In the selection's window. Those that blame only ranks outside the selection are left out. */
struct findings findings_make(const struct waits *waits, const struct selection *selection,
                              struct watch *watch);
