#include "workspace/feed.h"
#include "base/parallel.h"

#include <poll.h>
#include <pthread.h>
#include <sys/eventfd.h>
#include <unistd.h>

enum { MILLISECOND = 1000000 };

/* Previews come at most this often, and each is followed by a pause of so many times its cost. A
 * load should lose little by being watched, while a followed file has time to spare. */
enum { FIRST_PREVIEW = 20 * MILLISECOND, SHORTEST_PAUSE = 150 * MILLISECOND };
enum { LOADING_PAUSE = 15, FOLLOWING_PAUSE = 4 };

/* A blank screen for longer than this no longer seems instant. */
enum { FIRST_FRAME = 70 * MILLISECOND };

struct feed {
    const struct run_source *source;
    bool follows;
    pthread_t thread;
    int wake;
    pthread_mutex_t lock; /* over the next three */
    struct feed_news news;
    time_ns drawing_cost;
    bool must_stop;

    /* The loading thread's own. */
    time_ns previewed_at, making_cost; /* the first is 0 before the first preview */
    time_ns started_at;
    bool has_unshown, is_restarted;
};

int feed_wake(const struct feed *feed)
{
    return feed->wake;
}

/* A busy writer never lets the reader idle, so it is enough to pass the size that the file had. */
static bool has_caught_up(struct progress_update update)
{
    return update.is_idle || update.fraction < 0 || update.fraction >= 1;
}

static bool report(void *context, struct progress_update update)
{
    struct feed *feed = context;
    struct feed_status *status = &feed->news.status;
    pthread_mutex_lock(&feed->lock);
    bool has_news = status->phase == FEED_LOADING &&
                    progress_meter_update(&status->meter, update, monotonic_now());
    if (status->follows && has_caught_up(update) && status->phase == FEED_LOADING) {
        status->phase = FEED_FOLLOWING;
        has_news = true;
    }
    bool goes_on = !feed->must_stop;
    pthread_mutex_unlock(&feed->lock);
    if (has_news)
        eventfd_write(feed->wake, 1);
    return goes_on;
}

/* Call with the lock. */
static time_ns next_preview_at(const struct feed *feed)
{
    time_ns pause = (feed->making_cost + feed->drawing_cost) *
                    (feed->news.status.phase == FEED_FOLLOWING ? FOLLOWING_PAUSE : LOADING_PAUSE);
    return feed->previewed_at == 0 ? feed->started_at + FIRST_PREVIEW
                                   : feed->previewed_at + MAX(pause, SHORTEST_PAUSE);
}

/* A followed file that has fallen silent reports nothing further, so that preview must be made. */
static bool wants_preview(void *context, struct progress_update update)
{
    struct feed *feed = context;
    pthread_mutex_lock(&feed->lock);
    bool is_last_chance = update.is_idle && feed->news.status.follows;
    bool is_untaken = feed->news.run != NULL;
    time_ns wait = next_preview_at(feed) - monotonic_now();
    pthread_mutex_unlock(&feed->lock);
    feed->has_unshown |= !update.is_idle;
    if (!feed->has_unshown || (!is_last_chance && (is_untaken || wait > 0)))
        return false;
    poll(NULL, 0, (int)CLAMP(wait / MILLISECOND, 0, 1000));
    feed->previewed_at = monotonic_now();
    feed->has_unshown = false;
    return true;
}

/* `failure` is NULL for a preview. At the end it says why there is no run, if there is none. */
static void put(struct feed *feed, struct run *run, double share, const struct error *failure)
{
    pthread_mutex_lock(&feed->lock);
    struct run *outdated = feed->news.run;
    feed->news.run = run;
    feed->news.share = share;
    feed->news.is_restart |= feed->is_restarted;
    if (failure) {
        feed->news.status.phase = run ? FEED_DONE : FEED_FAILED;
        feed->news.message = *failure;
    }
    pthread_mutex_unlock(&feed->lock);
    eventfd_write(feed->wake, 1);
    feed->is_restarted = false;
    run_release(outdated);
}

static void put_preview(void *context, struct trace *trace, double share)
{
    struct feed *feed = context;
    if (run_source_simulates(feed->source, trace)) /* its times are not those that are wanted */
        trace_free(trace);
    else
        put(feed, run_of_trace(trace, feed->source), share, NULL);
    feed->making_cost = monotonic_now() - feed->previewed_at;
    feed->previewed_at += feed->making_cost;
}

static void restart(struct feed *feed)
{
    pthread_mutex_lock(&feed->lock);
    feed->news.status =
        (struct feed_status){FEED_LOADING, progress_meter_start(monotonic_now()), true};
    feed->drawing_cost = feed->making_cost = 0;
    pthread_mutex_unlock(&feed->lock);
    feed->is_restarted = true;
    feed->previewed_at = monotonic_now();
}

static void *load(void *context)
{
    struct feed *feed = context;
    struct run_source source = *feed->source;
    struct run *run;
    struct error err = {0};
    source.import.follows = feed->follows;
    source.import.previews = (struct preview_sink){wants_preview, put_preview, feed};
    while ((run = run_read(&source, true, (struct progress){report, feed}, &err)) &&
           feed->follows && run->trace->partial) {
        run_release(run);
        restart(feed);
        put_preview(feed, import_nothing(source.paths.at[0]), 0);
    }
    put(feed, run_replace_by_prediction(run, &source, (struct progress){report, feed}, &err), 0,
        &err);
    return NULL;
}

struct feed *feed_start(const struct run_source *source, bool follows)
{
    struct feed *feed = NEW(struct feed, 1);
    time_ns now = monotonic_now();
    *feed = (struct feed){.source = source,
                          .follows = follows,
                          .wake = eventfd(0, EFD_CLOEXEC),
                          .lock = PTHREAD_MUTEX_INITIALIZER,
                          .news.status = {FEED_LOADING, progress_meter_start(now), follows},
                          .started_at = now};
    if (parallel_start(&feed->thread, load, feed))
        return feed;
    close(feed->wake);
    memory_free(feed);
    return NULL;
}

void feed_free(struct feed *feed)
{
    pthread_join(feed->thread, NULL);
    run_release(feed->news.run);
    close(feed->wake);
    memory_free(feed);
}

static bool has_ended(const struct feed_news *news)
{
    return news->status.phase == FEED_DONE || news->status.phase == FEED_FAILED;
}

struct feed_news feed_take(struct feed *feed, bool takes_preview)
{
    pthread_mutex_lock(&feed->lock);
    struct feed_news news = feed->news;
    if (takes_preview || has_ended(&news)) {
        feed->news.run = NULL;
        feed->news.is_restart = false;
    } else {
        news.run = NULL;
    }
    pthread_mutex_unlock(&feed->lock);
    return news;
}

void feed_await_first(struct feed *feed)
{
    time_ns limit = monotonic_now() + FIRST_FRAME;
    for (time_ns left; (left = limit - monotonic_now()) > 0;) {
        pthread_mutex_lock(&feed->lock);
        bool is_ready = feed->news.run || has_ended(&feed->news);
        pthread_mutex_unlock(&feed->lock);
        if (is_ready)
            return;
        if (poll(&(struct pollfd){.fd = feed->wake, .events = POLLIN}, 1,
                 (int)ceil_divide(left, MILLISECOND)) > 0)
            eventfd_read(feed->wake, &(eventfd_t){0});
    }
}

void feed_charge(struct feed *feed, time_ns cost)
{
    pthread_mutex_lock(&feed->lock);
    feed->drawing_cost = cost;
    pthread_mutex_unlock(&feed->lock);
}

void feed_stop(struct feed *feed)
{
    pthread_mutex_lock(&feed->lock);
    feed->must_stop = true;
    pthread_mutex_unlock(&feed->lock);
}
