/* Turns libotf2's events into ours. */
#pragma once

#include "import/otf2/events.h"

struct decoder {
    const struct definitions *definitions;
    struct event_batch *batch; /* set it before each read */

    uint64_t whole_ns, fraction_ns; /* of a tick; the latter in parts of 2^64 */
    time_ns time_of_zero;
    uint32_t site_attribute, communicator_attribute, serial_attribute, line_attribute,
        peer_attributes[2], notes_attribute; /* their ids, or NO_ID */

    /* Events mostly name the communicator that the one before did. */
    struct {
        uint32_t id, location, communicator;
        const struct group_definition *group;
    } recent;
};

struct decoder decoder_make(const struct event_setup *setup);

/* They take a decoder as their context. The caller deletes them. */
OTF2_EvtReaderCallbacks *decoder_callbacks_new(void);

/* False for a tick that lies beyond the range of times, as one that has wrapped below 0 does. */
bool decoder_time(const struct decoder *decoder, uint64_t tick, time_ns *time);
