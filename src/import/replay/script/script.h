/* The lines of a time-independent trace, split but not yet understood: what they mean depends on
 * the dialect and the number of ranks, which are known only when all have been read. */
#pragma once

#include "base/pair_map.h"
#include "import/import.h"
#include "import/replay/script/verbs.h"
#include "import/text/source.h"
#include "import/text/tokens.h"
#include "model/build/builder.h"

struct statement {
    size_t first; /* of its arguments */
    uint32_t count, file, line;
    uint8_t verb;
    bool unterminated;
    bool dropped; /* a receive that nothing could match */
};

struct actor {
    const char *name; /* NULL for a rank that has no line */
    ARRAY(struct statement) statements;
};

/* What a text stands for where it starts a line, and where it follows that. */
struct word {
    uint32_t actor;
    const struct verb *verb;
};

struct script {
    struct builder *builder;
    ARRAY(struct actor) actors;     /* by rank, once settled */
    ARRAY(double) arguments;        /* NAN for one that is a word */
    struct pair_map word_arguments; /* those words, by the two halves of their index */
    struct intern texts;
    ARRAY(struct word) words; /* for each text */
    ARRAY(uint32_t) empty_files;
    size_t action_files; /* the empty ones included */
    struct progress progress;
    int64_t derived_size; /* UNKNOWN_SIZE unless the user gave it */

    uint64_t action_count; /* once validated */
    enum dialect dialect;
    bool has_old_spelling;
    bool counts_doubles;              /* the default type is DOUBLE, not BYTE */
    bool sendrecv_from_one;           /* its partners are numbered from 1 */
    bool waits_from_one;              /* and so are the ranks that a wait names */
    bool is_complete[ACTION_KINDS];   /* some line of this kind has all its optional fields */
    struct pair_map pairs, lost_tags; /* see script_matching_tag */
};

/* Reads the source from its current line to its end. */
bool script_read(struct script *script, struct source *source, struct error *err);
void script_free(struct script *script);

/* The id of the text that an argument holds, or NO_ID if it is a number. */
uint32_t script_word(const struct script *script, const double *argument);

static inline int32_t script_ranks(const struct script *script)
{
    return (int32_t)script->actors.count;
}

static inline const double *script_arguments(const struct script *script,
                                             const struct statement *statement)
{
    static const double none = 0;
    return script->arguments.at ? script->arguments.at + statement->first : &none;
}

static inline enum action_kind statement_kind(const struct statement *statement)
{
    return verbs[statement->verb].kind;
}

static inline struct origin statement_origin(const struct statement *statement)
{
    return origin_line(statement->file, statement->line);
}

/* The error for a reading that the user stopped. Returns false. */
bool script_stopped(const char *path, struct error *err);

/* The steps from reading to replaying, in their order; each is in the file of its name. */

/* `from_index` says that file k belongs to rank k. */
bool script_assign_ranks(struct script *script, bool from_index, struct error *err);
void script_find_cuts(struct script *script);
void script_settle_dialect(struct script *script, enum dialect wanted);
bool script_validate(struct script *script, struct error *err);
void script_balance(struct script *script);

/* The last line of the first rank that has no finalize. */
struct origin script_first_open_end(const struct script *script);

/* Part of settling the dialect. It notes the finding, if that is yes. */
bool script_waits_count_from_one(const struct script *script);

/* The tag to match a message on: its own, or 0 if it has to meet a sendRecv, which loses tags. */
int32_t script_matching_tag(const struct script *script, int32_t source, int32_t destination,
                            int32_t tag);

const char *dialect_name(enum dialect dialect);
