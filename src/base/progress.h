/* Lets the caller of long work watch it and stop it. */
#pragma once

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct progress_update {
    const char *work; /* "Reading"; a string that lasts */
    double fraction;  /* done; negative if that is unknown */
    uint64_t bytes;   /* so far, or 0 for work that has none */
    bool is_idle;     /* all that has arrived is done, and the work waits for more */
};

struct progress {
    bool (*report)(void *context, struct progress_update update); /* false stops; may be NULL */
    void *context;
};

/* Call every millisecond or so, from the thread that was given the progress. False to stop. */
static inline bool progress_report(struct progress progress, struct progress_update update)
{
    return !progress.report || progress.report(progress.context, update);
}

/* Long work in parts of equal weight, which several threads may share. Once it is stopped, it stays
 * so. */
struct watch {
    struct progress progress;
    const char *work;
    size_t part, parts;
    atomic_bool is_stopped;
    const struct watch *leader; /* of work on another thread: it stops when that one does */
};

static inline struct watch watch_follow(const struct watch *leader)
{
    return (struct watch){.parts = 1, .leader = leader};
}

static inline struct watch watch_start(struct progress progress, const char *work, size_t parts)
{
    return (struct watch){.progress = progress, .work = work, .parts = parts};
}

/* Reports how much of the current part is done. False once the work is stopped. */
static inline bool watch_report(struct watch *watch, size_t done, size_t total)
{
    double part = (double)watch->part + (total > 0 ? (double)done / (double)total : 0);
    struct progress_update update = {.work = watch->work, .fraction = part / (double)watch->parts};
    if (!watch->is_stopped &&
        (watch->leader ? watch->leader->is_stopped : !progress_report(watch->progress, update)))
        watch->is_stopped = true;
    return !watch->is_stopped;
}

/* The same for the condition of a loop over many records. */
static inline bool watch_loop(struct watch *watch, size_t done, size_t total)
{
    enum { RECORDS_PER_REPORT = 16384 };
    return done < total && (done % RECORDS_PER_REPORT != 0 || watch_report(watch, done, total));
}

static inline bool watch_next_part(struct watch *watch)
{
    watch->part++;
    return watch_report(watch, 0, 0);
}
