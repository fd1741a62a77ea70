#include "record/process.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

_Atomic enum recording_state recording_state;

static pthread_mutex_t lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
static struct stream own_file;
static char own_folder[PATH_MAX];
static int64_t own_rank;

void process_say(const char *topic, const char *format, ...)
{
    char text[PATH_MAX + 256];
    if (topic) {
        snprintf(text, sizeof text, "%s/.said-%s", own_folder, topic);
        if (mknod(text, S_IFREG | 0666, 0) != 0 && errno == EEXIST)
            return;
    }
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    dprintf(STDERR_FILENO, "ranklane: %s\n", text);
}

static bool open_stream(struct stream *stream, const char *suffix)
{
    char path[PATH_MAX + 64];
    snprintf(path, sizeof path, "%s/%ld%s", own_folder, own_rank, suffix);
    return stream_open(stream, path);
}

bool process_open(const char *folder, struct rank_identity identity)
{
    snprintf(own_folder, sizeof own_folder, "%s", folder);
    own_rank = identity.rank;
    if (!open_stream(&own_file, RANK_EXTENSION))
        return false;
    PUT_TEXT(&own_file, RANK, identity.host, identity.rank, identity.ranks, identity.job,
             identity.clock, identity.world, identity.self, identity.sampling_period);
    recording_state = RECORDING_ON;
    return true;
}

bool process_open_stream(struct stream *stream, const char *suffix)
{
    bool is_open = open_stream(stream, suffix);
    if (!is_open)
        process_stop(strerror(errno));
    return is_open;
}

struct stream *process_lock(void)
{
    pthread_mutex_lock(&lock);
    return &own_file;
}

void process_unlock(void)
{
    pthread_mutex_unlock(&lock);
}

void process_stop(const char *reason)
{
    if (atomic_exchange(&recording_state, RECORDING_ENDED) == RECORDING_ENDED)
        return;
    PUT_TEXT(process_lock(), STOPPED, reason, recorder_now());
    process_unlock();
    process_say("stopped", "the recording of rank %ld in %s ends here, and the program goes on: %s",
                own_rank, own_folder, reason);
}

void process_close(void)
{
    recording_state = RECORDING_ENDED;
    struct stream *own = process_lock();
    if (own->window) {
        PUT(own, EXIT, recorder_now());
        stream_close(own);
    }
    process_unlock();
}
