#include "recording/namer.h"

#include "base/folder.h"
#include "base/progress_meter.h"
#include "base/text.h"
#include "recording/format.h"
#include "recording/names.h"

#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

/* It shares a core with a rank, so it pauses for many times as long as it has worked. */
enum { SHORTEST_PAUSE_MS = 1000, PAUSES_PER_WORK = 50, NICENESS = 10 };

static int own_end = -1;

/* A launcher takes a rank for dead only once all copies of its descriptors are closed. */
static void leave_the_job(int socket)
{
    path_list descriptors = {0};
    setsid();
    folder_list("/proc/self/fd", "*", &descriptors);
    ARRAY_EACH (path, descriptors) {
        int descriptor = (int)strtol(basename(*path), NULL, 10);
        if (descriptor != socket && descriptor != STDERR_FILENO)
            close(descriptor);
    }
    path_list_free(&descriptors);
    int signals[] = {SIGHUP, SIGINT, SIGTERM, SIGPIPE, SIGUSR1, SIGUSR2, SIGXFSZ};
    for (size_t i = 0; i < COUNT_OF(signals); i++)
        signal(signals[i], SIG_IGN);
    nice(NICENESS);
}

/* The name that the recording will get, as far as can be told before the job starts. */
static char *first_free_name(const char *wanted)
{
    char *name = memory_string(wanted);
    for (int number = 2; access(name, F_OK) == 0; number++) {
        memory_free(name);
        name = text_printf(NUMBERED_FOLDER, wanted, number);
    }
    return name;
}

/* Each message is a folder, or empty if MPI has started without a recording. A script may run
 * several programs. */
static void serve(int socket, const char *expected, const char *program)
{
    char folder[PATH_MAX + 1] = "";
    char message[PATH_MAX + 1];
    struct names names = {0};
    bool has_heard = false;
    for (time_ns pause = SHORTEST_PAUSE_MS;;) {
        bool has_news = poll(&(struct pollfd){.fd = socket, .events = POLLIN}, 1, (int)pause) > 0;
        ssize_t length = has_news ? recv(socket, message, sizeof message - 1, 0) : 1;
        if (!has_heard && length <= 0 &&
            folder_holds(expected, "0" RANK_EXTENSION)) /* a script has closed the socket */
            snprintf(folder, sizeof folder, "%s", expected);
        time_ns began = monotonic_now();
        if (folder[0])
            names_complete(&names, folder);
        pause = CLAMP(PAUSES_PER_WORK * (monotonic_now() - began) / 1000000, SHORTEST_PAUSE_MS,
                      INT_MAX);
        if (length <= 0)
            break;
        if (has_news) {
            snprintf(folder, sizeof folder, "%.*s", (int)length, message);
            names_free(&names);
            names = (struct names){0};
            has_heard = true;
            dup2(open("/dev/null", O_WRONLY), STDERR_FILENO);
        }
    }
    if (!has_heard && !folder[0])
        dprintf(
            STDERR_FILENO,
            "ranklane: nothing was recorded: %s never called MPI_Init from a shared MPI library\n",
            program);
}

/* It is a grandchild, so that the program finds no child that it did not start. */
void namer_start(const char *folder, const char *program)
{
    int ends[2];
    struct stat status;
    char *expected = first_free_name(folder);
    pid_t child = socketpair(AF_UNIX, SOCK_SEQPACKET, 0, ends) == 0 && fstat(ends[0], &status) == 0
                      ? fork()
                      : -1;
    if (child == 0 && fork() == 0) {
        leave_the_job(ends[1]);
        serve(ends[1], expected, program);
    }
    if (child == 0)
        _exit(0);
    memory_free(expected);
    if (child < 0)
        return;
    waitpid(child, NULL, 0);
    close(ends[1]);
    own_end = ends[0];
    char *value = text_printf("%d %d %lu", getpid(), own_end, status.st_ino);
    setenv(NAMER_VARIABLE, value, 1);
    memory_free(value);
}

void namer_dismiss(void)
{
    send(own_end, "", 1, MSG_NOSIGNAL);
}
