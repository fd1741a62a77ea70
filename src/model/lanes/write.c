#include "model/lanes/catalogue.h"
#include "model/lanes/sections.h"

#include <assert.h>

struct writer {
    struct lanes_sink sink;
    bool is_stopped;
    uint64_t offset;
    size_t blocks_written, block_count;
    XXH3_state_t *catalogue_checksum;
};

static void put(struct writer *w, const void *bytes, size_t size)
{
    double fraction = (double)w->blocks_written / (double)(w->block_count + 1);
    w->offset += size;
    if (size > 0 && !w->is_stopped)
        w->is_stopped = !w->sink.write(w->sink.context, (struct slice){bytes, size}, fraction);
}

static struct block_place put_block(struct writer *w, const struct block *block)
{
    size_t size = block_size(block);
    struct block_place place = {w->offset, lanes_checksum(block, size, w->offset)};
    put(w, block, size);
    put(w, &(uint64_t){0}, -size % WORD_BYTES);
    w->blocks_written++;
    return place;
}

/* The tables take turns, so that blocks of about one time lie together. A window then reads one
 * part of the file, and a store that has spilled is read in the order that it was written in. */
static void put_blocks(struct writer *w, const table_list *tables, struct block_place **places)
{
    size_t rounds = w->block_count / MAX(tables->count, 1) + 1;
    for (size_t round = 0; round < rounds && !w->is_stopped; round++) {
        for (size_t i = 0; i < tables->count; i++) {
            const struct table *table = tables->at[i].table;
            size_t count = table_block_count(table);
            for (size_t number = count * round / rounds; number < count * (round + 1) / rounds;
                 number++)
                places[i][number] = put_block(w, table_block(table, number));
        }
    }
}

static void put_in_catalogue(struct writer *w, const void *bytes, size_t size)
{
    XXH3_64bits_update(w->catalogue_checksum, bytes, size);
    put(w, bytes, size);
}

static void put_catalogue(struct writer *w, const struct trace *trace, const table_list *tables,
                          struct block_place **places)
{
    XXH3_state_t checksum;
    struct lanes_footer footer = {.catalogue_offset = w->offset, .mark = LANES_END_MARK};
    struct coder coder = {.trace = (struct trace *)trace};
    XXH3_INITSTATE(&checksum);
    XXH3_64bits_reset_withSeed(&checksum, w->offset);
    w->catalogue_checksum = &checksum;
    code_catalogue(&coder, code_word(&coder, trace->fields.sets.ends.count));
    code_word(&coder, trace->link_order->link_count);
    put_in_catalogue(w, coder.text.at, coder.text.length);
    for (size_t i = 0; i < tables->count; i++) {
        const struct table *table = tables->at[i].table;
        put_in_catalogue(w, &(uint64_t){table->count}, WORD_BYTES);
        put_in_catalogue(w, table->summaries, table_block_count(table) * sizeof *table->summaries);
        put_in_catalogue(w, places[i], table_block_count(table) * sizeof **places);
    }
    buffer_clear(&coder.text);
    code_sections(&coder);
    put_in_catalogue(w, coder.text.at, coder.text.length);
    footer.catalogue_checksum = XXH3_64bits_digest(&checksum);
    w->catalogue_checksum = NULL;
    put(w, &footer, sizeof footer);
    buffer_free(&coder.text);
}

/* Re-timing changes what was stated, and that is then kept beside the guesses. */
static struct table requests_as_stated(const struct trace *trace, enum side side)
{
    struct table table = table_new(&request_layout, trace->store);
    for (uint32_t link = 0; link < trace->links.count; link++) {
        struct request request;
        *TABLE_APPEND(&table, struct request_row) =
            trace_stated_request(trace, link, side, &request) ? request_to_row(request, side)
                                                              : (struct request_row){NO_STATE, 0};
    }
    table_seal(&table);
    return table;
}

void lanes_write(const struct trace *trace, struct lanes_sink sink)
{
    struct writer w = {.sink = sink};
    struct table requests[2] = {0};
    assert(trace_link_order(trace));
    table_list tables = lanes_list_tables(trace);
    struct block_place **places = NEW(struct block_place *, tables.count);
    for (size_t i = 0; i < tables.count; i++) {
        struct listed_table *listed = &tables.at[i];
        if (listed->kind == TABLE_OF_REQUESTS && trace->predicted) {
            requests[listed->owner] = requests_as_stated(trace, (enum side)listed->owner);
            listed->table = &requests[listed->owner];
        }
        places[i] = NEW(struct block_place, table_block_count(listed->table));
        w.block_count += table_block_count(listed->table);
    }
    put(&w, &(struct lanes_header){LANES_MARK "\n", LANES_VERSION}, sizeof(struct lanes_header));
    put_blocks(&w, &tables, places);
    put_catalogue(&w, trace, &tables, places);
    for (size_t i = 0; i < tables.count; i++)
        memory_free(places[i]);
    memory_free(places);
    table_clear(&requests[SEND]);
    table_clear(&requests[RECEIVE]);
    ARRAY_FREE(tables);
}
