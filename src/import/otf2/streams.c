#include "import/otf2/streams.h"

#include "base/parallel.h"
#include "base/ring.h"
#include "import/otf2/location_reader.h"

/* The streams take the locations in turn, so that slow openings of short files overlap. Each runs
 * this many batches ahead of the builder. */
enum { STREAMS = 3, AHEAD = 24 };

struct stream {
    ARRAY(uint32_t) locations;
    struct location_reader *reader;
    struct event_batch batches[AHEAD];
    struct ring *ring;
};

struct streams {
    struct stream each[STREAMS];
    size_t ended, count; /* of locations */
};

static bool fill(void *context, size_t place)
{
    struct stream *s = context;
    return location_reader_fill(s->reader, &s->batches[place]);
}

struct streams *streams_new(const struct event_setup *setup, const uint32_t *locations,
                            size_t count)
{
    struct streams *streams = NEW(struct streams, 1);
    streams->count = count;
    for (size_t i = 0; i < count; i++)
        ARRAY_PUSH(streams->each[i % STREAMS].locations, locations[i]);
    for (struct stream *s = streams->each; s < streams->each + STREAMS; s++) {
        bool has_helper = s->locations.count > 0 && parallel_threads() > 1;
        s->reader = location_reader_new(setup, s->locations.at, s->locations.count);
        s->ring = ring_start((struct ring_setup){
            .helpers = has_helper, .places = has_helper ? AHEAD : 1, .fill = fill, .context = s});
    }
    return streams;
}

const struct event_batch *streams_next(struct streams *streams)
{
    size_t place;
    struct stream *s = &streams->each[streams->ended % STREAMS];
    if (streams->ended == streams->count || !ring_take(s->ring, -1, &place))
        return NULL;
    streams->ended += s->batches[place].is_last;
    return &s->batches[place];
}

void streams_free(struct streams *streams)
{
    for (struct stream *s = streams->each; s < streams->each + STREAMS; s++) {
        ring_free(s->ring);
        location_reader_free(s->reader);
        for (struct event_batch *batch = s->batches; batch < s->batches + AHEAD; batch++) {
            ARRAY_FREE(batch->events);
            ARRAY_FREE(batch->records);
            ARRAY_FREE(batch->readings);
            ARRAY_FREE(batch->stops);
        }
        ARRAY_FREE(s->locations);
    }
    memory_free(streams);
}
