/* The recorder's wrappers, for linking into a program that runs under SimGrid's SMPI. All ranks are
 * one process there and read one simulated clock, so they need no handshake, and take no samples.
 * scripts/smpi-record builds and runs such a program. */
#define THREAD_LOCAL /* each rank has its own copy of the program's globals */
#define CHECKS_PROTOTYPES 0

#include <simgrid/engine.h>
#include <time.h>

/* SMPI's own stand-in gives the real time before Init and after Finalize. */
static int read_simulated_clock(struct timespec *now)
{
    long long nanoseconds =
        (long long)(simgrid_get_clock() * 1e9 + 0.5); /* NOLINT: it is never negative */
    *now = (struct timespec){nanoseconds / 1000000000, nanoseconds % 1000000000};
    return 0;
}
#undef clock_gettime
#define clock_gettime(clock, now) read_simulated_clock(now)

// NOLINTBEGIN(bugprone-suspicious-include): one object file is quick to link into many programs
#include "record/collectives.c"
#include "record/frames.c"
#include "record/handles.c"
#include "record/messages.c"
#include "record/process.c"
#include "record/python.c"
#include "record/stacks.c"
#include "record/stream.c"
#include "record/thread.c"
#include "record/wrappers.c"
// NOLINTEND(bugprone-suspicious-include)

void job_begin(int64_t began)
{
    (void)began; /* the simulated clock starts with the job */
    char host[MPI_MAX_PROCESSOR_NAME];
    int rank;
    int ranks;
    PMPI_Comm_rank(MPI_COMM_WORLD, &rank);
    PMPI_Comm_size(MPI_COMM_WORLD, &ranks);
    PMPI_Get_processor_name(host, &(int){0});
    const char *folder = getenv(FOLDER_VARIABLE);
    if (!folder ||
        !process_open(folder, (struct rank_identity){rank, ranks, .world = HANDLE(MPI_COMM_WORLD),
                                                     .self = HANDLE(MPI_COMM_SELF), .host = host}))
        abort();
    PUT(process_lock(), ORIGIN, 0);
    process_unlock();
}

void job_end(void)
{
}

void job_close(void)
{
    threads_close();
    process_close();
}

__attribute__((constructor)) static void find_real_calls(void)
{
    for (enum call call = 0; call < CALL_COUNT; call++)
        calls[call].real = (any_function)dlsym(RTLD_DEFAULT, calls[call].name);
}

#define NAMED(name)                                                                                \
    extern __typeof__(WRAPPER(name)) JOIN(linked_, name) __asm__("MPI_" QUOTE(name))               \
        __attribute__((alias("wrap_" QUOTE(name))));
#include "record/call_names.h"
