/* Small MPI programs for the recorder's tests. Usage: scenes NAME, where NAME is in the table
 * below. The ones that hang make a file "standing.RANK" just before. */
#include <mpi.h>
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { LATE_US = 200000 };

static int me, ranks, value, sum;
static volatile double sink;

static double seconds_of(clockid_t clock)
{
    struct timespec now;
    syscall(SYS_clock_gettime, clock, &now); /* past any library that skews the clock */
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

#define WORK(name)                                                                                 \
    __attribute__((noinline)) static void name(double seconds)                                     \
    {                                                                                              \
        for (double end = seconds_of(CLOCK_THREAD_CPUTIME_ID) + seconds;                           \
             seconds_of(CLOCK_THREAD_CPUTIME_ID) < end;)                                           \
            for (int i = 0; i < 20000; i++)                                                        \
                sink += i * sizeof #name;                                                          \
    }
WORK(heavy)
WORK(lightweight)

static void reduce(void)
{
    MPI_Allreduce(&value, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD); /* the reduction */
}

static void stand(void)
{
    char name[32];
    reduce();
    snprintf(name, sizeof name, "standing.%d", me);
    fclose(fopen(name, "w"));
}

static void cycle(void)
{
    stand();
    if (me == 2)
        MPI_Recv(&value, 1, MPI_INT, 0, 99, MPI_COMM_WORLD, MPI_STATUS_IGNORE); /* the receive */
    reduce();
}

static void absent(void)
{
    stand();
    if (me == 1)
        pause();
    reduce();
}

static void disagree(void)
{
    stand();
    if (me == 1)
        MPI_Bcast(&value, 1, MPI_INT, 0, MPI_COMM_WORLD);
    reduce();
    pause();
}

static void poll_for_ever(void)
{
    MPI_Request request;
    int is_done = 0;
    stand();
    MPI_Irecv(&value, 1, MPI_INT, 1 - me, 5, MPI_COMM_WORLD, &request);
    for (; !is_done; usleep(200))
        MPI_Test(&request, &is_done, MPI_STATUS_IGNORE);
}

static void busy(void)
{
    for (stand();; reduce())
        usleep(1000);
}

static void call_abort(void)
{
    reduce();
    if (me == 1)
        MPI_Abort(MPI_COMM_WORLD, 3);
    reduce();
}

static void talk(void)
{
    for (int i = 0; i < 60000; i++)
        MPI_Sendrecv(&value, 1, MPI_INT, 0, i, &sum, 1, MPI_INT, 0, i, MPI_COMM_SELF,
                     MPI_STATUS_IGNORE);
}

static void lose_files(void)
{
    reduce();
    if (me == 0 && system("truncate -s 0 run/*") != 0) /* NOLINT(cert-env33-c) */
        abort();
    reduce();
    talk();
}

static void fork_child(void)
{
    pid_t child = fork();
    if (child == 0)
        exit(0);
    reduce();
    if (wait(NULL) != child || wait(NULL) != -1)
        abort();
}

/* Steps that are shorter than the period of the samples. */
static void compute(void)
{
    for (int step = 0; step < 400; step++) {
        heavy(0.00075);
        lightweight(0.00025);
        MPI_Barrier(MPI_COMM_SELF);
    }
}

static void pause_recording(void)
{
    MPI_Comm made;
    reduce();
    MPI_Pcontrol(0);
    reduce();
    MPI_Comm_dup(MPI_COMM_WORLD, &made);
    MPI_Pcontrol(1);
    MPI_Sendrecv(&value, 1, MPI_INT, 1 - me, 0, &sum, 1, MPI_INT, 1 - me, 0, made,
                 MPI_STATUS_IGNORE);
}

static pthread_barrier_t both_have_begun;

static void *complete_request(void *request)
{
    int tag = 10 + (int)((uintptr_t)request / sizeof(MPI_Request) % 4);
    int own[2] = {0};
    for (int i = 0; i < 20; i++)
        MPI_Sendrecv(own, 1, MPI_INT, 1 - me, tag, own + 1, 1, MPI_INT, 1 - me, tag, MPI_COMM_WORLD,
                     MPI_STATUS_IGNORE);
    pthread_barrier_wait(&both_have_begun); /* or the second might take over the first one's lane */
    MPI_Wait(request, MPI_STATUS_IGNORE);
    return NULL;
}

/* The main thread posts the requests, and others complete them. */
static void use_threads(void)
{
    static _Alignas(4 * sizeof(MPI_Request)) MPI_Request requests[2];
    pthread_t threads[2];
    pthread_barrier_init(&both_have_begun, NULL, 2);
    MPI_Irecv(&sum, 1, MPI_INT, 1 - me, 1, MPI_COMM_WORLD, &requests[0]);
    MPI_Isend(&value, 1, MPI_INT, 1 - me, 1, MPI_COMM_WORLD, &requests[1]);
    for (int i = 0; i < 2; i++)
        pthread_create(&threads[i], NULL, complete_request, &requests[i]);
    for (int i = 0; i < 2; i++)
        pthread_join(threads[i], NULL);
}

/* Rank 1 is late for each step. Both print when they came, by the machine's true clock. */
static void straggle(void)
{
    double came = 0;
    for (int step = 0; step < 20; step++) {
        usleep(me == 1 ? 20000 : 0);
        came += seconds_of(CLOCK_MONOTONIC);
        MPI_Sendrecv(&value, 1, MPI_INT, 1 - me, 0, &sum, 1, MPI_INT, 1 - me, 0, MPI_COMM_WORLD,
                     MPI_STATUS_IGNORE);
        reduce();
    }
    printf("%.6f\n", me == 1 ? came : -came);
}

static void straggle_and_hang(void)
{
    straggle();
    fflush(stdout);
    stand();
    pause();
}

/* Rank 1 is late in turn for a neighbourhood collective, a Complete and an Unlock. */
static void be_late(void)
{
    MPI_Comm line;
    MPI_Win window;
    MPI_Group world;
    MPI_Group other;
    int *exposed;
    int both[2];
    MPI_Cart_create(MPI_COMM_WORLD, 1, &ranks, (int[]){0}, 0, &line);
    MPI_Win_allocate(sizeof(int), sizeof(int), MPI_INFO_NULL, MPI_COMM_WORLD, &exposed, &window);
    MPI_Comm_group(MPI_COMM_WORLD, &world);
    MPI_Group_incl(world, 1, (int[]){1 - me}, &other);
    usleep(me * LATE_US);
    MPI_Neighbor_allgather(&value, 1, MPI_INT, both, 1, MPI_INT, line);
    (me == 0 ? MPI_Win_post : MPI_Win_start)(other, 0, window);
    usleep(me * LATE_US);
    (me == 0 ? MPI_Win_wait : MPI_Win_complete)(window);
    if (me == 1)
        MPI_Win_lock(MPI_LOCK_EXCLUSIVE, 1, 0, window);
    reduce();
    if (me == 0)
        MPI_Win_lock(MPI_LOCK_EXCLUSIVE, 1, 0, window);
    usleep(me * LATE_US);
    MPI_Win_unlock(1, window);
    MPI_Win_free(&window);
}

static const struct {
    const char *name;
    void (*play)(void);
} scenes[] = {
    {"reduce", reduce},       {"cycle", cycle},        {"absent", absent},
    {"disagree", disagree},   {"poll", poll_for_ever}, {"busy", busy},
    {"abort", call_abort},    {"talk", talk},          {"lose-files", lose_files},
    {"fork", fork_child},     {"compute", compute},    {"pause", pause_recording},
    {"threads", use_threads}, {"straggle", straggle},  {"straggle-and-hang", straggle_and_hang},
    {"late", be_late}};

int main(int argc, char **argv)
{
    MPI_Init_thread(&argc, &argv,
                    strcmp(argv[1], "threads") == 0 ? MPI_THREAD_MULTIPLE : MPI_THREAD_SINGLE,
                    &value);
    MPI_Comm_rank(MPI_COMM_WORLD, &me);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    value = me + 1;
    for (size_t i = 0; i < sizeof scenes / sizeof *scenes; i++)
        if (strcmp(argv[1], scenes[i].name) == 0)
            scenes[i].play();
    reduce();
    if (me == 0 && !strstr(argv[1], "straggle"))
        printf("sum %d\n", sum);
    return MPI_Finalize();
}
