/* What the files that turn a recording into a trace share. */
#pragma once

#include "base/folder.h"
#include "base/pair_map.h"
#include "import/format.h"
#include "import/mpi/tracker.h"
#include "import/recording/stacks.h"
#include "recording/names.h"
#include "recording/rank_file.h"

/* Leads from a rank's clock to the time of the trace. */
struct clock_line {
    time_ns anchor, offset; /* at the rank's time `anchor`, the trace's time is so much greater */
    double drift;
};

struct recorded_rank {
    struct rank_file file;
    uint32_t file_id; /* of its own file, which its samples and then its calls follow */
    uint32_t container, host;
    path_list call_files; /* by thread */
    struct clock_line clock;
    bool is_wanted;
};

/* What a communicator is to all of its members. */
struct shared_communicator {
    uint32_t id;          /* in the trace; NO_ID until a call uses it */
    uint32_t members;     /* among the loader's lists of ranks */
    uint32_t first_group; /* of an intercommunicator; otherwise 0 */
    uint32_t kind;
    uint32_t repeat;  /* from 1, among those of its kind with these members; 0 for a group */
    const char *name; /* NULL if it goes by those three */
};

struct recording_loader {
    const char *folder;
    const struct import_options *options;
    struct builder *builder;
    struct tracker *tracker;
    struct intern texts;
    struct names names;
    struct stack_tree stacks;
    struct frame_table frames;
    ARRAY(struct recorded_rank) ranks;
    struct intern member_lists, identities;
    ARRAY(int32_t *) member_arrays;                  /* the same lists, aligned */
    ARRAY(struct shared_communicator) communicators; /* by identity */
    time_ns origin;                                  /* as the job stated it, or TIME_MAX */
    uint32_t container_types[2];                     /* of a rank, and of its further threads */
    uint32_t core_types[2];
    uint64_t bytes_read, bytes_in_all;
    struct progress progress;
    bool is_stopped, is_unfinished, has_separate_clocks;
};

struct call_record {
    enum record_kind kind;
    int64_t numbers[4]; /* handles are whole, and no longer differences */
};

/* A call with all its records, or a switch of the recording. */
struct recorded_call {
    struct span span;
    uint32_t frame, number; /* the latter is that of its first record */
    enum { CALL_ENDED, CALL_OPEN, CALL_POLLS, SWITCHED_OFF, SWITCHED_ON } outcome;
    int64_t polls, running;
    bool has_failed;
    ARRAY(struct call_record) records;
};

/* The calls of one thread, as they are read. */
struct call_reader {
    struct record_cursor cursor;
    const struct recorded_rank *rank;
    int64_t time, communicator, request, task;
    struct recorded pending;
    bool has_pending;
    struct recorded_call call;
};

/* clock_lines.c */
void clock_lines_fit(struct recording_loader *l);
time_ns clock_line_apply(struct clock_line line, int64_t at);

/* call_reader.c: false at the end of the file. */
bool call_reader_next(struct call_reader *reader);

/* Whether no record follows the current call. */
bool call_reader_is_at_end(struct call_reader *reader);

/* rank.c */
void rank_read(struct recording_loader *l, uint32_t rank);

/* Says what is wrong with a file that has ended, if anything is. */
void report_file(struct recording_loader *l, const struct record_cursor *cursor, uint32_t file,
                 uint32_t container, time_ns at);

/* Reads the recording once. NULL on failure. */
struct trace *recording_load(const char *folder, const struct import_options *options,
                             struct error *err);
