/* Recognises an OTF2 archive, and finds its anchor file. This much is built without libotf2 too. */
#include "import/format.h"
#include "base/text.h"
#include "import/otf2/archive.h"
#include "import/text/locate.h"

#include <dirent.h>

#define DEFINITIONS_EXTENSION ".def"

static bool ends_with(const char *text, const char *end)
{
    return strlen(text) >= strlen(end) && strcmp(text + strlen(text) - strlen(end), end) == 0;
}

/* A mark, the byte order, and the word. */
static bool is_anchor(const struct source *source)
{
    static const char word[] = "OTF2";
    struct slice line = source->line.text;
    return line.length >= 2 + sizeof word && line.at[0] == 3 &&
           memcmp(line.at + 2, word, sizeof word) == 0;
}

static int is_named_as_anchor(const struct dirent *entry)
{
    return entry->d_name[0] != '.' && ends_with(entry->d_name, ANCHOR_EXTENSION);
}

typedef ARRAY(char *) anchor_list;

static void add_anchors_in(anchor_list *anchors, const char *folder)
{
    struct dirent **entries;
    int count = scandir(folder, &entries, is_named_as_anchor, alphasort);
    for (int i = 0; i < count; i++) {
        ARRAY_PUSH(*anchors, text_printf("%s%s%s", folder, ends_with(folder, "/") ? "" : "/",
                                         entries[i]->d_name));
        free(entries[i]);
    }
    if (count >= 0)
        free(entries);
}

/* A shell that completes "traces" stops at the folder of events, or at the definitions. */
static void add_anchor_beside(anchor_list *anchors, const char *path, const char *ending)
{
    size_t stem = strlen(path) - (ends_with(path, ending) ? strlen(ending) : 0);
    char *anchor = text_printf("%.*s" ANCHOR_EXTENSION, (int)stem, path);
    if (path_is_file(anchor))
        ARRAY_PUSH(*anchors, anchor);
    else
        free(anchor);
}

static bool holds_events(const char *folder)
{
    DIR *listing = opendir(folder);
    bool found = false;
    for (const struct dirent *entry; listing && !found && (entry = readdir(listing));)
        found = ends_with(entry->d_name, ".evt");
    if (listing)
        closedir(listing);
    return found;
}

static anchor_list find_anchors(const struct import_input *input)
{
    anchor_list anchors = {0};
    const char *path = input->paths.at[0];
    if (input->paths.count > 1) {
        for (size_t i = 0; i < input->paths.count; i++)
            if (ends_with(input->paths.at[i], ANCHOR_EXTENSION))
                ARRAY_PUSH(anchors, memory_string(input->paths.at[i]));
    } else if (!input->text) {
        add_anchors_in(&anchors, path);
        if (anchors.count == 0 && holds_events(path))
            add_anchor_beside(&anchors, path, "/");
    } else if (is_anchor(input->text) ||
               (ends_with(path, ANCHOR_EXTENSION) && input->text->line.text.at[0] == 3)) {
        ARRAY_PUSH(anchors, memory_string(path));
    } else if (ends_with(path, DEFINITIONS_EXTENSION)) {
        add_anchor_beside(&anchors, path, DEFINITIONS_EXTENSION);
    }
    return anchors;
}

static void free_anchors(anchor_list *anchors)
{
    ARRAY_EACH (anchor, *anchors)
        free(*anchor);
    ARRAY_FREE(*anchors);
}

static bool probe(const struct import_input *input)
{
    anchor_list anchors = find_anchors(input);
    bool found = anchors.count > 0;
    free_anchors(&anchors);
    return found;
}

#if !HAVE_OTF2
struct trace *archive_load(const char *anchor, const struct import_options *options,
                           struct error *err)
{
    (void)options;
    error_set(err,
              "%s: this is an OTF2 archive, and ranklane was built without libotf2; install "
              "version 3.0 or later of it and build again",
              anchor);
    return NULL;
}
#endif

static struct trace *load(const struct import_input *input, const struct import_options *options,
                          struct error *err)
{
    anchor_list anchors = find_anchors(input);
    struct trace *trace = NULL;
    if (anchors.count == 0)
        error_set(err, "%s: the OTF2 archive is gone", input->paths.at[0]);
    else if (anchors.count > 1)
        error_set(err, "%s: there is more than one OTF2 archive, such as %s; name one",
                  anchors.at[0], anchors.at[1]);
    else if (!ends_with(anchors.at[0], ANCHOR_EXTENSION) || !path_is_file(anchors.at[0]))
        error_set(err,
                  "%s: an OTF2 archive is several files, so it cannot be piped or compressed; name "
                  "its anchor file, which must end in " ANCHOR_EXTENSION,
                  path_display_name(anchors.at[0]));
    else
        trace = archive_load(anchors.at[0], options, err);
    free_anchors(&anchors);
    return trace;
}

const struct import_format otf2_import = {
    .name = "otf2",
    .title = "OTF2",
    .summary = "an OTF2 archive",
    .reads_folders = true,
    .probe = probe,
    .load = load,
};
