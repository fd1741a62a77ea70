/* Recognises an OTF2 archive, and finds its anchor file. This much is built without libotf2 too. */
#include "import/format.h"
#include "base/folder.h"
#include "base/text.h"
#include "import/otf2/archive.h"
#include "import/text/locate.h"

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

/* A shell that completes "traces" stops at the folder of events, or at the definitions. */
static void add_anchor_beside(path_list *anchors, const char *path, const char *ending)
{
    size_t stem = strlen(path) - (ends_with(path, ending) ? strlen(ending) : 0);
    char *anchor = text_printf("%.*s" ANCHOR_EXTENSION, (int)stem, path);
    if (path_is_file(anchor))
        ARRAY_PUSH(*anchors, anchor);
    else
        memory_free(anchor);
}

static path_list find_anchors(const struct import_input *input)
{
    path_list anchors = {0};
    const char *path = input->paths.at[0];
    if (input->paths.count > 1) {
        for (size_t i = 0; i < input->paths.count; i++)
            if (ends_with(input->paths.at[i], ANCHOR_EXTENSION))
                ARRAY_PUSH(anchors, memory_string(input->paths.at[i]));
    } else if (!input->text) {
        folder_list(path, "*" ANCHOR_EXTENSION, &anchors);
        if (anchors.count == 0 && folder_holds(path, "*.evt"))
            add_anchor_beside(&anchors, path, "/");
    } else if (is_anchor(input->text) ||
               (ends_with(path, ANCHOR_EXTENSION) && input->text->line.text.at[0] == 3)) {
        ARRAY_PUSH(anchors, memory_string(path));
    } else if (ends_with(path, DEFINITIONS_EXTENSION)) {
        add_anchor_beside(&anchors, path, DEFINITIONS_EXTENSION);
    }
    return anchors;
}

static bool probe(const struct import_input *input)
{
    path_list anchors = find_anchors(input);
    bool found = anchors.count > 0;
    path_list_free(&anchors);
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
    path_list anchors = find_anchors(input);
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
    path_list_free(&anchors);
    return trace;
}

const struct import_format otf2_import = {
    .name = "otf2",
    .summary = "an OTF2 archive",
    .reads_folders = true,
    .probe = probe,
    .load = load,
};
