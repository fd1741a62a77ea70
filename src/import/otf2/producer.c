#include "import/otf2/producer.h"

static const struct archive_producer unknown = {0};

static const struct archive_producer score_p = {.maps_ids = true};

static const struct archive_producer tau = {
    .omission = "message of which TAU recorded one end only, as it does for Startall and on "
                "intercommunicators",
    .caveat = "TAU records no communicators or requests, so messages with one sender, receiver and "
              "tag are paired in the order in which they end.",
    .unrecorded = FAMILY_START,
    .maps_ids = true,
    .merges_communicators = true,
    .has_false_lengths = true,
    .confuses_intercommunicators = true,
};

static const struct archive_producer apex = {.has_false_lengths = true, .has_false_counts = true};

static const struct archive_producer eztrace = {
    .name = "EZTrace",
    .omission = "message that EZTrace did not record in full, as it does not for Irecv and "
                "Sendrecv; left unpaired",
    .caveat = "EZTrace does not record which Wait completes an Isend or an Irecv, so the waiting "
              "for those is not seen.",
    .wrapper = "Working",
    .unrecorded = FAMILY_SEND_RECEIVE,
    .misplaces_last_leave = true,
    .has_false_counts = true,
    .confuses_intercommunicators = true,
    .needs_clock_repair = true,
};

const struct archive_producer *archive_producer_of(const char *creator,
                                                   const struct definitions *definitions)
{
    struct slice name = slice_of(creator);
    if (slice_skip(&name, "Score-P"))
        return &score_p;
    if (slice_skip(&name, "TAU"))
        return &tau;
    if (slice_skip(&name, "APEX"))
        return &apex;
    /* EZTrace 2.0 does not give its name. */
    bool has_its_region = intern_find(&definitions->strings, slice_of("EZTrace finalize")) != NO_ID;
    return slice_skip(&name, "EZTrace") || (name.length == 0 && has_its_region) ? &eztrace
                                                                                : &unknown;
}
