#include "export/otf2/archive.h"

#include "base/text.h"
#include "export/ordered/merge.h"
#include "export/otf2/writer.h"

#include <errno.h>
#include <unistd.h>

/* libotf2 salts an archive's id with this, beside the time and the process id. glibc's version asks
 * the name server, which can stall, and crashes when memory is short. */
long gethostid(void)
{
    return 0;
}

static OTF2_FlushType always_flush(void *context, OTF2_FileType type, uint64_t location,
                                   void *caller, bool is_final)
{
    (void)context, (void)type, (void)location, (void)caller, (void)is_final;
    return OTF2_FLUSH;
}

static void set_property(struct archive_writer *w, const char *name, const char *value)
{
    if (value && value[0] != '\0')
        OTF2_Archive_SetProperty(w->archive, name, value, false);
}

static void set_properties(struct archive_writer *w)
{
    OTF2_Archive_SetCreator(w->archive, OWN_CREATOR);
    struct buffer text = {0};
    for (enum note note = 0; note < NOTES; note++)
        if (selection_note(&text, w->selection, note))
            set_property(w, own_note_property(note), buffer_text(&text));
    buffer_free(&text);
    set_property(w, OWN_PLATFORM, w->trace->platform);
    set_property(w, OWN_PLAIN_GAPS, trace_must_state_plain_gaps(w->trace) ? "true" : NULL);
    set_property(w, OWN_UNSTATED_SENDS, trace_lacks_send_requests(w->trace) ? "true" : NULL);
    set_property(w, OWN_STATES_REQUESTS, trace_has_request_records(w->trace) ? "true" : NULL);
    set_property(w, OWN_TIME_OF_ZERO, decimal_format(w->span.from, 0, 0).text);
    for (size_t i = 0; trace_stated_caveat(w->trace, i); i++) {
        char *name = text_printf(OWN_CAVEAT, i);
        set_property(w, name, trace_stated_caveat(w->trace, i));
        memory_free(name);
    }
}

static void write_locations(struct archive_writer *w)
{
    OTF2_Archive_OpenEvtFiles(w->archive);
    for (; w->location < w->tiers.locations.count && !w->stopped; w->location++)
        events_write(w, &w->tiers.locations.at[w->location]);
    OTF2_Archive_CloseEvtFiles(w->archive);

    /* These stay empty, but otf2-print wants them. */
    OTF2_Archive_OpenDefFiles(w->archive);
    for (size_t id = 0; id < w->tiers.locations.count && !w->stopped; id++)
        OTF2_Archive_CloseDefWriter(w->archive, OTF2_Archive_GetDefWriter(w->archive, id));
    OTF2_Archive_CloseDefFiles(w->archive);
}

/* A definition must fit in one chunk, and every location pays for one. The longest are the list of
 * all ranks, and names. */
static uint64_t definition_chunk(const struct archive_writer *w)
{
    const uint64_t bytes_per_rank = 10;
    uint64_t longest = bytes_per_rank * w->tiers.world.count;
    for (uint32_t id = 0; id < intern_count(&w->trace->names); id++)
        longest = MAX(longest, intern_get(&w->trace->names, id).length);
    return MIN(OTF2_CHUNK_SIZE_MIN + 2 * longest, OTF2_CHUNK_SIZE_MAX);
}

static void write_archive(void *context)
{
    struct archive_writer *w = context;
    /* Without a second callback, libotf2 writes no event for its own flushes. */
    static const OTF2_FlushCallbacks flush = {.otf2_pre_flush = always_flush};
    w->archive = memory_checked(OTF2_Archive_Open(w->folder, w->name, OTF2_FILEMODE_WRITE,
                                                  OTF2_CHUNK_SIZE_MIN, definition_chunk(w),
                                                  OTF2_SUBSTRATE_POSIX, OTF2_COMPRESSION_NONE));
    OTF2_Archive_SetFlushCallbacks(w->archive, &flush, NULL);
    OTF2_Archive_SetSerialCollectiveCallbacks(w->archive);
    set_properties(w);
    write_locations(w);
    if (!w->stopped)
        definitions_write(w);
    OTF2_Archive_Close(w->archive);
}

/* A link's half can lie outside the life of every container. */
static struct span span_of(const struct plan *plan)
{
    struct span span = selection_clip(plan->selection, plan->selection->trace->span);
    ARRAY_EACH (half, plan->halves)
        span = (struct span){MIN(span.from, half->at), MAX(span.to, half->at)};
    return span;
}

/* libotf2 still has the file open that it failed on, so removing that would free no room. */
static void release_disk(const struct archive_writer *w)
{
    char *path = text_printf("%s/%s/%zu.evt", w->folder, w->name, w->location);
    if (truncate(path, 0) != 0)
        unlink(path);
    memory_free(path);
}

/* An archive's lanes are named after their rank or process, and each has one stack of states. */
static bool keeps_lanes(const struct archive_writer *w)
{
    bool is_kept = w->tiers.locations.count > 0 && w->tiers.locations.at[0].container != NO_ID;
    ARRAY_EACH (location, w->tiers.locations) {
        struct exported_process process = w->tiers.processes.at[location->process];
        if (location->container == NO_ID || location->container != process.container)
            continue;
        struct slice name = slice_of(trace_container(w->trace, process.container)->label);
        is_kept &= location->track == 0 && slice_skip(&name, RANK_PREFIX);
    }
    return is_kept || strcmp(w->trace->format, "otf2") == 0;
}

static void writer_free(struct archive_writer *w)
{
    struct numbering *numberings[] = {&w->regions,    &w->sites,         &w->metrics,
                                      &w->parameters, &w->communicators, &w->windows};
    for (size_t i = 0; i < COUNT_OF(numberings); i++) {
        pair_map_free(&numberings[i]->number_of);
        ARRAY_FREE(numberings[i]->pairs);
    }
    pair_map_free(&w->places);
    intern_free(&w->strings);
    OTF2_AttributeList_Delete(w->attributes);
    tiers_free(&w->tiers);
    call_marks_free(&w->facts);
    plan_free(&w->plan);
}

bool archive_write(const struct selection *selection, const char *folder, const char *name,
                   struct progress progress, struct export_result *result, struct error *err)
{
    struct archive_writer w = {.selection = selection,
                               .trace = selection->trace,
                               .plan = plan_make(selection, PLAN_BY_CONTAINER),
                               .folder = folder,
                               .name = name,
                               .progress = progress,
                               .attributes = memory_checked(OTF2_AttributeList_New())};
    w.facts = call_marks_make(&w.plan);
    w.tiers = tiers_make(&w.plan);
    w.span = span_of(&w.plan);
    w.expected = merge_count_records(&w.plan);
    const char *failure = otf2_run_until_failure(write_archive, &w);
    if (failure)
        release_disk(&w);
    if (!keeps_lanes(&w))
        result->loss =
            "OTF2 has only processes and threads, so lanes are renamed, split or dropped";
    writer_free(&w);
    return (!w.stopped && !failure) ||
           error_set(err, "%s", w.stopped ? strerror(ECANCELED) : failure);
}
