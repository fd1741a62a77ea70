#include "import/paje/producer.h"

#include "model/subset.h"

#include <stdio.h>

static void set_name(struct producer *producer, const char *name, struct slice version)
{
    if (producer->name[0] == '\0')
        snprintf(producer->name, sizeof producer->name, "%s%s%.*s", name, version.length ? " " : "",
                 (int)version.length, version.at);
}

void producer_read_comment(struct producer *producer, struct slice comment)
{
    comment = slice_trimmed(comment);
    if (slice_skip(&comment, "This file was generated using SimGrid-")) {
        struct slice version = {comment.at, 0};
        while (version.length < comment.length && version.length < 16 &&
               strchr("0123456789.", comment.at[version.length]))
            version.length++;
        set_name(producer, "SimGrid", version);
    } else if (slice_skip(&comment, "AKY_GIT_VERSION")) {
        set_name(producer, "Akypuera", slice_of(""));
    } else if (slice_skip(&comment, SUBSET_MARK)) {
        set_name(producer, "ranklane", slice_of(""));
        comment = slice_trimmed(comment);
        decimal_take_digits(&comment, &producer->subset_version);
        comment = slice_trimmed(comment);
        if (slice_skip(&comment, SUBSET_UNIT))
            time_unit_parse(slice_trimmed(comment), &producer->unit);
    }
}

void producer_read_type(struct producer *producer, struct naming type)
{
    static const struct {
        const char *word, *producer;
    } in_milliseconds[] = {
        {"MPIP", "StarPU"},        {"MPI Program", "StarPU"}, {"Memory Node", "StarPU"},
        {"CT_Program", "EZTrace"}, {"ST_Thread", "EZTrace"},  {"Task Manager", "Netgen"},
    };
    for (size_t i = 0; i < COUNT_OF(in_milliseconds) && producer->name[0] == '\0'; i++) {
        struct slice word = slice_of(in_milliseconds[i].word);
        if (slice_equals(type.identifier, word) || slice_equals(type.name, word)) {
            set_name(producer, in_milliseconds[i].producer, slice_of(""));
            producer->unit = UNIT_MS;
        }
    }
}

/* From SimGrid 3.14 a key is source_destination_tag_counter. Older ones hold no tag. */
static int64_t simgrid_tag(struct slice key)
{
    enum { ANY_TAG = -444 };
    int64_t number = 0;
    for (int part = 0; part < 3; part++) {
        bool minus = key.length > 0 && key.at[0] == '-';
        key = slice_from(key, minus);
        if (!decimal_take_digits(&key, &number) || key.length == 0 || key.at[0] != '_')
            return NO_NUMBER;
        key = slice_from(key, 1);
        number = minus ? -number : number;
    }
    return number == ANY_TAG ? NO_NUMBER : number;
}

/* EZTrace's value reads "src=0, dest=1, len=800, tag=1f". */
static int64_t eztrace_number(const char *value, const char *name, int base)
{
    const char *found = strstr(value, name);
    if (!found)
        return NO_NUMBER;
    char *end;
    int64_t number = strtoll(found + strlen(name), &end, base);
    return end == found + strlen(name) || number < 0 || number > DECIMAL_LIMIT ? NO_NUMBER : number;
}

void producer_explain_link(const struct trace *trace, struct slice key, struct link_label *label)
{
    const char *type = trace->types.at[label->type].name;
    const char *value = trace->values.at[label->value].name;
    if (strcmp(value, "topology") == 0 || strcmp(value, "G") == 0) {
        label->role = LINK_EDGE;
    } else if (strcmp(type, "MPI_LINK") == 0) {
        label->tag = label->tag != NO_NUMBER ? label->tag : simgrid_tag(key);
    } else if (strcmp(type, "MIGRATE_LINK") == 0) {
        label->role = LINK_MIGRATION;
    } else if (strncmp(value, "src=", strlen("src=")) == 0) {
        label->tag = eztrace_number(value, "tag=", 16);
        label->bytes = eztrace_number(value, "len=", 10);
    } else if (slice_skip(&key, "com_") || slice_skip(&key, "mpicom_")) {
        int64_t bytes; /* StarPU's value is the size */
        if (decimal_parse(slice_of(value), 0, &bytes) == DECIMAL_OK && bytes >= 0)
            label->bytes = bytes;
    }
}
