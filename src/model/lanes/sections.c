#include "model/lanes/sections.h"

static void code_distortion(struct coder *c)
{
    code_optional_name(c, &c->trace->distortion);
}

static void code_region_kinds(struct coder *c)
{
    ARRAY_EACH (value, c->trace->values) {
        CODE_NUMBER(c, value->region.paradigm, 0, UINT8_MAX);
        CODE_NUMBER(c, value->region.role, 0, UINT8_MAX);
    }
}

static void code_intercommunicators(struct coder *c)
{
    ARRAY_EACH (communicator, c->trace->mpi->communicators)
        CODE_BELOW(c, communicator->first_group, MAX(communicator->member_count, 1U));
}

static void code_unstated_sends(struct coder *c)
{
    CODE_FLAG(c, c->trace->mpi->lacks_send_requests);
}

static void code_plain_gaps(struct coder *c)
{
    CODE_FLAG(c, c->trace->has_plain_gaps);
}

static void code_collective_sizes(struct coder *c)
{
    ARRAY_EACH (details, c->trace->mpi->details) {
        CODE_FLAG(c, details->has_sizes);
        CODE_NUMBER(c, details->bytes[SEND], 0, INT64_MAX);
        CODE_NUMBER(c, details->bytes[RECEIVE], 0, INT64_MAX);
    }
}

static void code_call_peers(struct coder *c)
{
    ARRAY_EACH (details, c->trace->mpi->details) {
        CODE_NUMBER(c, details->peer.role, 0, PEER_ROLES - 1);
        CODE_NUMBER(c, details->peer.rank, NO_RANK, INT32_MAX);
        CODE_NUMBER(c, details->peer.tag, -1, INT32_MAX);
    }
}

static void code_sampled_lines(struct coder *c)
{
    struct mpi_records *mpi = c->trace->mpi;
    if (!coder_expect(c, !mpi->sampled_lines.at))
        return;
    CODE_COUNT(c, mpi->sampled_lines);
    ARRAY_EACH (line, mpi->sampled_lines) {
        CODE_BELOW(c, line->function, c->trace->values.count);
        CODE_BELOW(c, line->site, mpi->sites.count);
        CODE_U32(c, line->count);
    }
}

static void code_source_hashes(struct coder *c)
{
    struct mpi_records *mpi = c->trace->mpi;
    if (!coder_expect(c, !mpi->source_hashes.at))
        return;
    CODE_COUNT(c, mpi->source_hashes);
    ARRAY_EACH (source, mpi->source_hashes) {
        code_name_id(c, &source->file);
        CODE_NUMBER(c, source->hash, INT64_MIN, INT64_MAX);
    }
}

static const struct {
    const char *name;
    void (*code)(struct coder *c);
} sections[] = {
    {"distortion", code_distortion},
    {"region kinds", code_region_kinds},
    {"intercommunicators", code_intercommunicators},
    {"plain gaps", code_plain_gaps},
    {"collective sizes", code_collective_sizes},
    {"call peers", code_call_peers},
    {"sampled lines", code_sampled_lines},
    {"source hashes", code_source_hashes},
    {"unstated sends", code_unstated_sends},
};

static void write_sections(struct coder *c)
{
    for (size_t i = 0; i < COUNT_OF(sections); i++) {
        struct coder section = {.trace = c->trace};
        sections[i].code(&section);
        code_bytes(c, slice_of(sections[i].name));
        code_bytes(c, buffer_slice(&section.text));
        buffer_free(&section.text);
    }
}

static void read_section(struct coder *c)
{
    struct slice name = code_bytes(c, (struct slice){0});
    struct coder section = {
        .trace = c->trace, .is_reading = true, .unread = code_bytes(c, (struct slice){0})};
    for (size_t i = 0; i < COUNT_OF(sections); i++)
        if (slice_equals(name, slice_of(sections[i].name)))
            sections[i].code(&section);
    coder_expect(c, !section.has_failed);
    buffer_free(&section.text);
}

void code_sections(struct coder *c)
{
    if (!c->is_reading)
        write_sections(c);
    while (c->is_reading && !c->has_failed && c->unread.length > 0)
        read_section(c);
}
