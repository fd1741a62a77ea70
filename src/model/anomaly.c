#include "model/anomaly.h"

static const struct {
    const char *name, *description;
} kinds[ANOMALY_KINDS] = {
    [ANOMALY_DAMAGED] = {.name = "damaged", .description = "the compressed file is damaged"},
    [ANOMALY_BAD_DEFINITION] = {.name = "bad_definition",
                                .description = "unusable header line or definition, skipped"},
    [ANOMALY_UNKNOWN_RECORD] = {.name = "unknown_record",
                                .description = "record with no usable definition, skipped"},
    [ANOMALY_SHORT_RECORD] = {.name = "short_record",
                              .description = "record lacks a required value, skipped"},
    [ANOMALY_MISSING_FIELD] = {.name = "missing_field",
                               .description = "record lacks a declared extra value"},
    [ANOMALY_EXTRA_VALUE] = {.name = "extra_value",
                             .description = "record has more values than declared, kept"},
    [ANOMALY_BAD_NUMBER] = {.name = "bad_number",
                            .description = "unreadable time or number, record skipped"},
    [ANOMALY_TRUNCATED] = {.name = "truncated", .description = "the file is cut off here"},
    [ANOMALY_UNDEFINED_TYPE] = {.name = "undefined_type",
                                .description = "type used but not defined as such, created"},
    [ANOMALY_UNKNOWN_CONTAINER] = {.name = "unknown_container",
                                   .description = "container used before its creation"},
    [ANOMALY_CONTAINER_REDEFINED] = {.name = "container_redefined",
                                     .description =
                                         "container created twice, the later one takes over"},
    [ANOMALY_USED_AFTER_END] = {.name = "used_after_end",
                                .description = "record for a destroyed container, kept"},
    [ANOMALY_POP_WITHOUT_PUSH] = {.name = "pop_without_push",
                                  .description = "PopState with no open state, ignored"},
    [ANOMALY_TIME_GOES_BACK] = {.name = "time_goes_back",
                                .description =
                                    "state change earlier than the one before, moved up to it"},
    [ANOMALY_UNMATCHED_LINK] = {.name = "unmatched_link",
                                .description = "link with only one of its two ends"},
    [ANOMALY_BACKWARD_LINK] = {.name = "backward_link",
                               .description = "link ends before it starts (clock skew?)"},
    [ANOMALY_INFERRED_LINK] = {.name = "inferred_link",
                               .description =
                                   "link whose keys were written wrongly, paired by MPI's rules"},
    [ANOMALY_MISSING_FILE] = {.name = "missing_file",
                              .description = "a file that holds part of the trace is missing"},
    [ANOMALY_DEADLOCK] = {.name = "deadlock",
                          .description = "rank stuck in a call that can never return"},
    [ANOMALY_COLLECTIVE_MISMATCH] = {.name = "collective_mismatch",
                                     .description = "ranks disagree on a collective"},
    [ANOMALY_NEVER_RECEIVED] = {.name = "never_received",
                                .description = "message that is never received"},
    [ANOMALY_RECEIVE_TOO_SMALL] = {.name = "receive_too_small",
                                   .description = "message larger than its receive, sent whole"},
    [ANOMALY_UNMATCHED_WAIT] = {.name = "unmatched_wait",
                                .description = "wait that names no pending request, ignored"},
    [ANOMALY_OLD_DIALECT] = {.name = "old_dialect",
                             .description = "action in an older dialect, read as such"},
    [ANOMALY_APPROXIMATED] = {.name = "approximated",
                              .description = "action that can only be replayed approximately"},
    [ANOMALY_NOT_MODELLED] = {.name = "not_modelled",
                              .description = "part of the platform or deployment that is left out"},
    [ANOMALY_UNDEFINED_ID] = {.name = "undefined_id",
                              .description = "event that refers to something undefined, skipped"},
    [ANOMALY_BAD_NESTING] = {.name = "bad_nesting", .description = "region left out of order"},
    [ANOMALY_NOT_RECORDED] = {.name = "not_recorded",
                              .description =
                                  "message that the tracer recorded only in part, left unpaired"},
    [ANOMALY_SHIFTED_CLOCK] = {.name = "shifted_clock",
                               .description =
                                   "rank whose clock was shifted to agree with the others"},
    [ANOMALY_UNFINISHED] = {.name = "unfinished", .description = "the run did not end"},
    [ANOMALY_NEWER_RECORD] = {.name = "newer_record",
                              .description =
                                  "record of a newer OTF2 than this libotf2 knows, skipped"},
};

const char *anomaly_name(enum anomaly_kind kind)
{
    return kinds[kind].name;
}

const char *anomaly_description(enum anomaly_kind kind)
{
    return kinds[kind].description;
}
