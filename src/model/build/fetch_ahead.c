/* Each loop follows one more pointer for all coming records, so that their cache misses overlap. */
#include "model/build/builder_internal.h"

static const struct level *likely_level(const struct builder *b, uint32_t track_id)
{
    const struct track_draft *track = &b->tracks.at[track_id];
    uint32_t id = track->is_in_call ? track->top : track->last_closed.level;
    return id != NO_ID ? &b->trace->levels.at[id] : NULL;
}

/* Returns how many of the containers have a track of calls. */
static size_t fetch_tracks(const struct builder *b, const struct coming_records *coming,
                           uint32_t *tracks)
{
    size_t count = 0;
    for (size_t i = 0; i < coming->count; i++) {
        memory_prefetch(&b->containers.at[coming->containers[i]]);
        memory_prefetch(&b->trace->containers.at[coming->containers[i]].life);
    }
    for (size_t i = 0; i < coming->count; i++) {
        tracks[count] = b->containers.at[coming->containers[i]].call_track;
        count += tracks[count] != NO_ID;
    }
    for (size_t i = 0; i < count; i++) {
        memory_prefetch(&b->tracks.at[tracks[i]]);
        memory_prefetch(&b->trace->tracks.at[tracks[i]].levels);
    }
    return count;
}

static void fetch_last_states(const struct builder *b, const uint32_t *tracks, size_t track_count)
{
    const struct level *levels[FETCHED_AT_ONCE];
    size_t count = 0;
    for (size_t i = 0; i < track_count; i++) {
        memory_prefetch(b->trace->tracks.at[tracks[i]].levels.at);
        levels[count] = likely_level(b, tracks[i]);
        count += levels[count] != NULL;
    }
    for (size_t i = 0; i < count; i++) {
        memory_prefetch(&levels[i]->states.last);
        memory_prefetch(&levels[i]->paths);
    }
    for (size_t i = 0; i < count; i++) {
        memory_prefetch(levels[i]->states.last);
        memory_prefetch(levels[i]->paths.at);
        memory_prefetch(levels[i]->paths.at + 3);
    }
}

static void fetch_first_halves(const struct builder *b, const struct coming_records *coming)
{
    uint32_t slots[FETCHED_AT_ONCE];
    size_t count = matcher_fetch_ahead(b->matcher, coming->keys, coming->key_count, slots);
    for (size_t i = 0; i < count; i++)
        memory_prefetch(&b->lone_halves.at[slots[i]]);
    for (size_t i = 0; i < count; i++)
        memory_prefetch(table_open_row(&b->trace->links, b->lone_halves.at[slots[i]].link));
}

void builder_fetch_ahead(const struct builder *builder, const struct coming_records *coming)
{
    uint32_t tracks[FETCHED_AT_ONCE];
    fetch_last_states(builder, tracks, fetch_tracks(builder, coming, tracks));
    fetch_first_halves(builder, coming);
}
