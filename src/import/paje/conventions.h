/* What the tools that write Paje mean by it, beyond the format itself. */
#pragma once

#include "import/paje/symbols.h"
#include "import/producers/producers.h"

/* What a file has shown of its producer so far. */
struct authorship {
    const struct producer *tool;
    char name[48]; /* with its version; empty if unknown */
    enum time_unit unit;
    int64_t simgrid_version; /* 3032 for 3.32; 0 if unknown */
    int64_t subset_version;  /* 0 unless the file is one of our own exports */
};

void producer_read_comment(struct authorship *producer, struct slice comment);

/* Some producers are known only by the types they define. */
void producer_read_type(struct authorship *producer, struct naming type);

enum key_content { KEY_IS_OPAQUE, KEY_HAS_TAG, KEY_MAY_BE_STARPU };

/* Complete a link's role, tag and size: first from its type and value, and then from its key. */
enum key_content producer_explain_link(const struct builder *builder, struct link_label *label);
void producer_explain_key(const struct builder *builder, enum key_content content, struct slice key,
                          struct link_label *label);
