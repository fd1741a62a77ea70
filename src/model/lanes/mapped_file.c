#include "model/lanes/mapped_file.h"

#include <inttypes.h>
#include <sys/mman.h>

static void (*damage_handler)(const char *message);

void lanes_on_damage(void (*handler)(const char *message))
{
    damage_handler = handler;
}

void mapped_file_close(struct mapped_file *file)
{
    if (!file)
        return;
    munmap((void *)file->bytes, file->size);
    ARRAY_FREE(file->tables);
    free(file);
}

bool mapped_checksum_holds(const struct mapped_file *file, uint64_t offset, size_t size,
                           uint64_t checksum)
{
    /* A fuzzer could never get past a checksum, so its build accepts any. */
    return lanes_checksum(file->bytes + offset, size, offset) == checksum || FUZZING;
}

struct block *mapped_block(const struct mapped_table *mapped, size_t number, struct error *err)
{
    const struct mapped_file *file = mapped->file;
    const struct table *table = mapped->listed.table;
    struct block_place place = mapped->places[number];
    bool is_inside = place.offset < file->end_of_blocks && place.offset % WORD_BYTES == 0;
    struct block *block = is_inside ? (void *)(file->bytes + place.offset) : NULL;
    if (block &&
        block_is_sound(block, file->end_of_blocks - place.offset, table->layout,
                       table_rows_in(table, number)) &&
        mapped_checksum_holds(file, place.offset, block_size(block), place.checksum) &&
        block_fits_trace(file->trace, mapped->listed, number, block))
        return block;
    error_set(err, "the file is damaged: the block at byte %" PRIu64 " fails its check",
              place.offset);
    return NULL;
}

struct block *mapped_fetch(const struct table *table, size_t number)
{
    const struct mapped_table *mapped = (const struct mapped_table *)table->source;
    struct error err;
    struct block *block = mapped_block(mapped, number, &err);
    if (block)
        return block;
    error_prefix(&err, "%s: ", path_display_name(mapped->file->path));
    if (damage_handler)
        damage_handler(err.message);
    abort();
}
