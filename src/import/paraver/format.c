/* Recognises a Paraver trace by any of its three files, and takes it through the steps of a load.
 */
#include "import/paraver/loader.h"

#include "base/text.h"
#include "import/finish.h"
#include "import/format.h"
#include "import/preview.h"
#include "import/text/locate.h"

#include <fnmatch.h>

#define HEADER_MARK "#Paraver"

/* It announces a second form of the body, whose records have other numbers. */
#define OTHER_BODY_MARK "new format"

static const struct producer extrae = {.name = "Extrae", .sends_in_blocks = true};

/* The header passes for a comment. It is empty if there is none. */
static struct slice header_of(const struct source *source)
{
    struct slice comments = buffer_slice(&source->comments);
    while (comments.length > 0) {
        struct slice line = slice_trimmed(slice_take_until(&comments, '\n'));
        if (slice_skip(&line, HEADER_MARK) && memchr(line.at, '(', line.length))
            return line;
    }
    return slice_of("");
}

static bool is_companion(const char *path)
{
    return fnmatch("*.@(pcf|row)", path, FNM_EXTMATCH | FNM_CASEFOLD) == 0;
}

static bool probe(const struct import_input *input)
{
    return input->text && (header_of(input->text).length > 0 || is_companion(input->text->path) ||
                           slice_is(slice_trimmed(input->text->line.text), OTHER_BODY_MARK));
}

/* The file beside this one that has the same name and the other extension. NULL if there is none.
 */
static char *find_companion(const char *path, const char *extension)
{
    char *stem = memory_string(path);
    if (fnmatch("*.@(gz|zst|xz|bz2)", stem, FNM_EXTMATCH | FNM_CASEFOLD) == 0)
        *strrchr(stem, '.') = '\0';
    if (strchr(basename(stem), '.'))
        *strrchr(stem, '.') = '\0';
    char *found = strcmp(path, "-") == 0 ? NULL : locate_with_extension(stem, extension);
    memory_free(stem);
    return found;
}

static void read_labels(struct paraver *p, const char *path)
{
    char *pcf = find_companion(path, ".pcf");
    char *row = find_companion(path, ".row");
    if (pcf)
        builder_add_file(p->builder, pcf);
    if (row) {
        builder_add_file(p->builder, row);
        labels_read_row(&p->labels, row);
    }
    if (!pcf || !labels_read_pcf(&p->labels, pcf))
        builder_add_caveat(
            p->builder, slice_of("The .pcf file is missing or cannot be read, so calls have no "
                                 "source lines, and functions and counters go by their numbers."));
    memory_free(pcf);
    memory_free(row);
}

/* "#DATE:CUTTER:CALLER:SOURCE:OFFSET:BEGIN:END", whose source can hold colons. */
static void read_cut(struct paraver *p, struct slice comment)
{
    int64_t ends[2] = {0};
    if (!memmem(comment.at, comment.length, ":CUTTER:", strlen(":CUTTER:")))
        return;
    for (size_t i = COUNT_OF(ends); i-- > 0;) {
        const char *colon = memrchr(comment.at, ':', comment.length);
        struct slice number = slice_from(comment, (size_t)(colon - comment.at) + 1);
        decimal_take_digits(&number, &ends[i]);
        comment.length = (size_t)(colon - comment.at);
    }
    char *filter = text_printf("from:%s%s to:%s%s", decimal_format(ends[0], 0, 0).text,
                               time_unit_name(p->unit), decimal_format(ends[1], 0, 0).text,
                               time_unit_name(p->unit));
    builder_set_note(p->builder, NOTE_SUBSET, slice_of(filter));
    memory_free(filter);
}

static void set_up(struct paraver *p, const char *path)
{
    static const char *const types[CONTAINER_TYPES] = {"node", "process", "thread"};
    p->builder = import_set_up(builder_new(), p->options);
    builder_add_file(p->builder, path);
    for (size_t i = 0; i < CONTAINER_TYPES; i++)
        p->container_types[i] =
            builder_add_type(p->builder, TYPE_CONTAINER, slice_of(types[i]), NO_RGB);
    p->tree = stack_tree_make(p->builder);
    p->tracker = tracker_new((struct tracker_setup){p->builder, &extrae, ORIGIN_LINE, false});
    builder_guess_send_requests(p->builder);
    read_labels(p, path);
}

static struct trace *preview(void *context)
{
    struct paraver *p = context;
    struct builder *copy = builder_copy(p->builder);
    tracker_pair_in_copy(p->tracker, copy);
    builder_set_partial(copy);
    return import_finish(copy, (struct finish_hints){.producer = &extrae, .states_ranks = true});
}

static bool read_line(struct paraver *p, const struct line *line, int64_t *numbers,
                      struct error *err)
{
    if (line->text.length > 0 && line->text.at[0] == '#')
        read_cut(p, line->text);
    return record_read(p, line, numbers + 1, (size_t)numbers[0], err);
}

static bool read_batch(struct paraver *p, struct source *source, struct error *err)
{
    int64_t *numbers = source->batch->numbers.at;
    for (size_t i = 0; i < source->batch->lines.count; i++, numbers += 1 + *numbers) {
        source_move_to(source, i);
        if (!read_line(p, &source->line, numbers, err))
            return false;
    }
    return true;
}

static bool read_body(struct paraver *p, struct source *source, struct error *err)
{
    struct previewer previewer = {p->options, true, preview, p};
    struct batch first = {0};
    source->progress = previewer_progress(&previewer);
    source->prepare = numbers_prepare;
    for (struct slice rest = buffer_slice(&source->comments); rest.length > 0;)
        read_cut(p, slice_take_until(&rest, '\n'));
    numbers_add_line(&first, source->line.text);
    bool is_read = read_line(p, &source->line, first.numbers.at, err);
    batch_free(&first);
    while (is_read && source_next_batch(source, err))
        is_read = read_batch(p, source, err);
    if (!is_read)
        return source_blame(source, err);
    import_note_fault(p->builder, 0, source, err);
    return source->status != INPUT_FAILED || source_blame(source, err);
}

static bool has_finalized(const struct paraver *p)
{
    ARRAY_EACH (thread, p->threads)
        if (thread->calls.count > 0 && ARRAY_LAST(thread->calls).operation == OP_FINALIZE)
            return true;
    return false;
}

/* A rank lives for as long as any of its threads. Those follow it, and end first. */
static void end_lanes(struct paraver *p)
{
    for (size_t i = p->threads.count; i-- > 0;) {
        const struct thread *thread = &p->threads.at[i];
        struct thread *first = &p->threads.at[p->tasks.at[thread->task].first_thread];
        if (thread->stack.container == NO_ID)
            continue;
        builder_end_container(p->builder, thread->stack.container, thread->last);
        first->last = MAX(first->last, thread->last);
    }
}

static struct trace *finish(struct paraver *p, bool is_stopped)
{
    ARRAY_EACH (thread, p->threads)
        thread_finish(p, thread);
    messages_bind(p, true);
    for (uint32_t task = 0; task < p->tasks.count; task++)
        tracker_end_process(p->tracker, task);
    bool is_cut = builder_has_problem(p->builder, ANOMALY_TRUNCATED) ||
                  builder_has_problem(p->builder, ANOMALY_DAMAGED);
    if (!is_stopped && !is_cut && (is_cut = p->latest < p->duration && !has_finalized(p)))
        builder_explain(p->builder, ANOMALY_TRUNCATED, origin_line(0, p->line),
                        "the file ends at %s, and its header says that it lasts %s",
                        time_format(p->latest).text, time_format(p->duration).text);
    tracker_finish(p->tracker, is_stopped || is_cut);
    end_lanes(p);
    if (p->has_bursts)
        builder_set_note(p->builder, NOTE_DOUBT,
                         slice_of("it was recorded in burst mode, which leaves out the MPI calls"));
    if (is_stopped)
        builder_set_partial(p->builder);
    return import_finish(p->builder,
                         (struct finish_hints){.producer = &extrae,
                                               .states_ranks = true,
                                               .options = p->options,
                                               .has_separate_clocks = p->node_count > 1,
                                               .doubts_clocks = tracker_doubts_clocks(p->tracker)});
}

static void paraver_free(struct paraver *p)
{
    ARRAY_EACH (thread, p->threads) {
        ARRAY_FREE(thread->callers);
        ARRAY_FREE(thread->calls);
        ARRAY_FREE(thread->counters);
    }
    ARRAY_EACH (type, p->event_types)
        pair_map_free(&type->values);
    ARRAY_FREE(p->applications);
    ARRAY_FREE(p->tasks);
    ARRAY_FREE(p->threads);
    ARRAY_FREE(p->communicators);
    ARRAY_FREE(p->members);
    ARRAY_FREE(p->event_types);
    ARRAY_FREE(p->messages);
    pair_map_free(&p->hosts);
    pair_map_free(&p->communicator_of);
    pair_map_free(&p->event_type_of);
    pair_map_free(&p->state_frames);
    labels_free(&p->labels);
    stack_tree_free(&p->tree);
    tracker_free(p->tracker);
}

static bool read_header(struct paraver *p, const struct source *source, struct error *err)
{
    struct slice header = header_of(source);
    bool is_read =
        slice_is(slice_trimmed(source->line.text), OTHER_BODY_MARK)
            ? error_set(err, "this is Paraver's \"new format\", which ranklane does not read")
        : header.length == 0 ? error_set(err, "a Paraver trace must begin with " HEADER_MARK)
                             : header_read(p, header, err);
    return is_read || error_prefix(err, "%s:1: ", path_display_name(source->path));
}

static struct trace *load_records(struct source *source, const struct import_options *options,
                                  struct error *err)
{
    struct paraver p = {.options = options};
    set_up(&p, source->path);
    bool is_read = read_header(&p, source, err);
    builder_set_unit(p.builder, p.unit);
    is_read = is_read && read_body(&p, source, err);
    struct trace *trace = finish(&p, !is_read || source->status == INPUT_STOPPED);
    paraver_free(&p);
    if (is_read)
        return trace;
    trace_free(trace);
    return NULL;
}

static struct trace *load(const struct import_input *input, const struct import_options *options,
                          struct error *err)
{
    const char *path = input->text->path;
    if (!is_companion(path))
        return load_records(input->text, options, err);
    char *records = find_companion(path, ".prv");
    struct source source = {0};
    struct trace *trace = NULL;
    if (!records)
        error_set(err, "%s: this file only labels a Paraver trace, and its .prv is not beside it",
                  path);
    else if (source_open(&source, records, err))
        trace = load_records(&source, options, err);
    source_close(&source);
    memory_free(records);
    return trace;
}

const struct import_format paraver_import = {
    .name = "paraver",
    .summary = "a Paraver trace",
    .probe = probe,
    .load = load,
};
