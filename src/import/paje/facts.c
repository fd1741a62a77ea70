#include "import/paje/facts.h"

#include "import/paje/reader.h"
#include "import/producers/spelling.h"
#include "model/subset.h"

/* -1 if the fact has no such number. */
static int32_t number_at(const struct paje *paje, size_t token)
{
    int64_t number;
    bool is_known = token < paje->tokens.count &&
                    decimal_parse(paje->tokens.at[token], 0, &number) == DECIMAL_OK;
    return is_known && number >= 0 && number <= INT32_MAX ? (int32_t)number : -1;
}

static struct stated_facts *pending(struct paje *paje)
{
    struct stated_facts *facts = &paje->facts;
    if (!facts->are_pending) {
        facts->are_pending = true;
        facts->details = NO_CALL_DETAILS;
        facts->is_repaired = false;
        facts->role = VALUE_OTHER;
        facts->region = (struct region_kind){0};
        facts->uses.count = 0;
    }
    return facts;
}

static void expect_requests(struct paje *paje)
{
    builder_guess_no_requests(paje->builder);
}

static void read_unstated_sends(struct paje *paje)
{
    builder_guess_send_requests(paje->builder);
}

static void read_plain_gaps(struct paje *paje)
{
    builder_set_plain_gaps(paje->builder);
}

static void read_communicator(struct paje *paje)
{
    ARRAY(int32_t) ranks = {0};
    for (size_t i = 2; i < paje->tokens.count; i++)
        if (number_at(paje, i) >= 0)
            ARRAY_PUSH(ranks, number_at(paje, i));
    builder_add_communicator(paje->builder, paje->tokens.at[1], ranks.at, (uint32_t)ranks.count);
    paje->facts.communicator_count++;
    ARRAY_FREE(ranks);
}

static void read_first_group(struct paje *paje)
{
    if (paje->facts.communicator_count > 0)
        builder_split_communicator(paje->builder, paje->facts.communicator_count - 1,
                                   (uint32_t)number_at(paje, 1));
}

static void read_region(struct paje *paje)
{
    pending(paje)->region =
        (struct region_kind){(uint8_t)number_at(paje, 1), (uint8_t)number_at(paje, 2)};
}

static void read_function(struct paje *paje)
{
    struct stated_facts *facts = pending(paje);
    facts->role = VALUE_FUNCTION;
    facts->source_line = (uint32_t)MAX(number_at(paje, 2), 0);
    buffer_clear(&facts->source_file);
    if (paje->tokens.count > 1)
        buffer_add(&facts->source_file, paje->tokens.at[1]);
}

static void read_computing(struct paje *paje)
{
    pending(paje)->role = VALUE_COMPUTING;
}

static void read_on(struct paje *paje)
{
    int32_t number = number_at(paje, 1);
    if (number >= 0 && (uint32_t)number >= paje->facts.communicator_count)
        builder_note(paje->builder, ANOMALY_UNDEFINED_ID);
    else if (number >= 0)
        pending(paje)->details.communicator = (uint32_t)number;
}

static void read_call(struct paje *paje)
{
    read_on(paje);
    struct call_details *details = &pending(paje)->details;
    details->root = number_at(paje, 2) >= 0 ? number_at(paje, 2) : NO_RANK;
    if (paje->tokens.count > 3)
        details->site = builder_add_site(paje->builder, paje->tokens.at[3],
                                         (uint32_t)MAX(number_at(paje, 4), 0));
}

static void read_sizes(struct paje *paje)
{
    struct call_details *details = &pending(paje)->details;
    details->has_sizes = true;
    for (enum side side = SEND; side <= RECEIVE; side++)
        if (decimal_parse(paje->tokens.at[1 + side], 0, &details->bytes[side]) != DECIMAL_OK ||
            details->bytes[side] < 0)
            details->bytes[side] = 0;
}

static void read_peer(struct paje *paje)
{
    pending(paje)->details.peer =
        (struct call_peer){(uint32_t)CLAMP(number_at(paje, 1), 0, PEER_ROLES - 1),
                           MAX(number_at(paje, 2), NO_RANK), MAX(number_at(paje, 3), -1)};
}

static void read_repaired(struct paje *paje)
{
    pending(paje)->is_repaired = true;
}

static struct request *use_request(struct paje *paje, struct request_use use)
{
    struct stated_facts *facts = pending(paje);
    uint32_t *place = pair_map_at(&facts->request_of, (uint32_t)number_at(paje, 1), 0);
    if (*place == NO_ID) {
        expect_requests(paje);
        *place = (uint32_t)facts->requests.count;
        ARRAY_PUSH(facts->requests,
                   (struct numbered_request){.request = {.post = NO_STATE, .completion = NO_STATE},
                                             .link = NO_ID});
    }
    use.request = *place;
    ARRAY_PUSH(facts->uses, use);
    return &facts->requests.at[use.request].request;
}

static void read_posts(struct paje *paje)
{
    use_request(paje, (struct request_use){.kind = USE_POSTS});
}

static void read_completes(struct paje *paje)
{
    use_request(paje, (struct request_use){.kind = USE_COMPLETES});
}

static void read_request(struct paje *paje)
{
    struct request *request = use_request(paje, (struct request_use){.kind = USE_LINK});
    request->unknown_protocol = paje->tokens.count < 3;
    request->needs_receiver =
        !request->unknown_protocol && slice_is(paje->tokens.at[2], PROTOCOL_RENDEZVOUS);
}

/* The commonest come first. */
static const struct {
    const char *word;
    size_t values; /* at least */
    void (*read)(struct paje *paje);
} kinds[] = {
    {.word = FACT_CALL, .values = 2, .read = read_call},
    {.word = FACT_ON, .values = 1, .read = read_on},
    {.word = FACT_REQUEST, .values = 1, .read = read_request},
    {.word = FACT_POSTS, .values = 1, .read = read_posts},
    {.word = FACT_COMPLETES, .values = 1, .read = read_completes},
    {.word = FACT_SIZES, .values = 2, .read = read_sizes},
    {.word = FACT_PEER, .values = 3, .read = read_peer},
    {.word = FACT_PLAIN_GAPS, .read = read_plain_gaps},
    {.word = FACT_REPAIRED, .read = read_repaired},
    {.word = FACT_FUNCTION, .read = read_function},
    {.word = FACT_COMPUTING, .read = read_computing},
    {.word = FACT_COMMUNICATOR, .values = 1, .read = read_communicator},
    {.word = FACT_UNSTATED_SENDS, .read = read_unstated_sends},
    {.word = FACT_REQUESTS, .read = expect_requests},
    {.word = FACT_FIRST_GROUP, .values = 1, .read = read_first_group},
    {.word = FACT_REGION, .values = 2, .read = read_region},
};

/* A note or a caveat takes the rest of its line as it is. False if the line is neither. */
static bool read_sentence(struct paje *paje, struct slice line)
{
    if (paje->tokens.count < 2)
        return false;
    struct slice word = paje->tokens.at[0];
    struct slice rest = slice_trimmed(slice_from(line, word.length));
    enum note note = 0;
    while (note < NOTES && !slice_is(word, note_word(note)))
        note++;
    if (note < NOTES)
        builder_set_note(paje->builder, note, rest);
    else if (slice_is(word, FACT_CAVEAT))
        builder_add_caveat(paje->builder, rest);
    return note < NOTES || slice_is(word, FACT_CAVEAT);
}

void facts_read(struct paje *paje, struct slice text)
{
    text = slice_trimmed(text);
    tokens_split(&paje->tokens, text);
    size_t i = 0;
    while (i < COUNT_OF(kinds) &&
           !(paje->tokens.count > kinds[i].values && slice_is(paje->tokens.at[0], kinds[i].word)))
        i++;
    if (i < COUNT_OF(kinds))
        kinds[i].read(paje);
    else if (!read_sentence(paje, text))
        builder_explain(paje->builder, ANOMALY_UNKNOWN_RECORD, paje->origin,
                        "a comment that starts with " FACT_MARK " states no known fact; ignored");
}

void facts_apply_to_value(struct paje *paje, uint32_t value)
{
    struct stated_facts *facts = &paje->facts;
    if (facts->are_pending && facts->role == VALUE_FUNCTION) {
        spell_frame(paje->builder, value);
        builder_set_source(paje->builder, value, buffer_slice(&facts->source_file),
                           facts->source_line);
    } else if (facts->are_pending && facts->role == VALUE_COMPUTING) {
        spell_computing(paje->builder, value);
    }
    if (facts->are_pending)
        builder_set_region_kind(paje->builder, value, facts->region);
    facts->are_pending = false;
}

void facts_apply_to_state(struct paje *paje, struct state_ref state)
{
    struct stated_facts *facts = &paje->facts;
    struct call_details details = facts->details;
    if (details.site != NO_ID || details.communicator != NO_ID || details.root != NO_RANK ||
        details.has_sizes || details.peer.role != PEER_NONE)
        builder_set_call_details(paje->builder, state,
                                 builder_add_call_details(paje->builder, details));
    ARRAY_EACH (use, facts->uses) {
        struct request *request = &facts->requests.at[use->request].request;
        if (use->kind != USE_LINK)
            *(use->kind == USE_POSTS ? &request->post : &request->completion) = state;
    }
    facts->are_pending = false;
}

void facts_apply_to_label(const struct paje *paje, struct link_label *label)
{
    label->communicator = paje->facts.details.communicator;
    label->inferred |= paje->facts.is_repaired;
}

void facts_apply_to_link(struct paje *paje, uint32_t link, enum side side)
{
    struct stated_facts *facts = &paje->facts;
    ARRAY_EACH (use, facts->uses) {
        if (use->kind == USE_LINK) {
            facts->requests.at[use->request].link = link;
            facts->requests.at[use->request].side = side;
        }
    }
    facts->are_pending = false;
}

/* A file that is cut off lacks the last calls of some. */
void facts_finish(struct paje *paje)
{
    struct stated_facts *facts = &paje->facts;
    ARRAY_EACH (each, facts->requests) {
        bool has_post = state_exists(each->request.post);
        bool has_completion = state_exists(each->request.completion);
        each->request.unknown_protocol &= each->side == SEND;
        if (each->link != NO_ID && (each->side == SEND ? has_completion : has_post))
            builder_state_request(paje->builder, each->link, each->side, each->request);
        else if (each->link == NO_ID && has_post && has_completion)
            builder_state_collective_request(paje->builder, each->request);
    }
    ARRAY_FREE(facts->requests);
    ARRAY_FREE(facts->uses);
    pair_map_free(&facts->request_of);
    buffer_free(&facts->source_file);
}
