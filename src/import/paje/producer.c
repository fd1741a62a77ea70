#include "import/paje/producer.h"

#include "import/producers/simgrid.h"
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
        int64_t major = 0;
        int64_t minor = 0;
        if (decimal_take_digits(&version, &major) && slice_skip(&version, ".") &&
            decimal_take_digits(&version, &minor))
            producer->simgrid_version = major * 1000 + minor;
    } else if (slice_skip(&comment, "This file was generated using tau2paje")) {
        set_name(producer, "Akypuera", slice_of(""));
        producer->mark_is_tag = true;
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
        enum time_unit unit;
        bool pushes_first;
    } signs[] = {
        {.word = "MPIP", .producer = "StarPU", .unit = UNIT_MS},
        {.word = "MPI Program", .producer = "StarPU", .unit = UNIT_MS},
        {.word = "Memory Node", .producer = "StarPU", .unit = UNIT_MS},
        {.word = "CT_Program", .producer = "EZTrace", .unit = UNIT_MS},
        {.word = "ST_Thread", .producer = "EZTrace", .unit = UNIT_MS},
        {.word = "CT_Appli", .producer = "PaRSEC", .unit = UNIT_US},
        {.word = "Task Manager", .producer = "Netgen", .unit = UNIT_MS, .pushes_first = true},
    };
    for (size_t i = 0; i < COUNT_OF(signs) && producer->name[0] == '\0'; i++) {
        struct slice word = slice_of(signs[i].word);
        if (slice_equals(type.identifier, word) || slice_equals(type.name, word)) {
            set_name(producer, signs[i].producer, slice_of(""));
            producer->unit = signs[i].unit;
            producer->pushes_first = signs[i].pushes_first;
        }
    }
}

static int64_t simgrid_tag(struct slice text)
{
    struct simgrid_key key;
    return simgrid_split_key(text, &key) && key.tag != SIMGRID_ANY_TAG ? key.tag : NO_NUMBER;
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

static void take_size_from_value(const struct builder *builder, struct link_label *label)
{
    int64_t bytes;
    struct slice value = slice_of(builder_value(builder, label->value)->name);
    if (decimal_parse(value, 0, &bytes) == DECIMAL_OK && bytes >= 0)
        label->bytes = bytes;
}

/* Its link types are HW-COM-ROOT, SW-COM-NODE and so on. */
static bool is_of_prv2paje(const char *type)
{
    struct slice name = slice_of(type);
    return slice_skip(&name, "HW-COM-") || slice_skip(&name, "SW-COM-");
}

enum key_content producer_explain_link(const struct builder *builder, struct link_label *label)
{
    const char *type = builder_type(builder, label->type)->name;
    const char *value = builder_value(builder, label->value)->name;
    if (strcmp(value, "topology") == 0 || strcmp(value, "G") == 0) {
        label->role = LINK_EDGE;
    } else if (strcmp(type, SIMGRID_LINK_TYPE) == 0) {
        return label->tag == NO_NUMBER ? KEY_HAS_TAG : KEY_IS_OPAQUE;
    } else if (strcmp(type, "MIGRATE_LINK") == 0) {
        label->role = LINK_MIGRATION;
    } else if (strcmp(type, ONE_SIDED_TYPE) == 0) {
        label->role = strcmp(value, ONE_SIDED_GET) == 0 ? LINK_GET : LINK_PUT;
    } else if (strncmp(value, "src=", strlen("src=")) == 0) {
        label->tag = eztrace_number(value, "tag=", 16);
        label->bytes = eztrace_number(value, "len=", 10);
    } else if (is_of_prv2paje(type)) {
        take_size_from_value(builder, label);
    } else {
        return KEY_MAY_BE_STARPU;
    }
    return KEY_IS_OPAQUE;
}

void producer_explain_key(const struct builder *builder, enum key_content content, struct slice key,
                          struct link_label *label)
{
    if (content == KEY_HAS_TAG) {
        label->tag = simgrid_tag(key);
    } else if (content == KEY_MAY_BE_STARPU &&
               (slice_skip(&key, "com_") || slice_skip(&key, "mpicom_"))) {
        take_size_from_value(builder, label);
    }
}
