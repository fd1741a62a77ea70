/* The files of a recording, as the recorder writes them and ranklane reads them.
 * docs/recording-format.md describes each record. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#define RECORDING_MARK "ranklane-recording"
enum { RECORDING_VERSION = 1 };

#define RANK_EXTENSION ".rank"
#define CALLS_EXTENSION ".calls"
#define SAMPLES_EXTENSION ".samples"
#define SOURCES_FILE "sources"
#define NAMES_FILE "names"

/* No record crosses the end of a block, so a file can be read whichever of its pages have arrived.
 */
enum { RECORDING_BLOCK = 4096, BLOCK_PAYLOAD = RECORDING_BLOCK - sizeof(uint32_t) };
enum { MOST_NUMBERS = 7, LONGEST_NUMBER = 10, LONGEST_RECORD_TEXT = 3900 };

static inline uint32_t block_checksum(const uint8_t *block, uint64_t offset)
{
    return (uint32_t)XXH3_64bits_withSeed(block, BLOCK_PAYLOAD, offset);
}

/* Each kind with its count of numbers, and whether a text follows them. The order is the format's.
 */
// clang-format off
#define RECORD_KINDS(KIND) \
    KIND(NOTHING, 0, 0)      /* the file has not been written further */ \
    KIND(PADDING, 0, 0)      /* the rest of the block is unused */ \
    KIND(MARK, 1, 1)         /* version; RECORDING_MARK */ \
    KIND(CLOSED, 0, 0) \
    /* In a rank's own file. */ \
    KIND(RANK, 7, 1)         /* rank, ranks, job, clock, world, self, sampling period; host */ \
    KIND(CLOCK, 3, 0)        /* time, and the least and most that rank 0's clock is ahead then */ \
    KIND(MODULE, 0, 1)       /* its identity, a blank and its path */ \
    KIND(FRAME, 3, 0)        /* caller, module, offset */ \
    KIND(SCRIPT_FRAME, 3, 1) /* caller, line, first line; function, a tab and file */ \
    KIND(CALL_FRAME, 1, 1)   /* caller; the name of an MPI call */ \
    KIND(STOPPED, 1, 1)      /* time; why the recording ends before the rank does */ \
    KIND(EXIT, 1, 0)         /* time */ \
    /* In a thread's calls. Times and handles are differences from the last of their sort. */ \
    KIND(THREAD, 1, 0)       /* its id in the kernel */ \
    KIND(ENTER, 2, 0)        /* time, frame */ \
    KIND(LEAVE, 1, 0)        /* time */ \
    KIND(FAILED, 0, 0) \
    KIND(POLLS, 3, 0)        /* as words: count, length, time spent running between them */ \
    KIND(SWITCH, 2, 0)       /* time, whether recording is on */ \
    KIND(SEND, 4, 0)         /* communicator, peer, tag, bytes */ \
    KIND(RECEIVE, 3, 0)      /* communicator, peer, tag */ \
    KIND(STATUS, 3, 0)       /* peer, tag, bytes */ \
    KIND(COLLECTIVE, 4, 0)   /* communicator, root, bytes sent, bytes received */ \
    KIND(REQUEST, 1, 0)      /* request */ \
    KIND(PERSISTENT, 1, 0)   /* request */ \
    KIND(START, 1, 0)        /* request */ \
    KIND(AWAIT, 1, 0)        /* request */ \
    KIND(DONE, 4, 0)         /* request, peer, tag, bytes */ \
    KIND(NEXT_DONE, 3, 0)    /* peer, tag, bytes */ \
    KIND(FREE, 1, 0)         /* request */ \
    KIND(MATCHED, 1, 0)      /* message, as a request */ \
    KIND(TAKE, 1, 0)         /* message, as a request */ \
    KIND(MEMBERS, 3, 0)      /* first, count, stride */ \
    KIND(COMMUNICATOR, 4, 0) /* whole handle, whole parent, local members, enum handle_kind */ \
    KIND(TARGET, 3, 0)       /* window, peer, whether a lock is exclusive */ \
    KIND(EPOCH, 1, 0)        /* window */ \
    KIND(PUT, 3, 0)          /* window, peer, bytes */ \
    KIND(GET, 3, 0)          /* window, peer, bytes */ \
    /* In a rank's samples. */ \
    KIND(TICK, 1, 0)         /* time */ \
    KIND(TASK, 1, 1)         /* a thread's id in the kernel; its name */ \
    KIND(SAMPLE, 3, 0)       /* task, how long before the tick, frame */ \
    KIND(USAGE, 3, 0)        /* task, time on a core and time waiting for one since the last tick */ \
    /* In a rank's own file again. */ \
    KIND(ORIGIN, 1, 0)       /* when the job's first rank entered Init, by rank 0's clock */
// clang-format on

#define KIND_NAME(name, numbers, has_text) RECORD_##name,
enum record_kind { RECORD_KINDS(KIND_NAME) RECORD_KIND_COUNT };
#undef KIND_NAME

/* Frames count from 1 in the order of their records, and so do modules. */
enum { NO_FRAME = 0, NO_MODULE = 0 };

/* What stands for a peer, a tag or a size that is not a plain number. */
enum {
    RECORDED_ANY = -1,       /* a wildcard, no root, or every target of a window */
    RECORDED_SELF = -2,      /* the root of a collective on an intercommunicator is this rank */
    RECORDED_NEIGHBOUR = -2, /* the tag of the data of a neighbourhood collective */
    RECORDED_CANCELLED = -1, /* the size in a status */
};

enum handle_kind { HANDLE_COMMUNICATOR, HANDLE_WINDOW, HANDLE_FILE, HANDLE_KINDS };

/* How `ranklane record` tells the recorder what to do. */
#define FOLDER_VARIABLE "RANKLANE_RECORD_FOLDER"
#define LIMIT_VARIABLE "RANKLANE_RECORD_LIMIT"
#define QUIET_VARIABLE "RANKLANE_RECORD_QUIET" /* set on all ranks but the first */

/* On the first rank alone, this holds "PID DESCRIPTOR INODE". */
#define NAMER_VARIABLE "RANKLANE_RECORD_NAMER"

/* An existing folder is never used, and FOLDER.2, FOLDER.3 and so on are tried in its place. */
#define NUMBERED_FOLDER "%s.%d"

/* A module is known by so many bytes of its build id, or else by its size and time. */
enum { LONGEST_BUILD_ID = 32 };
#define SIZE_AND_TIME "%lld-%lld.%ld"
#define SIZE_AND_TIME_OF(status)                                                                   \
    (long long)(status).st_size, (long long)(status).st_mtim.tv_sec, (status).st_mtim.tv_nsec
