/* What each import format provides. import/formats.c lists them. */
#pragma once

#include "import/import.h"
#include "import/text/source.h"
#include "model/build/builder.h"

struct import_input {
    struct paths paths;
    /* The one file, open at its first line that is no comment. It is NULL for a folder or several
     * files. A binary format can go by the path instead. */
    struct source *text;
};

struct import_format {
    const char *name;    /* as `info` prints it */
    const char *summary; /* for --help: "a Paje file" */
    bool reads_folders, can_be_followed;
    bool has_no_mark; /* so its probe can take another format for it */
    /* Whether the input is of this format. It must not read on in `text`. */
    bool (*probe)(const struct import_input *input);
    /* NULL on failure, with a message that starts with a file's name. */
    struct trace *(*load)(const struct import_input *input, const struct import_options *options,
                          struct error *err);
};

/* Has the builder keep its trace as the options say, and returns it. */
struct builder *import_set_up(struct builder *builder, const struct import_options *options);

/* Reports a source that ended because it is cut off or damaged, and returns whether it did. `fault`
 * is what it said then. */
bool import_note_fault(struct builder *builder, uint32_t file, const struct source *source,
                       const struct error *fault);

/* It ends with NULL. */
extern const struct import_format *const import_formats[];

/* The first format whose probe accepts the input, or NULL. */
const struct import_format *import_format_of(const struct import_input *input);
