#include "recording/names.h"

#include "base/folder.h"
#include "base/id.h"
#include "base/small_file.h"
#include "base/text.h"
#include "recording/rank_file.h"
#include "recording/symbols.h"

#include <inttypes.h>
#include <stdio.h>

static const char *remember(struct names *names, struct slice address, struct slice description)
{
    uint32_t id = intern_add(&names->addresses, address);
    if (id == names->descriptions.count)
        ARRAY_PUSH(names->descriptions, arena_copy(&names->texts, description));
    return names->descriptions.at[id];
}

/* A last line without its end was still being written. */
struct names names_read(const char *folder)
{
    struct names names = {0};
    char *path = text_printf("%s/" NAMES_FILE, folder);
    FILE *file = path_is_file(path) ? fopen(path, "re") : NULL;
    char *line = NULL;
    size_t size = 0;
    for (ssize_t length;
         file && (length = getline(&line, &size, file)) > 0 && line[length - 1] == '\n';) {
        const char *tab = strchr(line, '\t');
        size_t key_length = tab ? (size_t)(tab + 1 - line) + strcspn(tab + 1, "\t\r\n") : 0;
        remember(&names, (struct slice){line, key_length},
                 (struct slice){line + key_length, strcspn(line + key_length, "\r\n")});
    }
    if (file)
        fclose(file);
    memory_free(line);
    memory_free(path);
    return names;
}

void names_free(struct names *names)
{
    ARRAY_EACH (symbols, names->symbols)
        symbols_close(*symbols);
    ARRAY_FREE(names->symbols);
    ARRAY_FREE(names->descriptions);
    intern_free(&names->addresses);
    intern_free(&names->modules);
    intern_free(&names->sources);
    arena_free(&names->texts);
    buffer_free(&names->fresh);
    buffer_free(&names->key);
}

static struct symbols *symbols_of(struct names *names, struct slice module)
{
    uint32_t id = intern_add(&names->modules, module);
    struct slice path = intern_get(&names->modules, id);
    struct slice identity = slice_take_until(&path, ' ');
    if (id == names->symbols.count)
        ARRAY_PUSH(names->symbols, symbols_open(path.at, identity));
    return names->symbols.at[id];
}

const char *names_describe(struct names *names, struct slice module, uint64_t offset)
{
    struct slice path = module;
    buffer_clear(&names->key);
    text_add_clean(&names->key, slice_take_until(&path, ' '));
    buffer_printf(&names->key, "\t%lx", offset);
    uint32_t known = intern_find(&names->addresses, buffer_slice(&names->key));
    if (known != NO_ID)
        return names->descriptions.at[known];
    struct symbols *symbols = symbols_of(names, module);
    if (!symbols)
        return "";
    buffer_add(&names->fresh, buffer_slice(&names->key));
    size_t start = names->fresh.length;
    symbols_describe(symbols, offset, &names->fresh);
    const char *description =
        remember(names, buffer_slice(&names->key), slice_from(buffer_slice(&names->fresh), start));
    buffer_add_byte(&names->fresh, '\n');
    return description;
}

/* Appends a line for each file of a description that has none yet. Files are the fields that begin
 * with a slash. */
static void note_sources(struct buffer *out, struct names *names, struct slice module,
                         struct slice description)
{
    slice_take_until(&module, ' ');
    while (description.length > 0) {
        struct slice field = slice_take_until(&description, '\t');
        if (field.length == 0 || field.at[0] != '/' || intern_find(&names->sources, field) != NO_ID)
            continue;
        const char *path = intern_get(&names->sources, intern_add(&names->sources, field)).at;
        struct buffer bytes = {0};
        if (small_file_read(path, &bytes, &(struct error){0}))
            buffer_printf(
                out, "%" PRIx64 "\t%s\n",
                file_is_newer(path, module.at) ? 0 : small_file_hash(buffer_slice(&bytes)), path);
        buffer_free(&bytes);
    }
}

/* It empties the text. */
static void append(const char *folder, const char *name, struct buffer *text)
{
    char *path = text_printf("%s/%s", folder, name);
    FILE *file = text->length > 0 ? fopen(path, "ae") : NULL;
    if (file) {
        fputs(buffer_text(text), file);
        fclose(file);
    }
    buffer_free(text);
    memory_free(path);
}

void names_complete(struct names *names, const char *folder)
{
    path_list paths = {0};
    struct intern texts = {0};
    struct buffer sources = {0};
    folder_list(folder, "*" RANK_EXTENSION, &paths);
    ARRAY_EACH (path, paths) {
        struct rank_file file = rank_file_read(*path, &texts);
        ARRAY_EACH (frame, file.frames) {
            if (frame->kind != RECORD_FRAME || frame->text == NO_ID)
                continue;
            size_t known = names->fresh.length;
            struct slice module = intern_get(&texts, frame->text);
            const char *description = names_describe(names, module, frame->offset);
            if (names->fresh.length > known)
                note_sources(&sources, names, module, slice_of(description));
        }
        rank_file_free(&file);
    }
    append(folder, SOURCES_FILE, &sources);
    append(folder, NAMES_FILE, &names->fresh);
    intern_free(&texts);
    path_list_free(&paths);
}
