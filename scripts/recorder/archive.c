#include "archive.h"

#define OTF2_MPI_USE_PMPI
#include <otf2/OTF2_MPI_Collectives.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { LONGEST_NAME = 64, EVENT_CHUNK = 256 * 1024, DEFINITION_CHUNK = 256 * 1024 };

struct region {
    char name[LONGEST_NAME], file[LONGEST_NAME];
    int line;
};

/* Its first member owns it, and knows the members. */
struct communicator {
    MPI_Comm handle;
    int owner, number; /* a world rank, and how many that had owned before */
};

OTF2_EvtWriter *archive_events;
static OTF2_Archive *archive;
static int own_rank, rank_count;
static uint64_t first_tick;
static struct region *regions;
static struct communicator *communicators;
static int region_count, communicator_count, owned_count;
static int *owned_members; /* for each one, its size and then its members */
static int owned_length;
static uint32_t string_count;

void *archive_grown(void *block, size_t count, size_t size)
{
    void *grown = realloc(block, count * size + 1);
    if (!grown)
        abort();
    return grown;
}

/* SMPI turns this into its simulated clock. */
uint64_t archive_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

static int find_region(const struct region *list, int count, const char *name)
{
    int id = 0;
    while (id < count && strcmp(list[id].name, name) != 0)
        id++;
    return id;
}

uint32_t archive_region(const char *name, const char *file, int line)
{
    int id = find_region(regions, region_count, name);
    if (id == region_count) {
        regions = archive_grown(regions, (size_t)++region_count, sizeof *regions);
        regions[id] = (struct region){.line = line};
        snprintf(regions[id].name, LONGEST_NAME, "%s", name);
        snprintf(regions[id].file, LONGEST_NAME, "%s",
                 !file                ? ""
                 : strrchr(file, '/') ? strrchr(file, '/') + 1
                                      : file);
    }
    return (uint32_t)id;
}

static void note_members(MPI_Comm communicator)
{
    MPI_Group group;
    MPI_Group world;
    int size;
    PMPI_Comm_size(communicator, &size);
    PMPI_Comm_group(communicator, &group);
    PMPI_Comm_group(MPI_COMM_WORLD, &world);
    owned_members =
        archive_grown(owned_members, (size_t)owned_length + 1 + (size_t)size, sizeof(int));
    owned_members[owned_length++] = size;
    for (int rank = 0; rank < size; rank++)
        PMPI_Group_translate_ranks(group, 1, &rank, world, &owned_members[owned_length++]);
    PMPI_Group_free(&group);
    PMPI_Group_free(&world);
    owned_count++;
}

void archive_add_communicator(MPI_Comm communicator)
{
    if (communicator == MPI_COMM_NULL)
        return;
    int name[2] = {communicator == MPI_COMM_WORLD ? 0 : own_rank, owned_count};
    int rank;
    PMPI_Comm_rank(communicator, &rank);
    if (communicator != MPI_COMM_WORLD)
        PMPI_Bcast(name, 2, MPI_INT, 0, communicator);
    if (rank == 0)
        note_members(communicator);
    communicators =
        archive_grown(communicators, (size_t)communicator_count + 1, sizeof *communicators);
    communicators[communicator_count++] = (struct communicator){communicator, name[0], name[1]};
}

/* A handle can be used again, so the latest counts. */
uint32_t archive_communicator(MPI_Comm communicator)
{
    for (int id = communicator_count; id-- > 0;)
        if (communicators[id].handle == communicator)
            return (uint32_t)id;
    if (communicator != MPI_COMM_SELF) {
        fputs("recorder: a communicator was made by a call that has no wrapper\n", stderr);
        abort();
    }
    archive_add_communicator(communicator);
    return (uint32_t)communicator_count - 1;
}

static OTF2_FlushType before_flush(void *context, OTF2_FileType type, uint64_t location,
                                   void *caller, bool is_final)
{
    (void)context, (void)type, (void)location, (void)caller, (void)is_final;
    return OTF2_FLUSH;
}

static uint64_t after_flush(void *context, OTF2_FileType type, uint64_t location)
{
    (void)context, (void)type, (void)location;
    return archive_now();
}

void archive_open(void)
{
    static const OTF2_FlushCallbacks flush = {before_flush, after_flush};
    const char *folder = getenv("RECORDER_ARCHIVE");
    PMPI_Comm_rank(MPI_COMM_WORLD, &own_rank);
    PMPI_Comm_size(MPI_COMM_WORLD, &rank_count);
    archive =
        OTF2_Archive_Open(folder ? folder : "archive", "traces", OTF2_FILEMODE_WRITE, EVENT_CHUNK,
                          DEFINITION_CHUNK, OTF2_SUBSTRATE_POSIX, OTF2_COMPRESSION_NONE);
    OTF2_Archive_SetFlushCallbacks(archive, &flush, NULL);
    if (OTF2_MPI_Archive_SetCollectiveCallbacks(archive, MPI_COMM_WORLD, MPI_COMM_NULL) !=
        OTF2_SUCCESS)
        abort();
    OTF2_Archive_SetCreator(archive, "ranklane's test recorder");
    OTF2_Archive_OpenEvtFiles(archive);
    archive_events = OTF2_Archive_GetEvtWriter(archive, (uint64_t)own_rank);
    archive_add_communicator(MPI_COMM_WORLD);
    PMPI_Barrier(MPI_COMM_WORLD);
    first_tick = archive_now();
}

/* Every rank's bytes, one after the other. The caller frees them. */
static void *gather_all(const void *own, size_t length, size_t *total)
{
    int *lengths = archive_grown(NULL, 2 * (size_t)rank_count, sizeof(int));
    int *starts = lengths + rank_count;
    PMPI_Allgather(&(int){(int)length}, 1, MPI_INT, lengths, 1, MPI_INT, MPI_COMM_WORLD);
    *total = 0;
    for (int rank = 0; rank < rank_count; rank++) {
        starts[rank] = (int)*total;
        *total += (size_t)lengths[rank];
    }
    void *all = archive_grown(NULL, *total, 1);
    PMPI_Allgatherv(length > 0 ? own : "", (int)length, MPI_BYTE, all, lengths, starts, MPI_BYTE,
                    MPI_COMM_WORLD);
    free(lengths);
    return all;
}

struct rank_summary {
    uint64_t events, first_tick, last_tick;
    int owned_count;
};

struct unified {
    struct region *regions;
    int region_count;
    struct rank_summary *ranks;
    int *members;
    size_t members_length;
};

static struct unified unify(struct rank_summary own)
{
    struct unified all = {0};
    size_t length;
    all.ranks = gather_all(&own, sizeof own, &length);
    all.members = gather_all(owned_members, (size_t)owned_length * sizeof(int), &length);
    all.members_length = length / sizeof(int);
    all.regions = gather_all(regions, (size_t)region_count * sizeof *regions, &length);
    for (size_t i = 0; i < length / sizeof *regions; i++)
        if (find_region(all.regions, all.region_count, all.regions[i].name) == all.region_count)
            all.regions[all.region_count++] = all.regions[i];
    return all;
}

static void write_mapping(OTF2_DefWriter *writer, OTF2_MappingType type, const uint32_t *ids,
                          int count)
{
    OTF2_IdMap *map = OTF2_IdMap_CreateFromUint32Array((uint64_t)count, ids, false);
    OTF2_DefWriter_WriteMappingTable(writer, type, map);
    OTF2_IdMap_Free(map);
}

static void write_mappings(const struct unified *all)
{
    OTF2_Archive_OpenDefFiles(archive);
    OTF2_DefWriter *writer = OTF2_Archive_GetDefWriter(archive, (uint64_t)own_rank);
    uint32_t *ids =
        archive_grown(NULL, (size_t)region_count + (size_t)communicator_count, sizeof *ids);
    for (int id = 0; id < region_count; id++)
        ids[id] = (uint32_t)find_region(all->regions, all->region_count, regions[id].name);
    write_mapping(writer, OTF2_MAPPING_REGION, ids, region_count);
    for (int id = 0; id < communicator_count; id++) {
        ids[id] = (uint32_t)communicators[id].number;
        for (int rank = 0; rank < communicators[id].owner; rank++)
            ids[id] += (uint32_t)all->ranks[rank].owned_count;
    }
    write_mapping(writer, OTF2_MAPPING_COMM, ids, communicator_count);
    free(ids);
    OTF2_Archive_CloseDefWriter(archive, writer);
    OTF2_Archive_CloseDefFiles(archive);
}

static uint32_t add_string(OTF2_GlobalDefWriter *writer, const char *text)
{
    OTF2_GlobalDefWriter_WriteString(writer, string_count, text);
    return string_count++;
}

static void write_ranks(OTF2_GlobalDefWriter *writer, const struct unified *all)
{
    uint64_t first = UINT64_MAX;
    uint64_t last = 0;
    for (int rank = 0; rank < rank_count; rank++) {
        first = all->ranks[rank].first_tick < first ? all->ranks[rank].first_tick : first;
        last = all->ranks[rank].last_tick > last ? all->ranks[rank].last_tick : last;
    }
    OTF2_GlobalDefWriter_WriteClockProperties(writer, 1000000000, first, last - first,
                                              OTF2_UNDEFINED_TIMESTAMP);
    uint32_t machine = add_string(writer, "machine");
    uint32_t thread = add_string(writer, "Master thread");
    OTF2_GlobalDefWriter_WriteSystemTreeNode(writer, 0, machine, machine,
                                             OTF2_UNDEFINED_SYSTEM_TREE_NODE);
    for (uint32_t rank = 0; rank < (uint32_t)rank_count; rank++) {
        char name[LONGEST_NAME];
        snprintf(name, sizeof name, "MPI Rank %u", rank);
        OTF2_GlobalDefWriter_WriteLocationGroup(writer, rank, add_string(writer, name),
                                                OTF2_LOCATION_GROUP_TYPE_PROCESS, 0,
                                                OTF2_UNDEFINED_LOCATION_GROUP);
        OTF2_GlobalDefWriter_WriteLocation(writer, rank, thread, OTF2_LOCATION_TYPE_CPU_THREAD,
                                           all->ranks[rank].events, rank);
    }
}

static void write_communicators(OTF2_GlobalDefWriter *writer, const struct unified *all,
                                uint32_t empty)
{
    uint64_t *members = archive_grown(NULL, (size_t)rank_count, sizeof *members);
    for (int rank = 0; rank < rank_count; rank++)
        members[rank] = (uint64_t)rank;
    OTF2_GlobalDefWriter_WriteGroup(writer, 0, empty, OTF2_GROUP_TYPE_COMM_LOCATIONS,
                                    OTF2_PARADIGM_MPI, OTF2_GROUP_FLAG_NONE, (uint32_t)rank_count,
                                    members);
    uint32_t id = 0;
    for (size_t next = 0; next < all->members_length; id++) {
        int size = all->members[next++];
        for (int i = 0; i < size; i++)
            members[i] = (uint64_t)all->members[next++];
        OTF2_GlobalDefWriter_WriteGroup(writer, id + 1, empty, OTF2_GROUP_TYPE_COMM_GROUP,
                                        OTF2_PARADIGM_MPI, OTF2_GROUP_FLAG_NONE, (uint32_t)size,
                                        members);
        OTF2_GlobalDefWriter_WriteComm(writer, id,
                                       id == 0 ? add_string(writer, "MPI_COMM_WORLD") : empty,
                                       id + 1, OTF2_UNDEFINED_COMM, OTF2_COMM_FLAG_NONE);
    }
    free(members);
}

static void write_definitions(const struct unified *all)
{
    OTF2_GlobalDefWriter *writer = OTF2_Archive_GetGlobalDefWriter(archive);
    write_ranks(writer, all);
    uint32_t empty = add_string(writer, "");
    for (int id = 0; id < all->region_count; id++) {
        const struct region *region = &all->regions[id];
        bool is_call = region->file[0] == '\0';
        uint32_t name = add_string(writer, region->name);
        OTF2_GlobalDefWriter_WriteRegion(
            writer, (uint32_t)id, name, name, empty, OTF2_REGION_ROLE_FUNCTION,
            is_call ? OTF2_PARADIGM_MPI : OTF2_PARADIGM_COMPILER, OTF2_REGION_FLAG_NONE,
            add_string(writer, is_call ? "MPI" : region->file), (uint32_t)region->line,
            (uint32_t)region->line);
    }
    write_communicators(writer, all, empty);
}

void archive_close(void)
{
    struct rank_summary own = {
        .first_tick = first_tick, .last_tick = archive_now(), .owned_count = owned_count};
    OTF2_EvtWriter_GetNumberOfEvents(archive_events, &own.events);
    OTF2_Archive_CloseEvtWriter(archive, archive_events);
    archive_events = NULL;
    OTF2_Archive_CloseEvtFiles(archive);
    struct unified all = unify(own);
    write_mappings(&all);
    if (own_rank == 0)
        write_definitions(&all);
    OTF2_Archive_Close(archive);
    free(all.regions);
    free(all.ranks);
    free(all.members);
}
