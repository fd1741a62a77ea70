/* Writes a large OTF2 archive, or reads one as barely as libotf2 allows.
 * Usage: archives write FOLDER RANKS STEPS | archives read ANCHOR
 * A step is a halo exchange in a ring and an Allreduce, inside functions, as Score-P records them.
 * Both forms print the number of events. */
#include <otf2/otf2.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum region {
    MAIN,
    STEP,
    EXCHANGE,
    PACK,
    SMOOTH,
    RESIDUAL,
    NORM,
    IRECV,
    ISEND,
    WAITALL,
    ALLREDUCE,
    REGIONS
};
enum { STEP_TICKS = 1000000, CHUNK = 1024 * 1024, BYTES = 8192 };

static OTF2_FlushType always_flush(void *context, OTF2_FileType type, uint64_t location,
                                   void *caller, bool is_final)
{
    (void)context, (void)type, (void)location, (void)caller, (void)is_final;
    return OTF2_FLUSH;
}

struct recording {
    OTF2_EvtWriter *out;
    uint64_t now, random;
};

#define EVENT(r, kind, ...) OTF2_EvtWriter_##kind((r)->out, NULL, (r)->now += 100, __VA_ARGS__)

static void compute(struct recording *r, enum region region, uint64_t ticks)
{
    r->random = r->random * 6364136223846793005U + 1442695040888963407U;
    EVENT(r, Enter, region);
    r->now += ticks + (r->random >> 33) % (ticks / 10);
    EVENT(r, Leave, region);
}

static void exchange(struct recording *r, const uint32_t peers[2], uint64_t ends)
{
    EVENT(r, Enter, EXCHANGE);
    for (uint32_t side = 0; side < 2; side++) {
        EVENT(r, Enter, IRECV);
        EVENT(r, MpiIrecvRequest, side);
        EVENT(r, Leave, IRECV);
        compute(r, PACK, STEP_TICKS / 50);
        EVENT(r, Enter, ISEND);
        EVENT(r, MpiIsend, peers[side], 0, side, BYTES, 2 + side);
        EVENT(r, Leave, ISEND);
    }
    EVENT(r, Enter, WAITALL);
    r->now = ends;
    for (uint32_t side = 0; side < 2; side++) {
        EVENT(r, MpiIrecv, peers[side], 0, 1 - side, BYTES, side);
        EVENT(r, MpiIsendComplete, 2 + side);
    }
    EVENT(r, Leave, WAITALL);
    EVENT(r, Leave, EXCHANGE);
}

static void write_step(struct recording *r, const uint32_t peers[2], uint64_t start)
{
    EVENT(r, Enter, STEP);
    exchange(r, peers, start + STEP_TICKS / 10);
    compute(r, SMOOTH, STEP_TICKS / 2);
    compute(r, RESIDUAL, STEP_TICKS / 5);
    EVENT(r, Enter, NORM);
    EVENT(r, Enter, ALLREDUCE);
    OTF2_EvtWriter_MpiCollectiveBegin(r->out, NULL, r->now);
    r->now = start + STEP_TICKS - 1000;
    EVENT(r, MpiCollectiveEnd, OTF2_COLLECTIVE_OP_ALLREDUCE, 0, OTF2_COLLECTIVE_ROOT_NONE, 8, 8);
    EVENT(r, Leave, ALLREDUCE);
    EVENT(r, Leave, NORM);
    EVENT(r, Leave, STEP);
}

static void write_definitions(OTF2_GlobalDefWriter *out, uint32_t ranks, uint64_t events,
                              uint64_t length)
{
    static const char *const names[] = {"main",      "step",        "exchange",      "pack",
                                        "smooth",    "residual",    "norm",          "MPI_Irecv",
                                        "MPI_Isend", "MPI_Waitall", "MPI_Allreduce", "world"};
    uint64_t *members = calloc((size_t)ranks + 1, sizeof *members);
    OTF2_GlobalDefWriter_WriteClockProperties(out, 1000000000, 0, length, OTF2_UNDEFINED_TIMESTAMP);
    for (uint32_t id = 0; id <= REGIONS; id++)
        OTF2_GlobalDefWriter_WriteString(out, id, names[id]);
    for (uint32_t id = 0; id < REGIONS; id++)
        OTF2_GlobalDefWriter_WriteRegion(out, id, id, id, id, OTF2_REGION_ROLE_FUNCTION,
                                         id >= IRECV ? OTF2_PARADIGM_MPI : OTF2_PARADIGM_COMPILER,
                                         0, OTF2_UNDEFINED_STRING, 0, 0);
    OTF2_GlobalDefWriter_WriteSystemTreeNode(out, 0, REGIONS, REGIONS,
                                             OTF2_UNDEFINED_SYSTEM_TREE_NODE);
    for (uint32_t rank = 0; members && rank < ranks; rank++) {
        members[rank] = rank;
        OTF2_GlobalDefWriter_WriteLocationGroup(out, rank, MAIN, OTF2_LOCATION_GROUP_TYPE_PROCESS,
                                                0, OTF2_UNDEFINED_LOCATION_GROUP);
        OTF2_GlobalDefWriter_WriteLocation(out, rank, MAIN, OTF2_LOCATION_TYPE_CPU_THREAD, events,
                                           rank);
    }
    OTF2_GlobalDefWriter_WriteGroup(out, 0, REGIONS, OTF2_GROUP_TYPE_COMM_LOCATIONS,
                                    OTF2_PARADIGM_MPI, 0, ranks, members);
    OTF2_GlobalDefWriter_WriteGroup(out, 1, REGIONS, OTF2_GROUP_TYPE_COMM_GROUP, OTF2_PARADIGM_MPI,
                                    0, ranks, members);
    OTF2_GlobalDefWriter_WriteComm(out, 0, REGIONS, 1, OTF2_UNDEFINED_COMM, 0);
    free(members);
}

static uint64_t write_archive(const char *folder, uint32_t ranks, uint64_t steps)
{
    static const OTF2_FlushCallbacks flush = {.otf2_pre_flush = always_flush};
    OTF2_Archive *archive = OTF2_Archive_Open(folder, "traces", OTF2_FILEMODE_WRITE, CHUNK, CHUNK,
                                              OTF2_SUBSTRATE_POSIX, OTF2_COMPRESSION_NONE);
    uint64_t events = 0;
    OTF2_Archive_SetFlushCallbacks(archive, &flush, NULL);
    OTF2_Archive_SetSerialCollectiveCallbacks(archive);
    OTF2_Archive_OpenEvtFiles(archive);
    OTF2_Archive_OpenDefFiles(archive);
    for (uint32_t rank = 0; rank < ranks; rank++) {
        struct recording r = {.out = OTF2_Archive_GetEvtWriter(archive, rank), .random = rank};
        EVENT(&r, Enter, MAIN);
        for (uint64_t step = 0; step < steps; step++)
            write_step(&r, (uint32_t[]){(rank + ranks - 1) % ranks, (rank + 1) % ranks},
                       step * STEP_TICKS);
        EVENT(&r, Leave, MAIN);
        OTF2_EvtWriter_GetNumberOfEvents(r.out, &events);
        OTF2_Archive_CloseEvtWriter(archive, r.out);
        OTF2_Archive_CloseDefWriter(archive, OTF2_Archive_GetDefWriter(archive, rank));
    }
    OTF2_Archive_CloseEvtFiles(archive);
    OTF2_Archive_CloseDefFiles(archive);
    write_definitions(OTF2_Archive_GetGlobalDefWriter(archive), ranks, events, steps * STEP_TICKS);
    return OTF2_Archive_Close(archive) == OTF2_SUCCESS ? events * ranks : 0;
}

static OTF2_CallbackCode do_nothing(uint64_t location, uint64_t tick, uint64_t number,
                                    void *context, OTF2_AttributeList *attributes, uint32_t region)
{
    (void)location, (void)tick, (void)number, (void)context, (void)attributes, (void)region;
    return OTF2_CALLBACK_SUCCESS;
}

/* libotf2 decodes a record whether or not it has a callback. Locations are numbered as above. */
static uint64_t read_archive(const char *anchor)
{
    OTF2_Reader *reader = OTF2_Reader_Open(anchor);
    OTF2_EvtReaderCallbacks *callbacks = OTF2_EvtReaderCallbacks_New();
    uint64_t locations = 0;
    uint64_t events = 0;
    OTF2_EvtReaderCallbacks_SetEnterCallback(callbacks, do_nothing);
    OTF2_EvtReaderCallbacks_SetLeaveCallback(callbacks, do_nothing);
    OTF2_Reader_SetSerialCollectiveCallbacks(reader);
    OTF2_Reader_GetNumberOfLocations(reader, &locations);
    for (uint64_t id = 0; id < locations; id++)
        OTF2_Reader_SelectLocation(reader, id);
    OTF2_Reader_OpenDefFiles(reader);
    OTF2_Reader_OpenEvtFiles(reader);
    for (uint64_t id = 0, read = 0; id < locations; id++, events += read) {
        OTF2_DefReader *definitions = OTF2_Reader_GetDefReader(reader, id);
        OTF2_Reader_ReadAllLocalDefinitions(reader, definitions, &read);
        OTF2_Reader_CloseDefReader(reader, definitions);
        OTF2_EvtReader *file = OTF2_Reader_GetEvtReader(reader, id);
        OTF2_Reader_RegisterEvtCallbacks(reader, file, callbacks, NULL);
        OTF2_Reader_ReadAllLocalEvents(reader, file, &read);
        OTF2_Reader_CloseEvtReader(reader, file);
    }
    OTF2_EvtReaderCallbacks_Delete(callbacks);
    OTF2_Reader_Close(reader);
    return events;
}

int main(int argc, char **argv)
{
    uint64_t events = 0;
    if (argc == 5 && strcmp(argv[1], "write") == 0)
        events = write_archive(argv[2], (uint32_t)strtoul(argv[3], NULL, 10),
                               strtoull(argv[4], NULL, 10));
    else if (argc == 3 && strcmp(argv[1], "read") == 0)
        events = read_archive(argv[2]);
    printf("%llu\n", (unsigned long long)events);
    return events == 0;
}
