#include "export/paje/fact_comments.h"

#include "base/text.h"
#include "model/query/site.h"
#include "model/subset.h"

static void begin(struct syntax *out, const char *word)
{
    buffer_add_text(out->text, FACT_MARK " ");
    buffer_add_text(out->text, word);
}

static void add_numbered(struct syntax *out, const char *word, uint64_t number)
{
    begin(out, word);
    syntax_number(out, (int64_t)number);
}

static void end(struct syntax *out)
{
    buffer_add_byte(out->text, '\n');
}

static void add_sentence(struct syntax *out, const char *word, const char *text)
{
    begin(out, word);
    buffer_add_byte(out->text, ' ');
    text_add_clean(out->text, slice_of(text));
    end(out);
}

void comment_on_file(struct syntax *out, const struct call_marks *facts)
{
    const struct trace *trace = out->trace;
    struct buffer text = {0};
    for (enum note note = 0; note < NOTES; note++)
        if (selection_note(&text, facts->kept.selection, note))
            add_sentence(out, note_word(note), buffer_text(&text));
    buffer_free(&text);
    for (size_t i = 0; trace_stated_caveat(trace, i); i++)
        add_sentence(out, FACT_CAVEAT, trace_stated_caveat(trace, i));
    if (trace_must_state_plain_gaps(trace)) {
        begin(out, FACT_PLAIN_GAPS);
        end(out);
    }
    if (trace_has_request_records(trace)) {
        begin(out, FACT_REQUESTS);
        end(out);
    }
    if (trace_lacks_send_requests(trace)) {
        begin(out, FACT_UNSTATED_SENDS);
        end(out);
    }
    for (uint32_t id = 0; id < trace_communicator_count(trace); id++) {
        begin(out, FACT_COMMUNICATOR);
        syntax_text(out, trace_communicator_name(trace, id));
        for (uint32_t i = 0; i < trace_communicator(trace, id).member_count; i++)
            syntax_number(out, trace_communicator_member(trace, id, i));
        end(out);
        if (trace_communicator(trace, id).first_group > 0) {
            add_numbered(out, FACT_FIRST_GROUP, trace_communicator(trace, id).first_group);
            end(out);
        }
    }
}

static void add_source(struct syntax *out, const char *file, uint32_t line)
{
    if (file) {
        syntax_text(out, file);
        syntax_number(out, line);
    }
}

void comment_on_value(struct syntax *out, const struct value *value)
{
    if (value->region.paradigm != 0 || value->region.role != 0) {
        add_numbered(out, FACT_REGION, value->region.paradigm);
        syntax_number(out, value->region.role);
        end(out);
    }
    bool is_frame = value->role == VALUE_FUNCTION || value_is_tracer(value);
    if (!is_frame && value->role != VALUE_COMPUTING)
        return;
    begin(out, is_frame ? FACT_FUNCTION : FACT_COMPUTING);
    add_source(out, value->source_file, value->source_line);
    end(out);
}

static void add_or_unknown(struct syntax *out, int64_t number, bool is_known)
{
    if (is_known)
        syntax_number(out, number);
    else
        syntax_text(out, FACT_UNKNOWN);
}

/* A state that came with user fields has its site and root in those, unless further facts replace
 * them. */
static void add_details(struct syntax *out, const struct state *state, struct call_details details)
{
    bool has_own_facts = (state->opening == NO_ID || details.peer.role != PEER_NONE) &&
                         (details.site != NO_ID || details.root != NO_RANK);
    if (!has_own_facts && details.communicator == NO_ID)
        return;
    begin(out, FACT_CALL);
    add_or_unknown(out, details.communicator, details.communicator != NO_ID);
    add_or_unknown(out, details.root, details.root != NO_RANK);
    if (details.site != NO_ID) {
        struct site site = site_stated_for(out->trace, state->ref);
        add_source(out, site.file, site.line);
    }
    end(out);
}

void comment_on_call(struct syntax *out, const struct call_marks *facts, const struct state *state)
{
    struct call_details details = exported_details(facts, state->ref);
    add_details(out, state, details);
    if (details.has_sizes) {
        add_numbered(out, FACT_SIZES, (uint64_t)details.bytes[SEND]);
        syntax_number(out, details.bytes[RECEIVE]);
        end(out);
    }
    if (details.peer.role != PEER_NONE) {
        add_numbered(out, FACT_PEER, details.peer.role);
        add_or_unknown(out, details.peer.rank, details.peer.rank != NO_RANK);
        add_or_unknown(out, details.peer.tag, details.peer.tag >= 0);
        end(out);
    }
    struct index_range marks = call_marks_of(facts, state->ref);
    for (size_t i = marks.first; i < marks.last; i++) {
        struct call_mark mark = facts->marks.at[i];

        add_numbered(out,
                     mark.kind == POSTS_RECEIVE || mark.kind == POSTS_COLLECTIVE ? FACT_POSTS
                                                                                 : FACT_COMPLETES,
                     mark_request_number(mark));
        end(out);
    }
}

void comment_on_link(struct syntax *out, const struct call_marks *facts, uint32_t link,
                     enum side side)
{
    const struct link_label *label =
        trace_label(out->trace, trace_link(out->trace, link).half[side].label);
    struct request request;
    if (label->communicator != NO_ID) {
        add_numbered(out, FACT_ON, label->communicator);
        end(out);
    }
    if (label->inferred && label->fields == NO_ID) {
        begin(out, FACT_REPAIRED);
        end(out);
    }
    if (kept_request(&facts->kept, link, side, &request)) {
        add_numbered(out, FACT_REQUEST, message_request_number(link, side));
        if (side == SEND && !request.unknown_protocol)
            syntax_text(out, request.needs_receiver ? PROTOCOL_RENDEZVOUS : PROTOCOL_EAGER);
        end(out);
    }
}
