/* The library that `ranklane record` preloads. It knows no MPI, and passes each call on: to the
 * wrappers for the MPI that the program turns out to have loaded, or else straight to that MPI. */
#include "record/link.h"
#include "recording/format.h"

#include <dlfcn.h>
#include <limits.h>
#include <link.h>
#include <poll.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

/* The program's end waits at most this long for the names of its frames. */
enum { NAMER_PATIENCE_MS = 60000 };

#define NAMED(name) "PMPI_" QUOTE(name),
static const char *const names[] = {
#include "record/call_names.h"
};

/* Open MPI's Fortran bindings call the names with a P, so those are taken too. */
enum spelling { PROFILING, PLAIN, SPELLINGS };
static any_function targets[CALL_COUNT][SPELLINGS];
static atomic_bool is_resolved;

/* The socket to the namer, or -1. `needs_own_process` rules out children of the program. */
static int namer_socket(bool needs_own_process)
{
    char *rest = getenv(NAMER_VARIABLE);
    struct stat status;
    if (!rest || (strtol(rest, &rest, 10) != getpid() && needs_own_process))
        return -1;
    int file = (int)strtol(rest, &rest, 10);
    return fstat(file, &status) == 0 && status.st_ino == strtoull(rest, NULL, 10) ? file : -1;
}

static void tell_namer(const char *folder)
{
    send(namer_socket(false), folder, strlen(folder) + 1, MSG_NOSIGNAL | MSG_DONTWAIT);
}

__attribute__((destructor)) static void await_namer(void)
{
    int file = namer_socket(true);
    if (file >= 0 && shutdown(file, SHUT_WR) == 0)
        poll(&(struct pollfd){.fd = file, .events = POLLIN}, 1, NAMER_PATIENCE_MS);
}

/* Some shells end this way, which runs no destructor. */
__attribute__((visibility("default"))) void _exit(int status) /* NOLINT: it stands in for libc's */
{
    await_namer();
    for (;;)
        syscall(SYS_exit_group, status);
}

static any_function function_in(void *library, const char *name)
{
    return __extension__(any_function) dlsym(library, name);
}

static Dl_info owner_of(any_function function)
{
    Dl_info info = {.dli_fname = ""};
    dladdr(__extension__(void *) function, &info);
    return info;
}

struct library_search {
    int skipped;
    char path[PATH_MAX];
};

static int take_path(struct dl_phdr_info *info, size_t size, void *context)
{
    (void)size;
    struct library_search *search = context;
    snprintf(search->path, sizeof search->path, "%s", info->dlpi_name);
    return search->skipped-- == 0;
}

/* Python loads MPI late and privately, so every library is asked. NULL if none has the function. */
static void *find_library(const char *name)
{
    struct library_search search;
    for (int i = 1; search.skipped = i, dl_iterate_phdr(take_path, &search); i++) {
        void *library = search.path[0] ? dlopen(search.path, RTLD_LAZY | RTLD_NOLOAD) : NULL;
        Dl_info owner = owner_of(library ? function_in(library, name) : NULL);
        if (owner.dli_fbase && owner.dli_fbase != owner_of((any_function)tell_namer).dli_fbase)
            return dlopen(owner.dli_fname, RTLD_LAZY | RTLD_NOLOAD);
    }
    return NULL;
}

/* The version in a library's name stands for its binary interface. Wrappers for another would
 * crash. */
static const char *family_of(void *mpi, const char *path)
{
    bool is_open_mpi = dlsym(mpi, "ompi_mpi_comm_world");
    const char *version = strstr(strrchr(path, '/') ? strrchr(path, '/') : path, ".so.");
    long major = version ? strtol(version + strlen(".so."), NULL, 10) : 0;
    return is_open_mpi && major == 40 ? "openmpi" : !is_open_mpi && major == 12 ? "mpich" : NULL;
}

static struct recorder *load_wrappers(void *mpi)
{
    char path[PATH_MAX];
    char wrappers[PATH_MAX];
    const char *loaded = owner_of(mpi ? function_in(mpi, "PMPI_Init") : NULL).dli_fname;
    const char *family = mpi && realpath(loaded, path) ? family_of(mpi, path) : NULL;
    const char *own = owner_of((any_function)tell_namer).dli_fname;
    void *library = NULL;
    if (family) {
        snprintf(wrappers, sizeof wrappers, "%.*s-%s.so", (int)(strlen(own) - strlen(".so")), own,
                 family);
        dlopen(loaded, RTLD_LAZY | RTLD_NOLOAD | RTLD_GLOBAL);
        library = dlopen(wrappers, RTLD_NOW);
    }
    if (library)
        return dlsym(library, "ranklane_recorder");
    if (family && !getenv(QUIET_VARIABLE))
        dprintf(STDERR_FILENO,
                "ranklane: the program runs unrecorded: ranklane must be built with the headers of "
                "%s (%s)\n",
                family, dlerror());
    else if (!getenv(QUIET_VARIABLE))
        dprintf(STDERR_FILENO,
                "ranklane: the program runs unrecorded: its MPI%s%s is neither Open MPI 3 or later "
                "nor of MPICH's family\n",
                *loaded ? " in " : "", loaded);
    tell_namer("");
    return NULL;
}

/* Another tool that wraps a call keeps its turn, and then calls ours by the name with a P. */
static void resolve(void)
{
    void *mpi = find_library("PMPI_Init");
    struct recorder *recorder = load_wrappers(mpi);
    mpi = mpi ? mpi : find_library("MPI_Init");
    for (enum call call = 0; call < CALL_COUNT; call++) {
        any_function real = mpi ? function_in(mpi, names[call]) : NULL;
        any_function own = mpi ? function_in(mpi, names[call] + 1) : NULL;
        any_function next = function_in(RTLD_NEXT, names[call] + 1);
        real = real ? real : function_in(RTLD_NEXT, names[call]);
        targets[call][PROFILING] = recorder && real ? recorder->calls[call].wrapper : real;
        targets[call][PLAIN] = next && next != own ? next
                               : recorder && real  ? targets[call][PROFILING]
                                                   : own;
        if (recorder)
            recorder->calls[call].real = real;
    }
    if (recorder)
        recorder->tell_namer = tell_namer;
    is_resolved = true;
}

static inline any_function target_of(enum call call, enum spelling spelling)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (__builtin_expect(!is_resolved, 0))
        pthread_once(&once, resolve);
    return targets[call][spelling];
}

#define EXPORT(symbol, call, spelling)                                                             \
    __attribute__((visibility("default"))) int symbol(WORDS);                                      \
    int symbol(WORDS)                                                                              \
    {                                                                                              \
        return ((int (*)(WORDS))target_of(call, spelling))(PASSED_WORDS);                          \
    }
#define NAMED(name)                                                                                \
    EXPORT(JOIN(MPI_, name), JOIN(CALL_, name), PLAIN)                                             \
    EXPORT(JOIN(PMPI_, name), JOIN(CALL_, name), PROFILING)
#include "record/call_names.h"
