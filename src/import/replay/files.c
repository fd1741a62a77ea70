#include "import/replay/files.h"

#include "base/folder.h"
#include "base/numeric.h"
#include "import/format.h"
#include "import/text/locate.h"

#include <ctype.h>
#include <errno.h>

/* A known action, or a rank before a word that may be a mistyped one. */
static bool holds_actions(struct source *source)
{
    const token_list *tokens = source_tokens(source);
    if (!source_is_text(source) || source_is_xml(source) || tokens->count < 2)
        return false;
    struct slice first = tokens->at[0];
    struct slice second = tokens->at[1];
    int64_t rank;
    return verb_find(second) || (decimal_take_digits(&first, &rank) && first.length == 0 &&
                                 second.length > 0 && isalpha((unsigned char)second.at[0]) &&
                                 !memchr(source->line.text.at, '/', source->line.text.length));
}

static bool is_index(const struct source *source)
{
    char *first = locate_file(source->path, slice_trimmed(source->line.text));
    bool exists = first != NULL;
    memory_free(first);
    return exists;
}

bool files_is_actions_or_index(struct source *source)
{
    return holds_actions(source) || is_index(source);
}

static bool read_action_source(struct script *script, struct source *source, struct error *err)
{
    if (holds_actions(source))
        return script_read(script, source, err);
    const struct import_format *format =
        import_format_of(&(struct import_input){.paths = {&source->path, 1}, .text = source});
    if (format && !source_is_xml(source) && !is_index(source))
        return error_set(err, "%s: this is %s; open one at a time", source->path, format->summary);
    if (!source_is_text(source))
        return source_refuse(source, err);
    error_set(err,
              "expected a rank and an action, found '%.*s' (an index must be the only trace, and a "
              "platform needs --platform)",
              SLICE_QUOTED(source->line.text));
    return source_blame(source, err);
}

/* An empty file is reported once the ranks are known. */
static bool read_action_file(struct script *script, const char *path, struct error *err)
{
    struct source source;
    bool read = source_open(&source, path, err) && read_action_source(script, &source, err);
    if (!read && source.status == INPUT_END) {
        ARRAY_PUSH(script->empty_files, builder_add_file(script->builder, path));
        script->action_files++;
        read = true;
    }
    source_close(&source);
    return read;
}

/* Turns the progress within one file into that over all. */
struct file_count {
    struct progress whole;
    size_t done, total;
};

static bool report_files(void *context, struct progress_update update)
{
    const struct file_count *count = context;
    if (count->total > 1)
        update = (struct progress_update){
            update.work, ((double)count->done + MAX(update.fraction, 0)) / (double)count->total, 0,
            false};
    return progress_report(count->whole, update);
}

/* Several ranks can name one file. */
static bool read_action_files(struct script *script, struct paths paths, struct error *err)
{
    struct intern seen = {0};
    bool read = true;
    struct file_count count = {script->progress, 0, paths.count};
    script->progress = (struct progress){report_files, &count};
    for (size_t i = 0; read && i < paths.count; i++, count.done++) {
        size_t known = intern_count(&seen);
        if (intern_add(&seen, slice_of(paths.at[i])) == known)
            read = report_files(&count, (struct progress_update){.work = "Reading"})
                       ? read_action_file(script, paths.at[i], err)
                       : script_stopped(paths.at[i], err);
    }
    script->progress = count.whole;
    intern_free(&seen);
    return read;
}

static bool read_names(struct script *script, const path_list *list, struct error *err)
{
    return read_action_files(script, (struct paths){(const char *const *)list->at, list->count},
                             err);
}

static bool list_index(struct source *index, path_list *list, struct error *err)
{
    do {
        struct slice name = slice_trimmed(index->line.text);
        char *path = locate_file(index->path, name);

        if (!path) {
            error_set(err, "cannot find the action file '%.*s'", (int)name.length, name.at);
            return source_blame(index, err);
        }
        ARRAY_PUSH(*list, path);
    } while (source_next_content(index, err));
    return index->status == INPUT_END || source_blame(index, err);
}

bool files_read_source(struct script *script, struct source *source, bool *from_index,
                       struct error *err)
{
    *from_index = !holds_actions(source);
    if (!*from_index)
        return script_read(script, source, err);
    path_list list = {0};
    bool read = list_index(source, &list, err) && read_names(script, &list, err);
    builder_add_file(script->builder, source->path); /* last, so that file k is rank k's */
    path_list_free(&list);
    return read;
}

enum entry_kind { ENTRY_OTHER, ENTRY_EMPTY, ENTRY_ACTIONS, ENTRY_INDEX };

/* Files of other kinds, such as a platform, may lie in the same folder. One that may be a rank's
 * but cannot be read counts as actions, so that its fault is reported. */
static enum entry_kind entry_kind_of(const char *path)
{
    if (!path_is_file(path))
        return ENTRY_OTHER;
    struct source source;
    enum entry_kind kind = ENTRY_OTHER;
    if (!source_open(&source, path, &(struct error){0}))
        kind = source.status == INPUT_END ? ENTRY_EMPTY : ENTRY_ACTIONS;
    else if (holds_actions(&source) || (!source_is_text(&source) && strstr(basename(path), ".txt")))
        kind = ENTRY_ACTIONS;
    else if (is_index(&source))
        kind = ENTRY_INDEX;
    source_close(&source);
    return kind;
}

/* Without hidden files and backups. */
static bool list_folder(const char *folder, path_list *paths, struct error *err)
{
    return folder_list(folder, "*[!~]", paths) || error_set(err, "%s: %s", folder, strerror(errno));
}

bool files_folder_has_trace(const char *folder)
{
    path_list paths = {0};
    bool found = !list_folder(folder, &paths, &(struct error){0});
    for (size_t i = 0; !found && i < paths.count; i++)
        found = entry_kind_of(paths.at[i]) >= ENTRY_ACTIONS;
    path_list_free(&paths);
    return found;
}

static bool read_index(struct script *script, const char *path, bool *from_index, struct error *err)
{
    struct source source;
    bool read =
        source_open(&source, path, err) && files_read_source(script, &source, from_index, err);
    source_close(&source);
    return read;
}

static bool differ_only_in_numbers(const char *a, const char *b)
{
    static const char digits[] = "0123456789";
    while (*a && (*a == *b || (isdigit((unsigned char)*a) && isdigit((unsigned char)*b)))) {
        bool is_number = isdigit((unsigned char)*a);
        a += is_number ? strspn(a, digits) : 1;
        b += is_number ? strspn(b, digits) : 1;
    }
    return *a == *b;
}

/* An empty file is a rank's if it is named like the others. */
static void add_empty_siblings(path_list *actions, const path_list *empty)
{
    ARRAY_EACH (path, *empty)
        if (actions->count > 0 && differ_only_in_numbers(*path, actions->at[0]))
            ARRAY_PUSH(*actions, *path);
}

/* An index knows better than the folder which files belong together. */
static bool read_folder(struct script *script, const char *folder, bool *from_index,
                        struct error *err)
{
    path_list paths = {0};
    path_list actions = {0}; /* these three borrow from the paths */
    path_list empty = {0};
    path_list indexes = {0};
    bool read = list_folder(folder, &paths, err);
    ARRAY_EACH (path, paths) {
        enum entry_kind kind = entry_kind_of(*path);
        if (kind == ENTRY_ACTIONS)
            ARRAY_PUSH(actions, *path);
        else if (kind == ENTRY_INDEX)
            ARRAY_PUSH(indexes, *path);
        else if (kind == ENTRY_EMPTY)
            ARRAY_PUSH(empty, *path);
    }
    add_empty_siblings(&actions, &empty);
    if (read && indexes.count == 1)
        read = read_index(script, indexes.at[0], from_index, err);
    else if (read && indexes.count > 1)
        read =
            error_set(err, "%s: holds several traces; name one, such as %s", folder, indexes.at[0]);

    else if (read)
        read = read_names(script, &actions, err);
    ARRAY_FREE(actions);
    ARRAY_FREE(empty);
    ARRAY_FREE(indexes);
    path_list_free(&paths);
    return read;
}

bool files_read_paths(struct script *script, struct paths paths, bool *from_index,
                      struct error *err)
{
    *from_index = false;
    if (paths.count == 1 && path_is_folder(paths.at[0]))
        return read_folder(script, paths.at[0], from_index, err);
    return read_action_files(script, paths, err);
}
