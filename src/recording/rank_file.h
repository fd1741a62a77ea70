/* What a rank's own file says: who the rank is, its clock, and the frames of its stacks. */
#pragma once

#include "base/intern.h"
#include "base/time.h"
#include "recording/cursor.h"

/* Far beyond any clock, and small enough that sums of a few times cannot overflow. */
#define LONGEST_RECORDED_TIME (INT64_C(1) << 60)

struct recorded_frame {
    enum record_kind kind; /* RECORD_FRAME, RECORD_SCRIPT_FRAME or RECORD_CALL_FRAME */
    uint32_t caller;
    uint32_t text; /* of its module, its function or its call; NO_ID for an address in no module */
    uint32_t line, first_line;
    uint64_t offset;
};

/* At `at`, rank 0's clock was ahead of this rank's by an amount between the two bounds. */
struct clock_bounds {
    time_ns at, least, most;
};

struct rank_file {
    bool is_known; /* the file said who the rank is, and so the next three lines hold */
    int64_t rank, ranks, job, clock, world, self;
    time_ns sampling_period; /* 0 where the kernel forbade sampling */
    uint32_t host;
    uint32_t stop_reason; /* NO_ID unless the recording ended before the rank did */
    bool has_exited, has_origin;
    time_ns origin; /* of the job, by rank 0's clock */
    struct clock_bounds clocks[2];
    size_t clock_count;
    ARRAY(struct recorded_frame) frames; /* by their number less one */
    struct record_cursor cursor;         /* closed; it tells how the file ended */
};

/* Texts are numbered in `texts`, which ranks can share. */
struct rank_file rank_file_read(const char *path, struct intern *texts);
void rank_file_free(struct rank_file *file);
