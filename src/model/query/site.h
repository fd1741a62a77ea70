/* Where in the program a state comes from. */
#pragma once

#include "model/mpi.h"
#include "model/query/filter.h"

/* Texts are the trace's own, so equal ones have one address. What is unknown is NULL or 0. */
struct site {
    const char *function, *file;
    uint32_t line;
};

/* Of a call: the line that the trace states, and the function around it. Of a function: itself. */
struct site site_of(const struct trace *trace, struct state_ref state);

/* Only the file and line that the trace states for it. */
struct site site_stated_for(const struct trace *trace, struct state_ref state);

static inline bool site_is_known(struct site site)
{
    return site.function || site.file;
}

/* Code without debug information has an offset, such as "+0x2f", in place of its file. */
static inline bool site_has_source(struct site site)
{
    return site.file && site.file[0] != '+';
}

/* Of a function: the line with most of its samples, or else its first. */
struct site site_of_work(const struct trace *trace, uint32_t function);

/* Whether the function, or its namesake, is on the stack above the state. */
bool function_encloses(const struct trace *trace, uint32_t function, struct state_ref state);

/* That for a function, and otherwise the state's own site. */
struct site site_to_show(const struct trace *trace, struct state_ref state);

/* Whether any site of the trace has a source file. */
bool trace_has_sources(const struct trace *trace);

/* Appends "Pair::compute" for "lammps::Pair<float>::compute". */
void add_brief_name(struct buffer *out, const char *name);

/* The last is for sentences: it has a brief name, and no offset or file that the name repeats. */
enum site_style { SITE_WHOLE_PATH, SITE_FILE_NAME, SITE_BRIEF };

/* Appends "solve (cg.c:57)", "solve (cg.c)", "solve" or "cg.c:57", or nothing if it is unknown. */
void site_add_text(struct buffer *out, struct site site, enum site_style style);

enum site_match {
    SITE_MATCH_WANTED = 1, /* all plain terms find it */
    SITE_MATCH_BARRED = 2, /* a negated one does */
    SITE_MATCH_FAILED = 4, /* a pattern ran away */
};

/* What a filter's op and site terms make of a name and its site: bits of that enum. */
unsigned site_match(const struct filter *filter, const char *name, struct site site,
                    struct error *err);

/* The id of the stated site that it shares with other calls, or NO_ID. */
uint32_t site_shared_id(const struct trace *trace, struct state_ref state);

/* Whether its line is that of a replayed action, which no other call shares. */
bool site_has_own_line(const struct trace *trace, struct state_ref state);
