/* The header of an exported Paje file, and the text of its records. */
#pragma once

#include "model/trace.h"

/* Record ids. A record with user fields has the id PLAIN_RECORDS + their schema. */
enum paje_record {
    /* The ids below FIELD_OWNERS are those of the field owners. */
    RECORD_DESTROY = FIELD_OWNERS,
    RECORD_SIZED_START,  /* of a link, with a size */
    RECORD_TAGGED_START, /* and with a tag before that */
    RECORD_VALUE,
    RECORD_PLAIN_VALUE, /* without a colour */
    RECORD_TYPE,        /* plus the kind of type */
    RECORD_COLORED_VARIABLE_TYPE = RECORD_TYPE + TYPE_LINK + 1,
    PLAIN_RECORDS
};

struct syntax {
    const struct trace *trace;
    struct buffer *text;
    uint64_t altered; /* texts that Paje cannot hold as they are */
};

void syntax_first_lines(struct syntax *out);
void syntax_define_records(struct syntax *out);

void syntax_begin(struct syntax *out, uint32_t record_id);
void syntax_number(struct syntax *out, int64_t number);
void syntax_text(struct syntax *out, const char *text);
void syntax_color(struct syntax *out, uint32_t rgb);

/* The id and time of a record that will end with these fields. */
void syntax_begin_timed(struct syntax *out, uint32_t record_id, time_ns at, uint32_t fields);

/* Adds the user fields, if any, and the line's end. */
void syntax_end(struct syntax *out, uint32_t fields);
