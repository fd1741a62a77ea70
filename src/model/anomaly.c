#include "model/anomaly.h"

static const struct {
    const char *name, *description;
} kinds[ANOMALY_KINDS] = {
    [ANOMALY_BAD_DEFINITION] = {"bad_definition", "unusable header line or definition, skipped"},
    [ANOMALY_UNKNOWN_RECORD] = {"unknown_record", "record with no usable definition, skipped"},
    [ANOMALY_SHORT_RECORD] = {"short_record", "record lacks a required value, skipped"},
    [ANOMALY_MISSING_FIELD] = {"missing_field", "record lacks a declared extra value"},
    [ANOMALY_EXTRA_VALUE] = {"extra_value", "record has more values than declared, kept"},
    [ANOMALY_BAD_NUMBER] = {"bad_number", "unreadable time or number, record skipped"},
    [ANOMALY_TRUNCATED] = {"truncated", "the file is cut off here"},
    [ANOMALY_UNDEFINED_TYPE] = {"undefined_type", "type used but not defined as such, created"},
    [ANOMALY_UNKNOWN_CONTAINER] = {"unknown_container", "container used before its creation"},
    [ANOMALY_CONTAINER_REDEFINED] = {"container_redefined",
                                     "container created twice, the later one takes over"},
    [ANOMALY_USED_AFTER_END] = {"used_after_end", "record for a destroyed container, kept"},
    [ANOMALY_POP_WITHOUT_PUSH] = {"pop_without_push", "PopState with no open state, ignored"},
    [ANOMALY_TIME_GOES_BACK] = {"time_goes_back",
                                "state change earlier than the one before, moved up to it"},
    [ANOMALY_UNMATCHED_LINK] = {"unmatched_link", "link with only one of its two ends"},
    [ANOMALY_BACKWARD_LINK] = {"backward_link", "link ends before it starts (clock skew?)"},
    [ANOMALY_INFERRED_LINK] = {"inferred_link",
                               "link whose keys SimGrid wrote wrongly, paired by MPI's rules"},
    [ANOMALY_MISSING_FILE] = {"missing_file", "a file that holds part of the trace is missing"},
    [ANOMALY_DEADLOCK] = {"deadlock", "rank stuck in a call that can never return"},
    [ANOMALY_COLLECTIVE_MISMATCH] = {"collective_mismatch", "ranks disagree on a collective"},
    [ANOMALY_NEVER_RECEIVED] = {"never_received", "message that is never received"},
    [ANOMALY_RECEIVE_TOO_SMALL] = {"receive_too_small",
                                   "message larger than its receive, sent whole"},
    [ANOMALY_UNMATCHED_WAIT] = {"unmatched_wait", "wait that names no pending request, ignored"},
    [ANOMALY_OLD_DIALECT] = {"old_dialect", "action in an older dialect, read as such"},
    [ANOMALY_APPROXIMATED] = {"approximated", "action that can only be replayed approximately"},
    [ANOMALY_NOT_MODELLED] = {"not_modelled",
                              "part of the platform or deployment that is left out"},
};

const char *anomaly_name(enum anomaly_kind kind)
{
    return kinds[kind].name;
}

const char *anomaly_description(enum anomaly_kind kind)
{
    return kinds[kind].description;
}
