#include "import/otf2/location_reader.h"

#include "base/text.h"
#include "import/otf2/callbacks.h"

#include <errno.h>
#include <inttypes.h>

/* A batch stays in the cache, and is still long enough to make handing it over cheap. */
enum { BATCH_EVENTS = 8192 };

struct location_reader {
    const struct event_setup *setup;
    const uint32_t *locations;
    size_t count, current;
    OTF2_Reader *archive;       /* NULL if it could not be opened again */
    const char *system_failure; /* which no file is to blame for; or NULL */
    OTF2_EvtReaderCallbacks *callbacks;
    struct decoder decoder;

    OTF2_EvtReader *file; /* NULL between locations */
    struct file_extent event_file, definition_file;
    uint64_t events_read;
};

char *location_path(const struct event_setup *setup, uint32_t location, const char *extension)
{
    return text_printf("%.*s/%" PRIu64 "%s", (int)setup->stem.length, setup->stem.at,
                       setup->definitions->locations.at[location].id, extension);
}

/* libotf2 keeps only its first failure, so each step clears that. Returns it. */
static const char *take_failure(struct location_reader *r)
{
    bool is_of_system = otf2_system_has_failed() || !r->archive;
    const char *failure = otf2_take_failure();
    r->system_failure = is_of_system && !r->system_failure ? failure : r->system_failure;
    return failure;
}

/* Any other failure, such as a lack of descriptors, says nothing about the archive. */
static void check_opening(struct location_reader *r, int failure)
{
    if (failure != 0 && failure != ENOENT && failure != ENOTDIR && failure != EACCES &&
        failure != ELOOP)
        r->system_failure = strerror(failure);
}

/* Each thread has an OTF2_Reader of its own, which then needs no locks. */
struct location_reader *location_reader_new(const struct event_setup *setup,
                                            const uint32_t *locations, size_t count)
{
    struct location_reader *r = NEW(struct location_reader, 1);
    otf2_take_failure();
    *r = (struct location_reader){.setup = setup,
                                  .locations = locations,
                                  .count = count,
                                  .archive = OTF2_Reader_Open(setup->anchor),
                                  .callbacks = decoder_callbacks_new(),
                                  .decoder = decoder_make(setup)};
    take_failure(r);
    if (!r->archive)
        return r;
    OTF2_Reader_SetSerialCollectiveCallbacks(r->archive);
    for (size_t i = 0; i < count; i++)
        OTF2_Reader_SelectLocation(r->archive, setup->definitions->locations.at[locations[i]].id);
    OTF2_Reader_OpenDefFiles(r->archive);
    OTF2_Reader_OpenEvtFiles(r->archive);
    return r;
}

/* They need no callbacks: reading them makes libotf2 map ids and correct times. */
static void read_own_definitions(struct location_reader *r, uint64_t id)
{
    OTF2_DefReader *file =
        r->definition_file.records > 0 ? OTF2_Reader_GetDefReader(r->archive, id) : NULL;
    if (!file)
        return;
    uint64_t read;
    if (OTF2_Reader_ReadLocalDefinitions(r->archive, file, r->definition_file.records, &read) !=
        OTF2_SUCCESS)
        r->definition_file.is_whole = false;
    OTF2_Reader_CloseDefReader(r->archive, file);
}

static void open_location(struct location_reader *r, uint32_t location)
{
    char *events = location_path(r->setup, location, ".evt");
    char *definitions = location_path(r->setup, location, ".def");
    r->event_file = framing_of_events(events, r->setup->event_chunk);
    r->definition_file = framing_of_definitions(definitions, r->setup->definition_chunk);
    r->events_read = 0;
    memory_free(events);
    memory_free(definitions);
    check_opening(r, r->event_file.failure);
    check_opening(r, r->definition_file.failure);
    if (r->event_file.records == 0 || r->system_failure)
        return;
    uint64_t id = r->setup->definitions->locations.at[location].id;
    read_own_definitions(r, id);
    take_failure(r);
    r->file = OTF2_Reader_GetEvtReader(r->archive, id);
    if (r->file)
        OTF2_Reader_RegisterEvtCallbacks(r->archive, r->file, r->callbacks, &r->decoder);
}

/* False if libotf2 gives fewer than the file holds. */
static bool read_events(struct location_reader *r, struct event_batch *batch)
{
    uint64_t wanted = MIN(r->event_file.records - r->events_read, (uint64_t)BATCH_EVENTS);
    uint64_t read = 0;
    r->decoder.batch = batch;
    if (r->file)
        OTF2_Reader_ReadLocalEvents(r->archive, r->file, wanted, &read);
    r->events_read += read;
    batch->share = wanted > 0 ? (double)read / (double)r->event_file.records : 1;
    return read == wanted;
}

bool location_reader_fill(struct location_reader *reader, struct event_batch *batch)
{
    if (reader->current == reader->count)
        return false;
    batch->events.count = batch->records.count = batch->readings.count = batch->stops.count = 0;
    batch->location = reader->locations[reader->current];
    if (!reader->file)
        open_location(reader, batch->location);
    bool is_sound = read_events(reader, batch);
    batch->is_last = !is_sound || reader->events_read == reader->event_file.records;
    if (!batch->is_last)
        return true;

    const char *failure = take_failure(reader);
    batch->is_system_failure = reader->system_failure != NULL;
    batch->failure = reader->system_failure ? reader->system_failure
                     : is_sound             ? NULL
                     : failure              ? failure
                                            : "its events end early";
    batch->event_file = reader->event_file;
    batch->event_file.records = reader->events_read;
    batch->definition_file = reader->definition_file;
    if (reader->file)
        OTF2_Reader_CloseEvtReader(reader->archive, reader->file);
    reader->file = NULL;
    reader->current++;
    return true;
}

void location_reader_free(struct location_reader *reader)
{
    if (reader->archive)
        OTF2_Reader_Close(reader->archive);
    OTF2_EvtReaderCallbacks_Delete(reader->callbacks);
    memory_free(reader);
}
