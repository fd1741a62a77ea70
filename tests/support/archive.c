#include "support/archive.h"

#include "analysis/waits.h"
#include "otf2/library.h"
#include "support/calls.h"
#include "support/paje.h"

#include <math.h>

enum { FIRST_NAME = 8, MOST_VALUES = 4 };

struct written_archive {
    OTF2_Archive *archive;
    struct intern regions;
    struct intern locations; /* in the order of their first event */
};

static OTF2_FlushType always_flush(void *context, OTF2_FileType type, uint64_t location,
                                   void *caller, bool is_final)
{
    (void)context, (void)type, (void)location, (void)caller, (void)is_final;
    return OTF2_FLUSH;
}

static OTF2_EvtWriter *writer_of(struct written_archive *w, uint64_t location)
{
    intern_add(&w->locations, (struct slice){(const char *)&location, sizeof location});
    return OTF2_Archive_GetEvtWriter(w->archive, location);
}

#define IS(word) (strcmp(kind, word) == 0)

static OTF2_ErrorCode write_message_event(OTF2_EvtWriter *to, uint64_t at, const char *kind,
                                          const uint32_t *v)
{
    if (IS("send") || IS("recv"))
        return (IS("send") ? OTF2_EvtWriter_MpiSend : OTF2_EvtWriter_MpiRecv)(to, NULL, at, v[0],
                                                                              v[3], v[1], v[2]);
    if (IS("isend") || IS("got"))
        return (IS("isend") ? OTF2_EvtWriter_MpiIsend
                            : OTF2_EvtWriter_MpiIrecv)(to, NULL, at, v[0], 0, v[1], v[2], v[3]);
    if (IS("irecv") || IS("sent"))
        return (IS("sent") ? OTF2_EvtWriter_MpiIsendComplete
                           : OTF2_EvtWriter_MpiIrecvRequest)(to, NULL, at, v[0]);
    if (IS("put") || IS("get"))
        return (IS("put") ? OTF2_EvtWriter_RmaPut : OTF2_EvtWriter_RmaGet)(to, NULL, at, 0, v[0],
                                                                           v[1], v[2]);
    if (IS("landed"))
        return OTF2_EvtWriter_RmaOpCompleteBlocking(to, NULL, at, 0, v[0]);
    cr_assert(IS("cancel"), "no event is called %s", kind);
    return OTF2_EvtWriter_MpiRequestCancelled(to, NULL, at, v[0]);
}

static OTF2_ErrorCode write_numeric_event(OTF2_EvtWriter *to, uint64_t at, const char *kind,
                                          const uint32_t *v)
{
    if (IS("collective"))
        return OTF2_EvtWriter_MpiCollectiveEnd(to, NULL, at, OTF2_COLLECTIVE_OP_BARRIER, v[0], v[1],
                                               0, 0);
    if (IS("begin"))
        return OTF2_EvtWriter_NonBlockingCollectiveRequest(to, NULL, at, v[0]);
    if (IS("done"))
        return OTF2_EvtWriter_NonBlockingCollectiveComplete(
            to, NULL, at, OTF2_COLLECTIVE_OP_BARRIER, v[0], v[1], 0, 0, v[2]);
    if (IS("flush"))
        return OTF2_EvtWriter_BufferFlush(to, NULL, at, v[0] * UINT64_C(1000000000));
    if (IS("off") || IS("on"))
        return OTF2_EvtWriter_MeasurementOnOff(
            to, NULL, at, IS("on") ? OTF2_MEASUREMENT_ON : OTF2_MEASUREMENT_OFF);
    if (IS("count"))
        return OTF2_EvtWriter_Metric(to, NULL, at, 0, 1, &(OTF2_Type){OTF2_TYPE_UINT64},
                                     &(OTF2_MetricValue){.unsigned_int = v[0]});
    return write_message_event(to, at, kind, v);
}

static void write_event(struct written_archive *w, char *line)
{
    uint64_t location = strtoull(line, &line, 10);
    if (*line == '.')
        location |= strtoull(line + 1, &line, 10) << 32;
    uint64_t at = (uint64_t)llround(strtod(line, &line) * 1e9);
    const char *kind = strtok_r(line, " ", &line);
    OTF2_EvtWriter *to = writer_of(w, location);
    uint32_t values[MOST_VALUES];
    if (IS("enter") || IS("leave")) {
        (IS("enter") ? OTF2_EvtWriter_Enter
                     : OTF2_EvtWriter_Leave)(to, NULL, at, intern_add(&w->regions, slice_of(line)));
        return;
    }
    for (size_t i = 0; i < MOST_VALUES; i++)
        values[i] = (uint32_t)strtol(line, &line, 10);
    cr_assert_eq(write_numeric_event(to, at, kind, values), OTF2_SUCCESS);
}

static void define_communicators(OTF2_GlobalDefWriter *out, uint32_t ranks)
{
    uint64_t *members = keep(NEW(uint64_t, ranks), memory_free);
    for (uint32_t rank = 0; rank < ranks; rank++)
        members[rank] = rank;
    OTF2_GlobalDefWriter_WriteGroup(out, 0, 0, OTF2_GROUP_TYPE_COMM_LOCATIONS, OTF2_PARADIGM_MPI, 0,
                                    ranks, members);
    OTF2_GlobalDefWriter_WriteGroup(out, 1, 0, OTF2_GROUP_TYPE_COMM_GROUP, OTF2_PARADIGM_MPI, 0,
                                    ranks, members);
    for (uint32_t i = 0; i < ranks / 2; i++)
        members[i] = 2 * (ranks / 2 - i) - 1;
    OTF2_GlobalDefWriter_WriteGroup(out, 2, 0, OTF2_GROUP_TYPE_COMM_GROUP, OTF2_PARADIGM_MPI, 0,
                                    ranks / 2, members);
    OTF2_GlobalDefWriter_WriteComm(out, 0, 1, 1, OTF2_UNDEFINED_COMM, 0);
    OTF2_GlobalDefWriter_WriteComm(out, 1, 2, 2, OTF2_UNDEFINED_COMM, 0);
    OTF2_GlobalDefWriter_WriteRmaWin(out, 0, 0, 0, 0);
}

static void define(struct written_archive *w, uint32_t ranks)
{
    static const char *const words[FIRST_NAME] = {"",       "world",  "odd", "host", "main thread",
                                                  "worker", "cycles", "#"};
    OTF2_GlobalDefWriter *out = OTF2_Archive_GetGlobalDefWriter(w->archive);
    OTF2_GlobalDefWriter_WriteClockProperties(out, 1000000000, 0, 0, OTF2_UNDEFINED_TIMESTAMP);
    for (uint32_t id = 0; id < FIRST_NAME; id++)
        OTF2_GlobalDefWriter_WriteString(out, id, words[id]);
    OTF2_GlobalDefWriter_WriteSystemTreeNode(out, 0, 3, 3, OTF2_UNDEFINED_SYSTEM_TREE_NODE);
    for (uint32_t rank = 0; rank < ranks; rank++)
        OTF2_GlobalDefWriter_WriteLocationGroup(out, rank, 0, OTF2_LOCATION_GROUP_TYPE_PROCESS, 0,
                                                OTF2_UNDEFINED_LOCATION_GROUP);
    for (uint32_t i = 0; i < intern_count(&w->locations); i++) {
        uint64_t id;
        memcpy(&id, intern_get(&w->locations, i).at, sizeof id);
        OTF2_GlobalDefWriter_WriteLocation(out, id, id >> 32 ? 5 : 4, OTF2_LOCATION_TYPE_CPU_THREAD,
                                           0, (uint32_t)id);
    }
    for (uint32_t id = 0; id < intern_count(&w->regions); id++) {
        const char *name = intern_get(&w->regions, id).at;
        uint32_t string = FIRST_NAME + 2 * id;
        OTF2_GlobalDefWriter_WriteString(out, string, name);
        OTF2_GlobalDefWriter_WriteString(out, string + 1, format("%s.c", name));
        OTF2_GlobalDefWriter_WriteRegion(out, id, string, string, 0, OTF2_REGION_ROLE_FUNCTION,
                                         strncmp(name, "MPI_", 4) == 0 ? OTF2_PARADIGM_MPI
                                                                       : OTF2_PARADIGM_COMPILER,
                                         0, string + 1, 7, 9);
    }
    define_communicators(out, ranks);
    OTF2_GlobalDefWriter_WriteMetricMember(out, 0, 6, 0, OTF2_METRIC_TYPE_PAPI,
                                           OTF2_METRIC_ACCUMULATED_START, OTF2_TYPE_UINT64,
                                           OTF2_BASE_DECIMAL, 0, 7);
    OTF2_GlobalDefWriter_WriteMetricClass(out, 0, 1, &(uint32_t){0}, OTF2_METRIC_SYNCHRONOUS,
                                          OTF2_RECORDER_KIND_CPU);
}

void write_archive(int ranks, const char *events)
{
    static const OTF2_FlushCallbacks flush = {.otf2_pre_flush = always_flush};
    output_of("rm -rf archive");
    struct written_archive w = {.archive =
                                    OTF2_Archive_Open("archive", "traces", OTF2_FILEMODE_WRITE,
                                                      OTF2_CHUNK_SIZE_MIN, OTF2_CHUNK_SIZE_MIN,
                                                      OTF2_SUBSTRATE_POSIX, OTF2_COMPRESSION_NONE)};
    OTF2_Archive_SetFlushCallbacks(w.archive, &flush, NULL);
    OTF2_Archive_SetSerialCollectiveCallbacks(w.archive);
    OTF2_Archive_OpenEvtFiles(w.archive);
    for (int rank = 0; rank < ranks; rank++)
        writer_of(&w, (uint64_t)rank);
    char *rest = format("%s", events);
    for (char *line; (line = strtok_r(rest, ";\n", &rest));)
        write_event(&w, line);
    OTF2_Archive_OpenDefFiles(w.archive);
    for (uint32_t i = 0; i < intern_count(&w.locations); i++) {
        uint64_t id;
        memcpy(&id, intern_get(&w.locations, i).at, sizeof id);
        OTF2_Archive_CloseEvtWriter(w.archive, OTF2_Archive_GetEvtWriter(w.archive, id));
        OTF2_Archive_CloseDefWriter(w.archive, OTF2_Archive_GetDefWriter(w.archive, id));
    }
    OTF2_Archive_CloseEvtFiles(w.archive);
    OTF2_Archive_CloseDefFiles(w.archive);
    define(&w, (uint32_t)ranks);
    cr_assert_eq(OTF2_Archive_Close(w.archive), OTF2_SUCCESS);
    intern_free(&w.regions);
    intern_free(&w.locations);
}

const struct trace *load_archive(int ranks, const char *events)
{
    write_archive(ranks, events);
    return load_file("archive");
}

lines corpus_archives(void)
{
    lines folders = split_lines(output_of("ls -d %s/*/*/", corpus("otf2")));
    cr_assert_gt(folders.count, 0);
    return folders;
}

/* An export may rename a lane, but keeps its rank. */
static const char *lane_name(const struct trace *trace, uint32_t id)
{
    const struct container *container = trace_container(trace, id);
    return container->rank != NO_RANK ? format("%d", container->rank) : container->name;
}

char *list_waits(const struct trace *trace)
{
    const struct waits *waits = waits_of(trace);
    struct buffer text = {0};
    for (uint32_t id = 0; id < trace_container_count(trace); id++)
        ARRAY_EACH (wait, waits->lanes[id].waits)
            buffer_printf(&text, "%s %s %ld %ld %s %s\n", lane_name(trace, id),
                          operations[trace_state_operation(trace, wait->call)].name,
                          wait->span.from, wait->span.to, wait_kind_name(wait->kind),
                          lane_name(trace, wait->peer));
    keep(text.at, memory_free);
    return format("%s", buffer_text(&text));
}
