/* What the Paje reader's own files share. */
#pragma once

#include "base/parallel.h"
#include "import/import.h"
#include "import/paje/conventions.h"
#include "import/paje/deferred_pushes.h"
#include "import/paje/definition.h"
#include "import/paje/facts.h"
#include "import/paje/parts.h"
#include "import/preview.h"
#include "import/text/source.h"
#include "import/text/tokens.h"

/* What a state, event or link record says, apart from its time and key. */
struct decoded {
    struct record record;
    uint32_t value;
    uint32_t details;     /* of a call, or NO_ID */
    uint32_t action_line; /* of a call in an exported replay, or 0 */
    uint32_t end;         /* the container of a link's half, which also has what follows */
    enum key_content key_content;
    struct link_label label;
};

/* What the lines of one template mean. The tag of a link may differ from line to line. */
struct cached_record {
    uint32_t generation; /* of the symbols when it was decoded, or 0 */
    enum record_kind kind;
    uint32_t track; /* of a state that is only pushed or popped, or NO_ID */
    struct decoded decoded;
};

struct paje {
    struct import_options options;
    struct previewer previewer;
    struct builder *builder;

    struct symbols symbols;
    struct authorship producer;
    enum time_unit unit;
    bool stopped;      /* by the user */
    bool unit_settled; /* by the first record with a time */

    ARRAY(struct definition) definitions;
    bool defining;          /* the last definition has not ended yet */
    bool has_call_location; /* states carry SimGrid's Fname and Lnumber */

    struct origin origin;
    struct parts parts;
    struct deferred_pushes deferred;
    struct stated_facts facts;

    token_list tokens;       /* of the current line */
    uint32_t definition;     /* of the current record */
    struct pair_map schemas; /* by definition and number of tokens */
    token_list field_values;
    struct line_advice *advice;                               /* to the current source */
    ARRAY(struct cached_record) cached_records[MOST_THREADS]; /* by splitter and template */
};

static inline const struct definition *reader_definition(const struct paje *paje)
{
    return &paje->definitions.at[paje->definition];
}

static inline bool reader_has(const struct paje *paje, enum field_name field)
{
    size_t token = reader_definition(paje)->token_of[field];
    return token > 0 && token < paje->tokens.count;
}

/* Empty if the record has no such field. */
static inline struct slice reader_field(const struct paje *paje, enum field_name field)
{
    return reader_has(paje, field) ? paje->tokens.at[reader_definition(paje)->token_of[field]]
                                   : slice_of("");
}

static inline void reader_settle_unit(struct paje *paje)
{
    if (!paje->unit_settled)
        paje->unit = paje->options.has_unit ? paje->options.unit : paje->producer.unit;
    paje->unit_settled = true;
    if (paje->advice)
        paje->advice->unit = paje->unit;
}

/* Of the current record. */
void reader_decode(struct paje *paje, struct decoded *decoded);
/* Splits the line into `tokens`, and finds its `definition`. */
void reader_split_record(struct paje *paje, struct slice line);

/* Applies the batch's lines from `first` on, without splitting those whose templates are known. It
 * stops at a line that is at all unusual, and returns its place, or the count. `origin` must be
 * that of the line before. */
size_t reader_apply_usual_lines(struct paje *paje, const struct batch *batch, size_t first);

void reader_apply_decoded(struct paje *paje, enum record_kind kind, const struct decoded *decoded,
                          time_ns at, struct slice key);
/* Its type, container and user fields. */
struct record reader_record(struct paje *paje, enum type_kind kind, enum field_owner owner_kind);

/* Reports the current record, which has all its required values, to the builder. */
bool reader_apply_record(struct paje *paje, struct error *err);

/* The current record's user fields. `type` is the record's. */
uint32_t reader_user_fields(struct paje *paje, enum field_owner owner_kind, uint32_t type);
