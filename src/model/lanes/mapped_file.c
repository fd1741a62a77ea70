#include "model/lanes/mapped_file.h"

#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

static void (*damage_handler)(const char *message);

static struct mapped_file *open_files;
static pthread_mutex_t open_files_lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;

void lanes_on_damage(void (*handler)(const char *message))
{
    damage_handler = handler;
}

static _Noreturn void report_damage(const struct mapped_file *file, const char *cause)
{
    struct error err;
    error_set(&err, "%s: %s", file->name, cause);
    if (damage_handler)
        damage_handler(err.message);
    abort();
}

/* Zeroed if the file is too short to have one. */
static struct lanes_footer read_footer(const struct mapped_file *file)
{
    struct lanes_footer footer;
    bool is_read = file->size >= sizeof(struct lanes_header) + sizeof footer &&
                   pread(file->descriptor, &footer, sizeof footer,
                         (off_t)(file->size - sizeof footer)) == sizeof footer;
    return is_read ? footer : (struct lanes_footer){0};
}

/* A copy can keep its length and its date, but its footer has a checksum of all other checksums. */
static bool has_changed(const struct mapped_file *file)
{
    struct stat status;
    struct lanes_footer footer = read_footer(file);
    return fstat(file->descriptor, &status) != 0 || (size_t)status.st_size != file->size ||
           status.st_mtim.tv_sec != file->modified.tv_sec ||
           status.st_mtim.tv_nsec != file->modified.tv_nsec ||
           memcmp(&footer, &file->footer, sizeof footer) != 0;
}

void lanes_check_open_files(void)
{
    pthread_mutex_lock(&open_files_lock);
    for (const struct mapped_file *file = open_files; file; file = file->next_open)
        if (has_changed(file))
            report_damage(file, "the file was changed while it was open; open it again");
    pthread_mutex_unlock(&open_files_lock);
}

static void *map_bytes(int descriptor, struct stat *status)
{
    if (descriptor < 0 || fstat(descriptor, status) != 0)
        return MAP_FAILED;
    errno = ESPIPE;
    return S_ISREG(status->st_mode)
               ? mmap(NULL, (size_t)status->st_size, PROT_READ, MAP_PRIVATE, descriptor, 0)
               : MAP_FAILED;
}

struct mapped_file *mapped_file_open(const char *path, struct error *err)
{
    int descriptor =
        strcmp(path, "-") == 0 ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    struct stat status;
    void *bytes = map_bytes(descriptor, &status);
    if (bytes == MAP_FAILED) {
        error_set(err, "%s",
                  errno == ESPIPE ? "a .lanes file cannot come through a pipe; name the file itself"
                                  : strerror(errno));
        if (descriptor >= 0)
            close(descriptor);
        return NULL;
    }
    struct buffer name = {0};
    text_add_clean(&name, slice_of(path_display_name(path)));
    struct mapped_file *file = NEW(struct mapped_file, 1);
    *file = (struct mapped_file){.name = name.at,
                                 .descriptor = descriptor,
                                 .bytes = bytes,
                                 .size = (size_t)status.st_size,
                                 .modified = status.st_mtim};
    file->footer = read_footer(file);
    pthread_mutex_lock(&open_files_lock);
    file->next_open = open_files;
    open_files = file;
    pthread_mutex_unlock(&open_files_lock);
    return file;
}

void mapped_file_close(struct mapped_file *file)
{
    if (!file)
        return;
    pthread_mutex_lock(&open_files_lock);
    struct mapped_file **link = &open_files;
    while (*link != file)
        link = &(*link)->next_open;
    *link = file->next_open;
    pthread_mutex_unlock(&open_files_lock);
    munmap((void *)file->bytes, file->size);
    close(file->descriptor);
    ARRAY_FREE(file->tables);
    memory_free(file->name);
    memory_free(file);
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
    lanes_check_open_files();
    report_damage(mapped->file, err.message);
}
