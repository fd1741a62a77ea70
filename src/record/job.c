#include "record/job.h"

#include "record/describe.h"
#include "record/handshake.h"
#include "record/link.h"
#include "record/sampler.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static struct sigaction earlier_action;
static pid_t own_process;
static int64_t own_clock;

/* A mapped file that its file system takes away shows as SIGBUS. Any other is the program's own. */
static void handle_bus_error(int signal, siginfo_t *info, void *context)
{
    if (info->si_code > 0 && streams_rescue(info->si_addr)) {
        process_stop("its files were removed, or their disk failed");
    } else if (earlier_action.sa_flags & SA_SIGINFO) {
        earlier_action.sa_sigaction(signal, info, context);
    } else {
        sigaction(signal, &earlier_action, NULL);
        raise(signal);
    }
}

static void say_forked(void)
{
    static atomic_bool was_said;
    if (recording_state != RECORDING_ENDED && !atomic_exchange(&was_said, true))
        process_say("fork", "the program forks, and its child processes are not recorded");
}

/* The child shares the mappings of its parent's files. */
static void leave_to_parent(void)
{
    recording_state = RECORDING_ENDED;
}

/* Ranks that read the same clock get the same number. */
static int64_t clock_identity(void)
{
    char boot[64] = "";
    struct stat space = {0};
    int file = open("/proc/sys/kernel/random/boot_id", O_RDONLY | O_CLOEXEC);
    ssize_t length = read(file, boot, sizeof boot);
    close(file);
    stat("/proc/self/ns/time", &space);
    return length > 0 ? (int64_t)XXH3_64bits_withSeed(boot, (size_t)length, space.st_ino)
                      : recorder_now();
}

static bool open_rank(const struct agreement *agreement, int rank)
{
    char host[HOST_NAME_MAX + 1] = "";
    int ranks = 0;
    gethostname(host, sizeof host - 1);
    PMPI_Comm_size(MPI_COMM_WORLD, &ranks);
    return process_open(agreement->folder,
                        (struct rank_identity){rank, ranks, agreement->job, own_clock,
                                               HANDLE(MPI_COMM_WORLD), HANDLE(MPI_COMM_SELF),
                                               sampler_period(), host});
}

static void make_folder(struct agreement *agreement, const char *wanted)
{
    char *folder = agreement->folder;
    int number = 1;
    snprintf(folder, sizeof agreement->folder, "%s", wanted);
    bool is_made;
    while (!(is_made = mkdir(folder, 0777) == 0) && errno == EEXIST)
        snprintf(folder, sizeof agreement->folder, NUMBERED_FOLDER, wanted, ++number);
    agreement->job = recorder_now() ^ (int64_t)getpid() << 32;
    if (!is_made || !open_rank(agreement, 0)) {
        process_say(NULL, "the program runs unrecorded: %s: %s", folder, strerror(errno));
        if (is_made)
            rmdir(folder);
        folder[0] = '\0';
    } else if (number > 1) {
        process_say(NULL, "%s exists, so the recording is %s", wanted, folder);
    }
}

static void compare_clocks(bool is_at_end, int64_t began)
{
    struct clock_comparison comparison = {.clock = own_clock};
    if (!handshake_compare_clocks(is_at_end, &comparison, &began) ||
        recording_state == RECORDING_ENDED)
        return;
    struct stream *file = process_lock();
    PUT(file, CLOCK, comparison.at, comparison.least, comparison.most);
    if (!is_at_end)
        PUT(file, ORIGIN, began);
    process_unlock();
}

/* Where the hosts share no file system, each makes the folder for itself. */
static void join(const struct agreement *agreement, int rank)
{
    mkdir(agreement->folder, 0777);
    if (!open_rank(agreement, rank))
        process_say("stopped", "rank %d runs unrecorded: %s: %s", rank, agreement->folder,
                    strerror(errno));
}

void job_begin(int64_t began)
{
    static struct agreement agreement;
    const char *wanted = getenv(FOLDER_VARIABLE);
    const char *limit = getenv(LIMIT_VARIABLE);
    int rank = 0;
    if (!wanted || !limit)
        return;
    own_clock = clock_identity();
    streams_limit(strtoll(limit, NULL, 10));
    PMPI_Comm_rank(MPI_COMM_WORLD, &rank);
    if (rank == 0)
        make_folder(&agreement, wanted);
    /* Until the handshake is over, its calls must pass the wrappers unrecorded. */
    enum recording_state state = atomic_exchange(&recording_state, RECORDING_ENDED);
    bool has_answer = handshake_agree(&agreement);
    recording_state = state;
    ranklane_recorder.tell_namer(agreement.folder);
    if (!has_answer)
        process_say(NULL, "rank %d runs unrecorded, since rank 0 was started without the recorder",
                    rank);
    else if (rank == 0 && !agreement.has_all_ranks)
        process_say(NULL, "some ranks were started without the recorder, and will be missing");
    else if (rank != 0 && agreement.folder[0])
        join(&agreement, rank);
    struct thread *const t __attribute__((cleanup(thread_release))) = thread_claim(RECORDING_ON);
    if (t) {
        own_process = getpid();
        sigaction(SIGBUS,
                  &(struct sigaction){.sa_sigaction = handle_bus_error,
                                      .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER},
                  &earlier_action);
        pthread_atfork(NULL, say_forked, leave_to_parent);
        sampler_start();
    }
    compare_clocks(false, began);
}

/* The namer must find every frame defined once rank 0 ends, so sampling stops first. */
void job_end(void)
{
    if (own_process == getpid())
        sampler_drain();
    streams_flush();
    compare_clocks(true, 0);
}

__attribute__((destructor)) void job_close(void)
{
    if (own_process != getpid())
        return;
    own_process = 0;
    sampler_stop();
    recording_state = RECORDING_ENDED;
    threads_close();
    process_close();
}
