#include "model/build/run_end.h"
#include "model/build/tree.h"
#include "model/lanes/catalogue.h"
#include "model/lanes/mapped_file.h"
#include "model/lanes/sections.h"

#include <inttypes.h>

static bool check_header(const struct mapped_file *file, struct error *err)
{
    struct lanes_header header = {LANES_MARK "\n", LANES_VERSION};
    if (memcmp(file->bytes, header.mark, MIN(file->size, sizeof header.mark)) != 0)
        return error_set(err, "the file is damaged: it does not start as a .lanes file does");
    memcpy(&header, file->bytes, MIN(file->size, sizeof header));
    if (header.version < 1 || header.version > LANES_VERSION)
        return error_set(
            err, "the file has format %" PRIu64 ", which needs a newer ranklane, or it is damaged",
            header.version);
    return true;
}

static bool find_catalogue(struct mapped_file *file, struct slice *catalogue, struct error *err)
{
    struct lanes_footer footer = file->footer;
    const char mark[sizeof footer.mark] = LANES_END_MARK;
    if (memcmp(footer.mark, mark, sizeof mark) != 0)
        return error_set(err,
                         "the file is cut off, or its end is damaged; convert the trace again");
    size_t end = file->size - sizeof footer;
    file->end_of_blocks = footer.catalogue_offset;
    if (footer.catalogue_offset > end || footer.catalogue_offset % WORD_BYTES != 0 ||
        !mapped_checksum_holds(file, footer.catalogue_offset, end - footer.catalogue_offset,
                               footer.catalogue_checksum))
        return error_set(err, "the file is damaged: its catalogue fails its check");
    *catalogue =
        (struct slice){file->bytes + footer.catalogue_offset, end - footer.catalogue_offset};
    return true;
}

static bool summaries_are_sound(const struct table *table, enum table_kind kind)
{
    bool is_timed = kind < TABLE_OF_REQUESTS;
    bool is_sorted = is_timed && kind != TABLE_OF_LINKS;
    time_ns last = TIME_MIN;
    for (size_t number = 0; is_timed && number < table_block_count(table); number++) {
        struct block_summary summary = table->summaries[number];
        if (summary.first < last || summary.first > TIME_MAX ||
            (kind == TABLE_OF_STATES && summary.reach.to < summary.first))
            return false;
        last = kind == TABLE_OF_STATES ? summary.reach.to : is_sorted ? summary.first : last;
    }
    return true;
}

/* The table reads its summaries where they lie in the file. */
static void map_table(struct coder *c, struct mapped_table *mapped)
{
    const size_t entry = sizeof(struct block_summary) + sizeof(struct block_place);
    struct table *table = mapped->listed.table;
    enum table_kind kind = mapped->listed.kind;
    size_t count =
        (size_t)code_number(c, 0, kind == TABLE_OF_STATES || kind == TABLE_OF_STEPS, INT32_MAX);
    size_t blocks = (count + BLOCK_ROWS - 1) / BLOCK_ROWS;
    if (count == 0 || !coder_expect(c, blocks <= c->unread.length / entry))
        return;
    table->count = count;
    table->source = &mapped->source;
    table->blocks = NEW(struct block *, blocks);
    table->summaries = (void *)c->unread.at;
    mapped->places = (const void *)(table->summaries + blocks);
    c->unread = slice_from(c->unread, blocks * entry);
    coder_expect(c, summaries_are_sound(table, kind));
}

static void map_tables(struct coder *c, struct trace *trace)
{
    ARRAY_EACH (container, trace->containers)
        container->events = table_new(&event_layout, trace->store);
    ARRAY_EACH (variable, trace->variables)
        variable->steps = table_new(&step_layout, trace->store);
    link_order_add_columns(trace->link_order, trace);
    table_list tables = lanes_list_tables(trace);
    ARRAY_EACH (listed, tables)
        ARRAY_PUSH(trace->file->tables,
                   (struct mapped_table){{mapped_fetch}, trace->file, *listed, NULL});
    ARRAY_FREE(tables);
    ARRAY_EACH (mapped, trace->file->tables)
        map_table(c, mapped);
    trace->link_order->covered = trace->links.count;
    trace->link_order->is_complete = true;
}

/* What the catalogue leaves out, since it follows from the rest. */
static void derive_lists(struct trace *trace)
{
    for (uint32_t id = 0; id < trace->tracks.count; id++)
        if (trace->tracks.at[id].levels.count > 0)
            ARRAY_PUSH(trace->containers.at[trace->tracks.at[id].container].tracks, id);
    for (uint32_t id = 0; id < trace->variables.count; id++)
        ARRAY_PUSH(trace->containers.at[trace->variables.at[id].container].variables, id);
    tree_list_states(trace);
    tree_list_parents_first(trace);
    tree_arrange(trace);
}

static bool read_catalogue(struct trace *trace, struct slice catalogue, struct error *err)
{
    struct coder c = {.trace = trace, .is_reading = true, .unread = catalogue};
    size_t set_count = code_word(&c, 0);
    code_catalogue(&c, MIN(set_count, INT32_MAX));
    CODE_U32(&c, trace->link_order->link_count);
    buffer_free(&c.text);
    if (!c.has_failed)
        map_tables(&c, trace);
    code_sections(&c);
    coder_expect(&c, set_count == trace->fields.sets.ends.count);
    ARRAY_EACH (request, trace->mpi->stated_collective_requests)
        coder_expect(&c, state_exists(request->post) && state_is_in_trace(trace, request->post) &&
                             state_is_in_trace(trace, request->completion));
    if (c.has_failed)
        return error_set(err, "the file is damaged: its catalogue does not describe a trace");
    derive_lists(trace);
    if (((const struct lanes_header *)(const void *)trace->file->bytes)->version == 1)
        run_end_check(trace, (struct origin){.kind = ORIGIN_FILE}, false);
    return true;
}

static bool check_blocks(const struct mapped_file *file, struct error *err)
{
    ARRAY_EACH (mapped, file->tables)
        for (size_t number = 0; number < table_block_count(mapped->listed.table); number++)
            if (!(mapped->listed.table->blocks[number] = mapped_block(mapped, number, err)))
                return false;
    return true;
}

struct trace *lanes_open(const char *path, bool checks_all, struct error *err)
{
    struct mapped_file *file = mapped_file_open(path, err);
    struct slice catalogue = {0};
    if (!file)
        return NULL;
    struct trace *trace = trace_new();
    trace->file = file;
    trace->close_file = mapped_file_close;
    file->trace = trace;
    if (!check_header(file, err) || !find_catalogue(file, &catalogue, err) ||
        !read_catalogue(trace, catalogue, err) || (checks_all && !check_blocks(file, err))) {
        trace_free(trace);
        return NULL;
    }
    trace->first_input = (uint32_t)trace->files.count;
    ARRAY_PUSH(trace->files, arena_copy(&trace->paths, slice_of(path)));
    return trace;
}
