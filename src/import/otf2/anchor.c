#include "import/otf2/anchor.h"

#include "base/text.h"
#include "import/otf2/archive.h"
#include "model/subset.h"
#include "otf2/own_archive.h"

/* Empty if the archive has no such property. Valid until the next one. */
static struct slice property(struct loader *l, OTF2_Reader *reader, const char *name)
{
    char *value = NULL;
    buffer_clear(&l->text);
    if (OTF2_Reader_GetProperty(reader, name, &value) == OTF2_SUCCESS && value)
        buffer_add_text(&l->text, value);
    memory_free(value);
    return buffer_slice(&l->text);
}

static struct slice caveat(struct loader *l, OTF2_Reader *reader, size_t number)
{
    char *name = text_printf(OWN_CAVEAT, number);
    struct slice text = property(l, reader, name);
    memory_free(name);
    return text;
}

static void read_own_properties(struct loader *l, OTF2_Reader *reader)
{
    struct slice text;
    builder_set_lanes_ended(l->builder, false); /* a note says if its original had not */
    for (enum note note = 0; note < NOTES; note++)
        if ((text = property(l, reader, own_note_property(note))).length > 0)
            builder_set_note(l->builder, note, text);
    if ((text = property(l, reader, OWN_PLATFORM)).length > 0)
        builder_set_platform(l->builder, subset_platform_name(text), text);
    if (property(l, reader, OWN_PLAIN_GAPS).length > 0)
        builder_set_plain_gaps(l->builder);
    if (property(l, reader, OWN_UNSTATED_SENDS).length > 0)
        builder_guess_send_requests(l->builder);
    if (property(l, reader, OWN_STATES_REQUESTS).length > 0)
        builder_guess_no_requests(l->builder);
    for (size_t i = 0; (text = caveat(l, reader, i)).length > 0; i++)
        builder_add_caveat(l->builder, text);
    time_ns zero;
    if (decimal_parse(property(l, reader, OWN_TIME_OF_ZERO), 0, &zero) == DECIMAL_OK)
        l->setup.time_of_zero = zero;
}

static bool is_defined(const char *string, void *definitions)
{
    return intern_find(&((struct definitions *)definitions)->strings, slice_of(string)) != NO_ID;
}

static void read_creator(struct loader *l, OTF2_Reader *reader)
{
    char *creator = NULL;
    OTF2_Reader_GetCreator(reader, &creator);
    const char *name = creator ? creator : "";
    struct slice rest = slice_of(name);
    l->producer = name[0] != '\0' ? producer_by_start(SIGN_CREATOR, &rest)
                                  : producer_find(SIGN_STRING, is_defined, &l->definitions);
    l->is_own_archive = strcmp(name, OWN_CREATOR) == 0;
    if (l->producer->name || name[0] != '\0')
        builder_set_producer(l->builder, name[0] != '\0' ? name : l->producer->name);
    memory_free(creator);
    if (l->is_own_archive)
        read_own_properties(l, reader);
}

static bool read_definitions(struct loader *l, OTF2_Reader *reader, struct error *err)
{
    char *path = text_printf("%.*s.def", (int)l->setup.stem.length, l->setup.stem.at);
    struct origin origin = {.file = builder_add_file(l->builder, path), .kind = ORIGIN_FILE};
    struct file_extent file = framing_of_definitions(path, l->setup.definition_chunk);
    memory_free(path);
    bool is_sound = file.records > 0 && definitions_read(&l->definitions, reader, file.records);
    if (file.failure != 0 || otf2_system_has_failed()) {
        error_set(err, "%s; the archive cannot be read without its definitions",
                  file.failure != 0 ? strerror(file.failure) : otf2_take_failure());
        return builder_blame(l->builder, origin, err);
    }
    if (l->definitions.locations.count == 0)
        error_set(err, file.is_whole && is_sound
                           ? "the archive defines no location"
                           : "the definitions are cut off or damaged before the first location");
    else if (l->definitions.ticks_per_second == 0)
        error_set(err, "the definitions do not give the speed of the clock%s",
                  file.is_whole ? "" : ", since they are cut off");
    if (l->definitions.locations.count == 0 || l->definitions.ticks_per_second == 0)
        return builder_blame(l->builder, origin, err);
    if (!file.is_whole || !is_sound)
        builder_explain(l->builder, is_sound ? ANOMALY_TRUNCATED : ANOMALY_DAMAGED, origin,
                        "the definitions are %s, so names, ranks and messages may be missing",
                        is_sound ? "cut off" : "damaged");
    if (l->definitions.has_unknown_records)
        builder_explain(l->builder, l->unknown_record, origin,
                        "definitions of an unknown kind were skipped");
    definitions_resolve(&l->definitions);
    return true;
}

static bool is_chunk_size(uint64_t size)
{
    return size >= OTF2_CHUNK_SIZE_MIN && size <= OTF2_CHUNK_SIZE_MAX;
}

static bool read_layout(struct loader *l, OTF2_Reader *reader, struct error *err)
{
    OTF2_FileSubstrate substrate = OTF2_SUBSTRATE_UNDEFINED;
    OTF2_Reader_SetSerialCollectiveCallbacks(reader);
    uint8_t major = 0;
    uint8_t minor = 0;
    OTF2_Reader_GetVersion(reader, &major, &minor, &(uint8_t){0});
    l->unknown_record = (major << 8 | minor) > (OTF2_VERSION_MAJOR << 8 | OTF2_VERSION_MINOR)
                            ? ANOMALY_NEWER_RECORD
                            : ANOMALY_UNKNOWN_RECORD;
    OTF2_Reader_GetFileSubstrate(reader, &substrate);
    OTF2_Reader_GetChunkSize(reader, &l->setup.event_chunk, &l->setup.definition_chunk);
    if (substrate == OTF2_SUBSTRATE_SION)
        return error_set(
            err, "%s: the events are not in plain files; record with SCOREP_TRACING_USE_SION=false",
            l->setup.anchor);
    if (substrate != OTF2_SUBSTRATE_POSIX || !is_chunk_size(l->setup.event_chunk) ||
        !is_chunk_size(l->setup.definition_chunk))
        return error_set(err, "%s: the anchor file is damaged", l->setup.anchor);
    return true;
}

bool anchor_read(struct loader *l, const char *anchor, struct error *err)
{
    l->setup = (struct event_setup){.definitions = &l->definitions,
                                    .anchor = anchor,
                                    .stem = {anchor, strlen(anchor) - strlen(ANCHOR_EXTENSION)}};
    builder_add_file(l->builder, anchor);
    struct file_extent extent = framing_of_anchor(anchor);
    if (!extent.is_whole)
        return error_set(err, "%s: %s", anchor,
                         extent.failure != 0 ? strerror(extent.failure)
                                             : "the anchor file is cut off or damaged");
    otf2_silence();
    OTF2_Reader *reader = OTF2_Reader_Open(anchor);
    if (!reader) {
        const char *failure = otf2_take_failure();
        return error_set(
            err, "%s: libotf2 cannot open this archive, which may be damaged or use SIONlib: %s",
            anchor, failure ? failure : "it gives no reason");
    }
    bool is_read = read_layout(l, reader, err) && read_definitions(l, reader, err);
    if (is_read)
        read_creator(l, reader);
    OTF2_Reader_Close(reader);
    return is_read;
}
