/* The start and end of a recording, and the program's own functions. */
#include "recorder.h"

#include "wrappers.h"

/* A function that was entered before MPI_Init, or is left after MPI_Finalize, is not recorded. */
int recorder_enter_function(const char *name, const char *file, int line)
{
    if (!archive_events)
        return -1;
    uint32_t region = archive_region(name, file, line);
    EVENT(Enter, region);
    return (int)region;
}

void recorder_leave_function(const int *region)
{
    if (archive_events && *region >= 0)
        EVENT(Leave, (uint32_t)*region);
}

static void record_instant_call(const char *name)
{
    uint32_t region = enter_call(name);
    leave_call(&region);
}

int MPI_Init(int *argc, char ***argv)
{
    int result = PMPI_Init(argc, argv);
    archive_open();
    record_instant_call(__func__);
    return result;
}

int MPI_Finalize(void)
{
    record_instant_call(__func__);
    archive_close();
    return PMPI_Finalize();
}
