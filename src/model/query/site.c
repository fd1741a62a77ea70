#include "model/query/site.h"

static const struct value *function_around(const struct trace *trace, struct state_ref state)
{
    struct state_ref call = trace_call_around(trace, state);
    struct state_ref parent = trace_state_parent(trace, state_exists(call) ? call : state);
    const struct value *value =
        state_exists(parent) ? trace_value(trace, trace_state_value(trace, parent)) : NULL;
    return value && value->role == VALUE_FUNCTION ? value : NULL;
}

static uint32_t own_line(const struct trace *trace, struct state_ref state)
{
    return (uint32_t)table_get(&trace_level(trace, state.level)->states, state.index, STATE_LINE);
}

bool site_has_own_line(const struct trace *trace, struct state_ref state)
{
    return own_line(trace, state) != NO_ID;
}

uint32_t site_shared_id(const struct trace *trace, struct state_ref state)
{
    return trace_site_count(trace) == 0 || site_has_own_line(trace, state)
               ? NO_ID
               : trace_call_details(trace, state).site;
}

struct site site_stated_for(const struct trace *trace, struct state_ref state)
{
    uint32_t id = trace_call_details(trace, state).site;
    if (id == NO_ID)
        return (struct site){0};
    struct stated_site stated = trace_stated_site(trace, id);
    uint32_t line = own_line(trace, state);
    return (struct site){.file = trace_name(trace, stated.file),
                         .line = line != NO_ID ? line : stated.line};
}

struct site site_of(const struct trace *trace, struct state_ref state)
{
    const struct value *value = trace_value(trace, trace_state_value(trace, state));
    if (value->role == VALUE_FUNCTION)
        return (struct site){
            .function = value->name, .file = value->source_file, .line = value->source_line};

    const struct value *function = function_around(trace, state);
    struct site site = site_stated_for(trace, state);
    if (function) { /* its own line would be taken for that of the call */
        site.function = function->name;
        site.file = site.file ? site.file : function->source_file;
    }
    return site;
}

struct site site_of_work(const struct trace *trace, uint32_t function)
{
    const struct value *value = trace_value(trace, function);
    struct site site = {value->name, value->source_file, value->source_line};
    uint32_t most = 0;
    for (size_t i = 0; trace_sampled_line(trace, i); i++) {
        struct sampled_line line = *trace_sampled_line(trace, i);
        if (line.function != function || line.count <= most)
            continue;
        most = line.count;
        site.file = trace_name(trace, trace_stated_site(trace, line.site).file);
        site.line = trace_stated_site(trace, line.site).line;
    }
    return site;
}

bool function_encloses(const struct trace *trace, uint32_t function, struct state_ref state)
{
    uint32_t wanted = trace_value(trace, function)->display_id;
    while (state_exists(state) &&
           trace_value(trace, trace_state_value(trace, state))->display_id != wanted)
        state = trace_state_parent(trace, state);
    return state_exists(state);
}

struct site site_to_show(const struct trace *trace, struct state_ref state)
{
    uint32_t value = trace_state_value(trace, state);
    return trace_value(trace, value)->role == VALUE_FUNCTION ? site_of_work(trace, value)
                                                             : site_of(trace, state);
}

bool trace_has_sources(const struct trace *trace)
{
    for (uint32_t id = 0; id < trace_site_count(trace); id++)
        if (site_has_source(
                (struct site){.file = trace_name(trace, trace_stated_site(trace, id).file)}))
            return true;
    ARRAY_EACH (id, trace->used_values)
        if (trace_value(trace, *id)->source_file)
            return true;
    return false;
}

/* An operator's brackets are no template's, and nor are those of a name without scopes. */
void add_brief_name(struct buffer *out, const char *name)
{
    size_t start = out->length;
    size_t scopes[2] = {start, start}; /* where the last two begin */
    bool has_templates = strstr(name, "::") && !strstr(name, "operator");
    int depth = 0;
    for (const char *at = name; *at; at++) {
        depth += has_templates && *at == '<';
        if (depth == 0)
            buffer_add_byte(out, *at);
        if (depth == 0 && at > name && at[-1] == ':' && *at == ':') {
            scopes[0] = scopes[1];
            scopes[1] = out->length;
        }
        depth -= depth > 0 && *at == '>';
    }
    if (scopes[0] > start) {
        memmove(out->at + start, out->at + scopes[0], out->length - scopes[0] + 1);
        out->length -= scopes[0] - start;
    }
}

void site_add_text(struct buffer *out, struct site site, enum site_style style)
{
    if (site.function)
        (style == SITE_BRIEF ? add_brief_name : buffer_add_text)(out, site.function);
    if (!site.file || (style == SITE_BRIEF && site.function &&
                       (!site_has_source(site) || strstr(site.function, basename(site.file)))))
        return;
    buffer_add_text(out, site.function ? " (" : "");
    buffer_add_text(out, style == SITE_WHOLE_PATH ? site.file : basename(site.file));
    if (site.line > 0) {
        buffer_add_byte(out, ':');
        decimal_add(out, site.line, 0, 0);
    }
    buffer_add_text(out, site.function ? ")" : "");
}

unsigned site_match(const struct filter *filter, const char *name, struct site site,
                    struct error *err)
{
    struct buffer text = {0};
    unsigned match = SITE_MATCH_WANTED;
    site_add_text(&text, site, SITE_WHOLE_PATH);
    ARRAY_EACH (term, filter->terms) {
        bool found = false;
        if (term->kind != TERM_OP && term->kind != TERM_SITE)
            continue;
        if (!pattern_find(term->pattern, term->kind == TERM_OP ? name : buffer_text(&text), &found,
                          err))
            match |= SITE_MATCH_FAILED;
        if (term->negated && found)
            match |= SITE_MATCH_BARRED;
        else if (!term->negated && !found)
            match &= ~(unsigned)SITE_MATCH_WANTED;
    }
    buffer_free(&text);
    return match;
}
