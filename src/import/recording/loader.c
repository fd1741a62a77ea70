/* The steps of a load: finds the ranks' files, checks that they are of one job, and reads each
 * rank. */
#include "import/recording/loader.h"

#include "base/folder.h"
#include "base/small_file.h"
#include "base/text.h"
#include "import/finish.h"
#include "import/preview.h"
#include "model/query/filter.h"

#include <errno.h>
#include <sys/stat.h>

static const struct producer recorder = {.name = "ranklane record"};

void report_file(struct recording_loader *l, const struct record_cursor *cursor, uint32_t file,
                 uint32_t container, time_ns at)
{
    if (!cursor_fault(cursor))
        return;
    enum anomaly_kind kind = cursor->end == END_CUT          ? ANOMALY_TRUNCATED
                             : cursor->end == END_UNREADABLE ? ANOMALY_MISSING_FILE
                                                             : ANOMALY_DAMAGED;
    char *text = cursor->end == END_UNREADABLE
                     ? text_printf("%s; what the file held is missing", cursor_fault(cursor))
                     : text_printf("%s after %s", cursor_fault(cursor),
                                   decimal_format_amount(cursor->records, "record").text);
    builder_add_problem(l->builder, (struct problem){.kind = kind,
                                                     .origin = {file, ORIGIN_FILE, 0},
                                                     .text = text,
                                                     .container = container,
                                                     .at = at});
    memory_free(text);
}

/* The rank that a file's name starts with, or -1. */
static int64_t rank_in_name(const char *path, const char *then)
{
    struct slice name = slice_of(basename(path));
    int64_t rank;
    return decimal_take_digits(&name, &rank) && slice_skip(&name, then) ? rank : -1;
}

/* Takes the file. `first` is the one that has said how large the job is. */
static bool add_rank(struct recording_loader *l, const char *path, struct rank_file file,
                     const struct rank_file **first, struct error *err)
{
    int64_t rank = rank_in_name(path, RANK_EXTENSION);
    bool is_sound = true;
    if (file.cursor.end == END_NEWER)
        is_sound = error_set(err, "%s: %s", path, cursor_fault(&file.cursor));
    else if (file.is_known && file.ranks > MOST_RANKS)
        is_sound = error_set(err, "%s: the job has %ld ranks, and the limit is %d", path,
                             file.ranks, MOST_RANKS);
    else if (file.is_known && (file.rank != rank || (*first && (file.job != (*first)->job ||
                                                                file.ranks != (*first)->ranks))))
        is_sound = error_set(err, "%s: this file is of another %s than the others in its folder",
                             path, file.rank != rank ? "rank" : "job");
    while (is_sound && file.is_known && (int64_t)l->ranks.count < file.ranks)
        ARRAY_PUSH(l->ranks, (struct recorded_rank){
                                 .file = {.stop_reason = NO_ID,
                                          .cursor = {.end = END_UNREADABLE, .failure = ENOENT}}});
    if (!is_sound || !file.is_known || l->ranks.at[rank].file.is_known) {
        rank_file_free(&file);
        return is_sound;
    }
    l->ranks.at[rank].file = file;
    *first = &l->ranks.at[rank].file;
    l->origin = file.has_origin ? file.origin : l->origin;
    return true;
}

static bool is_wanted(const struct recording_loader *l, int64_t rank)
{
    return !l->options->needed || filter_accepts(l->options->needed, TERM_RANK, rank);
}

/* The ranks that are not wanted are read only to find out when the job began, if the others do not
 * say. A file that does not say who its rank is can only be placed once another has said how many
 * there are. */
static bool read_rank_files(struct recording_loader *l, struct error *err)
{
    path_list paths = {0};
    const struct rank_file *first = NULL;
    bool is_sound = folder_list(l->folder, "[0-9]*" RANK_EXTENSION, &paths) ||
                    error_set(err, "%s: %s", l->folder, strerror(errno));
    for (int pass = 0; pass < 2 && l->origin == TIME_MAX; pass++)
        for (size_t i = 0; is_sound && i < paths.count; i++)
            if (is_wanted(l, rank_in_name(paths.at[i], RANK_EXTENSION)) == (pass == 0))
                is_sound =
                    add_rank(l, paths.at[i], rank_file_read(paths.at[i], &l->texts), &first, err);
    for (size_t i = 0; is_sound && i < paths.count; i++) {
        uint64_t rank = (uint64_t)rank_in_name(paths.at[i], RANK_EXTENSION);
        if (first && (rank >= l->ranks.count || l->ranks.at[rank].file.is_known ||
                      !is_wanted(l, (int64_t)rank)))
            continue;
        struct rank_file file = rank_file_read(paths.at[i], &l->texts);
        rank_file_free(&file);
        if (first)
            l->ranks.at[rank].file.cursor = file.cursor;
        else
            is_sound = error_set(err, "%s: %s", paths.at[i],
                                 cursor_fault(&file.cursor) ? cursor_fault(&file.cursor)
                                                            : "the recording has not begun yet");
    }
    is_sound =
        is_sound &&
        (first || error_set(err, "%s: the files that name the ranks of this recording are missing",
                            l->folder));
    path_list_free(&paths);
    return is_sound;
}

/* Takes the path. */
static uint32_t add_file(struct recording_loader *l, char *path)
{
    uint32_t id = builder_add_file(l->builder, path);
    memory_free(path);
    return id;
}

/* Even files that are not read are the trace's, so that no export replaces them. */
static void add_files(struct recording_loader *l)
{
    path_list paths = {0};
    folder_list(l->folder, "[0-9]*" CALLS_EXTENSION, &paths);
    ARRAY_EACH (path, paths) {
        struct stat status = {0};
        uint64_t rank = (uint64_t)rank_in_name(*path, ".");
        if (rank < l->ranks.count)
            ARRAY_PUSH(l->ranks.at[rank].call_files, memory_string(*path));
        if (is_wanted(l, (int64_t)rank) && stat(*path, &status) == 0)
            l->bytes_in_all += (uint64_t)status.st_size;
    }
    path_list_free(&paths);
    ARRAY_EACH (rank, l->ranks) {
        ptrdiff_t number = rank - l->ranks.at;
        rank->file_id = add_file(l, text_printf("%s/%td" RANK_EXTENSION, l->folder, number));
        add_file(l, text_printf("%s/%td" SAMPLES_EXTENSION, l->folder, number));
        ARRAY_EACH (file, rank->call_files)
            builder_add_file(l->builder, *file);
    }
    add_file(l, text_printf("%s/" NAMES_FILE, l->folder));
    add_file(l, text_printf("%s/" SOURCES_FILE, l->folder));
}

/* A rank's container exists from the start, since another rank's transfer may end there. */
static void add_containers(struct recording_loader *l)
{
    struct pair_map hosts = {0};
    uint32_t host_type = builder_add_type(l->builder, TYPE_CONTAINER, slice_of("node"), NO_RGB);
    l->container_types[0] =
        builder_add_type(l->builder, TYPE_CONTAINER, slice_of("process"), NO_RGB);
    l->container_types[1] =
        builder_add_type(l->builder, TYPE_CONTAINER, slice_of("thread"), NO_RGB);
    l->core_types[0] = builder_add_type(l->builder, TYPE_VARIABLE, slice_of(ON_CORE_TYPE), NO_RGB);
    l->core_types[1] =
        builder_add_type(l->builder, TYPE_VARIABLE, slice_of(WITHOUT_CORE_TYPE), NO_RGB);
    ARRAY_EACH (rank, l->ranks) {
        int32_t number = (int32_t)(rank - l->ranks.at);
        rank->is_wanted = is_wanted(l, number);
        tracker_add_process(l->tracker,
                            (struct tracked_process){.rank = number, .is_read = rank->is_wanted});
        uint32_t *host = rank->is_wanted && rank->file.is_known
                             ? pair_map_at(&hosts, rank->file.host, 0)
                             : &(uint32_t){ROOT};
        if (*host == NO_ID) {
            *host = builder_add_container(l->builder, slice_of(""), ROOT);
            builder_create_container(l->builder, (struct record){0, *host, host_type, NO_ID},
                                     intern_get(&l->texts, rank->file.host), ROOT);
        }
        rank->host = *host;
        rank->container = rank->is_wanted
                              ? builder_add_container(l->builder, slice_of(RANK_PREFIX "?"),
                                                      l->container_types[0])
                              : NO_ID;
    }
    pair_map_free(&hosts);
}

static struct trace *preview(void *context)
{
    const struct recording_loader *l = context;
    struct builder *copy = builder_copy(l->builder);
    tracker_pair_in_copy(l->tracker, copy);
    builder_set_partial(copy);
    return import_finish(copy, (struct finish_hints){.producer = &recorder, .states_ranks = true});
}

/* Only the view of the sources needs that file, so whatever is wrong with it is passed over. */
static void add_sources(struct recording_loader *l)
{
    char *path = text_printf("%s/" SOURCES_FILE, l->folder);
    struct buffer text = {0};
    bool is_read = small_file_read(path, &text, &(struct error){0});
    for (struct slice rest = buffer_slice(&text); is_read && rest.length > 0;) {
        struct slice line = slice_take_until(&rest, '\n');
        uint64_t hash = strtoull(slice_take_until(&line, '\t').at, NULL, 16);
        builder_add_source_hash(l->builder, slice_trimmed(line), hash);
    }
    ARRAY_EACH (line, l->frames.lines)
        builder_add_sampled_line(l->builder, *line);
    buffer_free(&text);
    memory_free(path);
}

static void build(struct recording_loader *l)
{
    struct previewer previewer = {l->options, false, preview, l};
    l->progress = previewer_progress(&previewer);
    l->names = names_read(l->folder);
    l->stacks = stack_tree_make(l->builder);
    l->frames = (struct frame_table){.tree = &l->stacks, .names = &l->names, .texts = &l->texts};
    l->tracker = tracker_new(
        (struct tracker_setup){l->builder, &recorder, ORIGIN_EVENT, l->options->needs_end_keys});
    builder_set_producer(l->builder, recorder.name);
    builder_guess_no_requests(l->builder);
    builder_describe_anomaly(l->builder, ANOMALY_DAMAGED, "a file of the recording is damaged");
    add_files(l);
    clock_lines_fit(l);
    add_containers(l);
    for (uint32_t rank = 0; rank < l->ranks.count; rank++)
        if (l->ranks.at[rank].is_wanted)
            rank_read(l, rank);
    add_sources(l);
    tracker_finish(l->tracker, l->is_stopped || l->is_unfinished);
    if (l->is_stopped)
        builder_set_partial(l->builder);
    else if (l->is_unfinished)
        builder_set_note(l->builder, NOTE_UNFINISHED,
                         slice_of("the job was killed, has crashed or is still running"));
}

static void loader_free(struct recording_loader *l)
{
    ARRAY_EACH (rank, l->ranks) {
        rank_file_free(&rank->file);
        path_list_free(&rank->call_files);
    }
    ARRAY_EACH (members, l->member_arrays)
        memory_free(*members);
    ARRAY_FREE(l->member_arrays);
    ARRAY_FREE(l->ranks);
    ARRAY_FREE(l->communicators);
    intern_free(&l->member_lists);
    intern_free(&l->identities);
    intern_free(&l->texts);
    names_free(&l->names);
    stack_tree_free(&l->stacks);
    frame_table_free(&l->frames);
    tracker_free(l->tracker);
}

struct trace *recording_load(const char *folder, const struct import_options *options,
                             struct error *err)
{
    struct recording_loader l = {.folder = folder, .options = options, .origin = TIME_MAX};
    struct trace *trace = NULL;
    if (read_rank_files(&l, err)) {
        l.builder = import_set_up(builder_new(), options);
        build(&l);
        trace = import_finish(
            l.builder, (struct finish_hints){.producer = &recorder,
                                             .states_ranks = true,
                                             .options = l.has_separate_clocks ? options : NULL,
                                             .has_separate_clocks = true,
                                             .doubts_clocks = tracker_doubts_clocks(l.tracker)});
    }
    loader_free(&l);
    return trace;
}
