/* Finds and reads a source file. */
#include "analysis/source/listing.h"

#include "base/folder.h"
#include "base/small_file.h"
#include "base/text.h"

#include <stdlib.h>

enum { TAB_WIDTH = 8 };

/* No screen is as wide, and a generated file may be all one line. */
enum { LONGEST_LINE = 1000 };

static bool lies_within(const char *path, const char *folder)
{
    char *root = realpath(folder, NULL);
    size_t length = root ? strlen(root) : 0;
    bool is_within =
        root && strncmp(path, root, length) == 0 && (length == 1 || path[length] == '/');
    memory_free(root);
    return is_within;
}

/* Sources move with their tree, so it tries ever shorter endings of the name. */
static char *find_under(const char *folder, const char *file, enum source_reach reach)
{
    char *found = NULL;
    for (const char *ending = file; ending && !found; ending = strchr(ending + 1, '/')) {
        char *path = text_printf("%s/%s", folder, ending);
        found = realpath(path, NULL);
        if (found && reach == SOURCES_IN_FOLDERS && !lies_within(found, folder)) {
            memory_free(found);
            found = NULL;
        }
        memory_free(path);
    }
    return found;
}

static char *find_file(const struct trace *trace, const char *file, struct paths folders,
                       enum source_reach reach)
{
    char *found = NULL;
    for (size_t i = folders.count; !found && i-- > 0;)
        found = find_under(folders.at[i], file, reach);
    if (found || reach == SOURCES_IN_FOLDERS || (found = realpath(file, NULL)))
        return found;
    char *beside = memory_string(trace->files.count > 0 ? trace->files.at[0] : "");
    *basename(beside) = '\0';
    found = find_under(beside[0] ? beside : ".", file, reach);
    memory_free(beside);
    return found ? found : find_under(".", file, reach);
}

static void add_line(struct listing *listing, struct slice bytes, struct buffer *text)
{
    buffer_clear(text);
    bytes.length -= bytes.length > 0 && bytes.at[bytes.length - 1] == '\r';
    bytes.length = MIN(bytes.length, (size_t)LONGEST_LINE);
    while (bytes.length > 0) {
        bool has_tab = memchr(bytes.at, '\t', bytes.length);
        text_add_clean(text, slice_take_until(&bytes, '\t'));
        buffer_printf(text, "%*s", has_tab ? TAB_WIDTH - (int)(text->length % TAB_WIDTH) : 0, "");
    }
    ARRAY_PUSH(listing->lines,
               (struct listed_line){.text = arena_copy(&listing->texts, buffer_slice(text))});
}

static void add_lines(struct listing *listing, struct slice bytes)
{
    struct buffer text = {0};
    slice_skip(&bytes, "\xef\xbb\xbf");
    while (bytes.length > 0)
        add_line(listing, slice_take_until(&bytes, '\n'), &text);
    buffer_free(&text);
}

/* Only a recording knows what the file held. Of any other trace, the dates have to tell. */
static const char *how_it_changed(const struct listing *listing, const struct trace *trace,
                                  struct slice bytes)
{
    const struct source_hash *recorded = trace_source_hash(trace, listing->file);
    if (recorded && recorded->hash == 0)
        return "was newer than the program when that ran";
    if (recorded)
        return recorded->hash == small_file_hash(bytes) ? NULL : "has changed since the run";
    return trace->files.count > 0 && file_is_newer(listing->path, trace->files.at[0])
               ? "is newer than the trace"
               : NULL;
}

struct listing listing_open(const struct trace *trace, const char *file, struct paths folders,
                            enum source_reach reach)
{
    struct listing listing = {.file = file, .path = find_file(trace, file, folders, reach)};
    struct buffer bytes = {0};
    struct error err;
    if (!listing.path) {
        buffer_printf(&listing.problem, "%s was not found.", file);
    } else if (!small_file_read(listing.path, &bytes, &err)) {
        buffer_printf(&listing.problem, "%s is not shown: %s.", file, err.message);
    } else if (bytes.length == 0 || memchr(bytes.at, '\0', bytes.length)) {
        buffer_printf(&listing.problem, "%s is not shown: it holds no text.", file);
    } else {
        const char *change = how_it_changed(&listing, trace, buffer_slice(&bytes));
        if (change)
            buffer_printf(&listing.problem, "%s %s, so its lines may have moved.", basename(file),
                          change);
        add_lines(&listing, buffer_slice(&bytes));
    }
    buffer_free(&bytes);
    return listing;
}

void listing_free(struct listing *listing)
{
    memory_free(listing->path);
    buffer_free(&listing->problem);
    ARRAY_FREE(listing->lines);
    arena_free(&listing->texts);
    *listing = (struct listing){0};
}

size_t listing_index_of(const struct listing *listing, const struct trace *trace, struct site site)
{
    ARRAY_EACH (id, trace->used_values)
        if (site.line == 0 && trace_value(trace, *id)->name == site.function &&
            trace_value(trace, *id)->source_file == site.file)
            site.line = trace_value(trace, *id)->source_line;
    return CLAMP((size_t)site.line, 1U, MAX(listing->lines.count, 1U)) - 1;
}
