/* Makes a wrapper of each row of calls.def. */
#include "record/describe.h"
#include "record/job.h"
#include "record/link.h"
#include "record/parameters.h"

static struct wrapped_call calls[CALL_COUNT + 1];

#define WRAPPER(name) JOIN(wrap_, name)
#define REAL(name) ((__typeof__(&WRAPPER(name)))calls[JOIN(CALL_, name)].real)
#define CLAIM(state)                                                                               \
    struct thread *const t __attribute__((cleanup(thread_release))) = thread_claim(state)
#define ENTER(at, name) thread_enter(t, at, __builtin_frame_address(0), "MPI_" QUOTE(name))

/* The compiler holds each row to the MPI's own prototype, if the MPI has that call. */
#define CHECK(name)                                                                                \
    _Static_assert(                                                                                \
        __builtin_types_compatible_p(__typeof__(WRAPPER(name)), __typeof__(JOIN(PMPI_, name))),    \
        "the row of " QUOTE(name) " is wrong");
#if CHECKS_PROTOTYPES
#define CHECK_3(name) CHECK(name)
#else
#define CHECK_3(name)
#endif
#if CHECKS_PROTOTYPES && MPI_VERSION >= 4
#define CHECK_4(name) CHECK(name)
#else
#define CHECK_4(name)
#endif

static bool has_succeeded(struct thread *t, int result)
{
    if (result != MPI_SUCCESS)
        stream_put(&t->calls, RECORD_FAILED, NULL, 0);
    return result == MPI_SUCCESS;
}

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are lists and statements
#define WRAP(state, name, declarations, arguments, before, after)                                  \
    static int WRAPPER(name) declarations                                                          \
    {                                                                                              \
        CLAIM(state);                                                                              \
        if (!t)                                                                                    \
            return REAL(name) arguments;                                                           \
        ENTER(recorder_now(), name);                                                               \
        before;                                                                                    \
        int result = REAL(name) arguments;                                                         \
        if (has_succeeded(t, result)) {                                                            \
            after;                                                                                 \
        }                                                                                          \
        thread_leave(t);                                                                           \
        return result;                                                                             \
    }

#define CALL(version, name, parameters, before, after)                                             \
    WRAP(RECORDING_ON, name, (DECLARE parameters), parameters, before, after)                      \
    JOIN(CHECK_, version)(name)
#define DEFINES(version, name, parameters, before, after)                                          \
    WRAP(RECORDING_PAUSED, name, (DECLARE parameters), parameters, before, after)                  \
    JOIN(CHECK_, version)(name)
#define OPAQUE(name, before) WRAP(RECORDING_ON, name, (WORDS), (PASSED_WORDS), before, )
#define OWN(name)

/* A poll cannot block, so it is written only once its outcome is known. */
#define POLL(version, name, parameters, prepare, awaits, has_found, after)                         \
    static int WRAPPER(name)(DECLARE parameters)                                                   \
    {                                                                                              \
        CLAIM(RECORDING_ON);                                                                       \
        if (!t)                                                                                    \
            return REAL(name) parameters;                                                          \
        int64_t began = recorder_now();                                                            \
        prepare;                                                                                   \
        int result = REAL(name) parameters;                                                        \
        bool is_in_vain = result == MPI_SUCCESS && !(has_found);                                   \
        if (thread_extend_polls(t, began, is_in_vain) && is_in_vain)                               \
            return result;                                                                         \
        ENTER(began, name);                                                                        \
        if (is_in_vain) {                                                                          \
            awaits;                                                                                \
            thread_begin_polls(t);                                                                 \
            return result;                                                                         \
        }                                                                                          \
        if (has_succeeded(t, result)) {                                                            \
            after;                                                                                 \
        }                                                                                          \
        thread_leave(t);                                                                           \
        return result;                                                                             \
    }                                                                                              \
    JOIN(CHECK_, version)(name)
// NOLINTEND(bugprone-macro-parentheses)

/* What the rows note. */
#define SENDS(count, type, tag) note_send(t, comm, dest, tag, bytes_of(count, type))
#define RECEIVES(tag) note_receive(t, comm, source, tag)
#define TAKES                                                                                      \
    if (message)                                                                                   \
    note_request(t, RECORD_TAKE, HANDLE(*message))
#define POSTED note_request(t, RECORD_REQUEST, HANDLE(*request))
#define PREPARED note_request(t, RECORD_PERSISTENT, HANDLE(*request))
#define OWN_STATUS                                                                                 \
    MPI_Status own_status;                                                                         \
    status = status == MPI_STATUS_IGNORE ? &own_status : status
#define SAVE(length, requests)                                                                     \
    struct awaited awaited =                                                                       \
        save_requests(t, length, requests, &status, status == MPI_STATUS_IGNORE)
#define SAVE_ALL                                                                                   \
    struct awaited awaited =                                                                       \
        save_requests(t, length, requests, &statuses, statuses == MPI_STATUSES_IGNORE)
#define AWAITS(needs_all) note_awaited(t, awaited, needs_all)
#define EXCHANGES(pattern, ...) note_exchange(t, &(struct exchange){pattern, comm, __VA_ARGS__})
#define BARRIER EXCHANGES(ALL_TO_ALL, RECORDED_ANY, false, {0}, {0})
#define MEETS(handle) note_meeting(t, HANDLE(handle))
#define MAKES_WINDOW note_duplicate(t, HANDLE(*newwin), comm, HANDLE_WINDOW)
#define ENDS_EPOCH note_epoch(t, win, MPI_GROUP_NULL)
#define TARGETS note_access(t, RECORD_TARGET, win, target, 0)
#define ACCESSES(kind, count, type)                                                                \
    note_access(t, RECORD_##kind, win, target, bytes_of(count, type))

#include "record/calls.def"
#undef CALL
#undef DEFINES
#undef POLL
#undef OPAQUE
#undef OWN

/* The folder is known only once MPI runs, so Init is written after it has returned. */
static int record_init(int result, int64_t began, const void *base, const char *name)
{
    if (result == MPI_SUCCESS)
        job_begin(began);
    CLAIM(RECORDING_ON);
    if (t) {
        thread_enter(t, began, base, name);
        thread_leave(t);
    }
    return result;
}

/* One way to start MPI may call the other. */
static bool is_starting;

static int wrap_Init(int *count, char ***arguments)
{
    if (is_starting)
        return REAL(Init)(count, arguments);
    is_starting = true;
    int64_t began = recorder_now();
    return record_init(REAL(Init)(count, arguments), began, __builtin_frame_address(0), "MPI_Init");
}

static int wrap_Init_thread(int *count, char ***arguments, int required, int *provided)
{
    if (is_starting)
        return REAL(Init_thread)(count, arguments, required, provided);
    is_starting = true;
    int64_t began = recorder_now();
    return record_init(REAL(Init_thread)(count, arguments, required, provided), began,
                       __builtin_frame_address(0), "MPI_Init_thread");
}

static void switch_to(struct thread *t, enum recording_state wanted)
{
    enum recording_state other = wanted == RECORDING_ON ? RECORDING_PAUSED : RECORDING_ON;
    if (atomic_compare_exchange_strong(&recording_state, &other, wanted))
        thread_switch(t, wanted == RECORDING_ON);
}

static int wrap_Finalize(void)
{
    CLAIM(RECORDING_PAUSED);
    if (t) {
        switch_to(t, RECORDING_ON);
        ENTER(recorder_now(), Finalize);
        note_meeting(t, HANDLE(MPI_COMM_WORLD));
    }
    job_end();
    int result = REAL(Finalize)();
    if (t)
        thread_leave(t);
    job_close();
    return result;
}

/* The standard gives a meaning only to the levels 0 and 1. */
static int wrap_Pcontrol(int level)
{
    CLAIM(RECORDING_PAUSED);
    if (t && (level == 0 || level == 1))
        switch_to(t, level == 0 ? RECORDING_PAUSED : RECORDING_ON);
    return ((int (*)(int, ...))calls[CALL_Pcontrol].real)(level);
}

#define NAMED(name) {"PMPI_" QUOTE(name), (any_function)WRAPPER(name), NULL},
static struct wrapped_call calls[CALL_COUNT + 1] = {
#include "record/call_names.h"
};

__attribute__((visibility("default"))) struct recorder ranklane_recorder = {calls, NULL};
