#include "import/producers/producers.h"

#include "base/array.h"
#include "model/subset.h"

const struct producer unknown_producer = {.unit = UNIT_S};

static const struct producer producers[] = {
    {.name = "SimGrid",
     .signs[SIGN_COMMENT] = {"This file was generated using SimGrid-"},
     .states_all_computing = true,
     .unit = UNIT_S,
     .ends_lanes = true,
     .ends_calls = true,
     .is_simulated = true},
    /* SimGrid's file without its comments, or one that imitates it. */
    {.signs[SIGN_TYPE] = {"MPI_STATE"}, .states_all_computing = true, .unit = UNIT_S},
    /* An export says if its original lacked SimGrid's habits. */
    {.name = "ranklane",
     .signs = {[SIGN_COMMENT] = {SUBSET_MARK}, [SIGN_CREATOR] = {"ranklane"}},
     .states_all_computing = true,
     .unit = UNIT_S,
     .ends_lanes = true,
     .is_ranklane = true},
    {.name = "Akypuera",
     .signs[SIGN_COMMENT] = {"This file was generated using tau2paje"},
     .unit = UNIT_S,
     .mark_is_tag = true},
    {.name = "Akypuera", .signs[SIGN_COMMENT] = {"AKY_GIT_VERSION"}, .unit = UNIT_S},
    {.name = "StarPU", .signs[SIGN_TYPE] = {"MPIP", "MPI Program", "Memory Node"}, .unit = UNIT_MS},
    {.name = "EZTrace", .signs[SIGN_TYPE] = {"CT_Program", "ST_Thread"}, .unit = UNIT_MS},
    {.name = "PaRSEC", .signs[SIGN_TYPE] = {"CT_Appli"}, .unit = UNIT_US},
    {.name = "Netgen", .signs[SIGN_TYPE] = {"Task Manager"}, .unit = UNIT_MS, .pushes_first = true},
    {.signs[SIGN_CREATOR] = {"Score-P"}, .maps_ids = true},
    {.signs[SIGN_CREATOR] = {"TAU"},
     .omission = "message of which TAU recorded one end only, as it does for Startall and on "
                 "intercommunicators",
     .caveat =
         "TAU records no communicators or requests, so messages with one sender, receiver and "
         "tag are paired in the order in which they end.",
     .unrecorded = FAMILY_START,
     .maps_ids = true,
     .merges_communicators = true,
     .has_false_lengths = true,
     .confuses_intercommunicators = true},
    {.signs[SIGN_CREATOR] = {"APEX"}, .has_false_lengths = true, .has_false_counts = true},
    /* Version 2, whose first release does not give its name. */
    {.name = "EZTrace",
     .signs = {[SIGN_CREATOR] = {"EZTrace"}, [SIGN_STRING] = {"EZTrace finalize"}},
     .omission = "message that EZTrace did not record in full, as it does not for Irecv and "
                 "Sendrecv; left unpaired",
     .caveat_if_unpaired =
         "EZTrace does not record which Wait completes an Isend or an Irecv, so the waiting "
         "for those is not seen.",
     .wrapper = "Working",
     .unrecorded = FAMILY_SEND_RECEIVE,
     .misplaces_last_leave = true,
     .has_false_counts = true,
     .confuses_intercommunicators = true,
     .sends_in_blocks = true,
     .receives_in_blocks = true,
     .has_local_clocks = true},
};

const struct producer *producer_find(enum sign sign, bool (*fits)(const char *text, void *context),
                                     void *context)
{
    for (const struct producer *each = producers; each < producers + COUNT_OF(producers); each++)
        for (size_t i = 0; i < MOST_SIGNS && each->signs[sign][i]; i++)
            if (fits(each->signs[sign][i], context))
                return each;
    return &unknown_producer;
}

static bool starts(const char *sign, void *text)
{
    return slice_skip(text, sign);
}

const struct producer *producer_by_start(enum sign sign, struct slice *text)
{
    return producer_find(sign, starts, text);
}
