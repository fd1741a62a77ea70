#include "import/otf2/streams.h"

#include "base/parallel.h"
#include "base/ring.h"
#include "import/otf2/location_reader.h"

/* One builder cannot keep more readers busy. Each runs this many batches ahead of it. */
enum { STREAMS = 3, AHEAD = 6 };

struct stream {
    ARRAY(uint32_t) locations;
    struct location_reader *reader;
    struct event_batch batches[AHEAD];
    bool has_batch[AHEAD];
    struct ring *ring;
    bool has_ended;
};

struct streams {
    struct stream each[STREAMS];
    size_t turn;
};

static bool fill(void *context, size_t place)
{
    struct stream *s = context;
    return s->has_batch[place] = location_reader_fill(s->reader, &s->batches[place]);
}

struct streams *streams_new(const struct event_setup *setup, const uint32_t *locations,
                            size_t count)
{
    struct streams *streams = NEW(struct streams, 1);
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
    for (int tried = 0; tried < STREAMS; tried++) {
        struct stream *s = &streams->each[streams->turn++ % STREAMS];
        s->has_ended = s->has_ended || !ring_take(s->ring, -1, &place) || !s->has_batch[place];
        if (!s->has_ended)
            return &s->batches[place];
    }
    return NULL;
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
