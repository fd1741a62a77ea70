#include "recording/names.h"

#include "base/folder.h"
#include "base/id.h"
#include "base/text.h"
#include "recording/rank_file.h"
#include "recording/symbols.h"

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

void names_complete(struct names *names, const char *folder)
{
    path_list paths = {0};
    struct intern texts = {0};
    folder_list(folder, "*" RANK_EXTENSION, &paths);
    ARRAY_EACH (path, paths) {
        struct rank_file file = rank_file_read(*path, &texts);
        ARRAY_EACH (frame, file.frames)
            if (frame->kind == RECORD_FRAME && frame->text != NO_ID)
                names_describe(names, intern_get(&texts, frame->text), frame->offset);
        rank_file_free(&file);
    }
    char *path = text_printf("%s/" NAMES_FILE, folder);
    FILE *file = names->fresh.length > 0 ? fopen(path, "ae") : NULL;
    if (file) {
        fputs(buffer_text(&names->fresh), file);
        fclose(file);
    }
    buffer_clear(&names->fresh);
    memory_free(path);
    intern_free(&texts);
    path_list_free(&paths);
}
