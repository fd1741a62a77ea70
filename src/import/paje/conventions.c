#include "import/paje/conventions.h"

#include "import/producers/simgrid.h"
#include "model/subset.h"

#include <stdio.h>

/* The first producer that names itself counts, but a later sign may say which of its tools it is.
 */
static bool adopt(struct authorship *producer, const struct producer *tool, struct slice version)
{
    const char *known = producer->tool->name;
    if (tool == &unknown_producer ||
        (known && !(tool->mark_is_tag && strcmp(known, tool->name) == 0)))
        return false;
    producer->tool = tool;
    producer->unit = tool->unit;
    if (tool->name)
        snprintf(producer->name, sizeof producer->name, "%s%s%.*s", tool->name,
                 version.length ? " " : "", (int)version.length, version.at);
    return true;
}

static void read_subset_mark(struct authorship *producer, struct slice rest)
{
    rest = slice_trimmed(rest);
    decimal_take_digits(&rest, &producer->subset_version);
    rest = slice_trimmed(rest);
    if (slice_skip(&rest, SUBSET_UNIT))
        time_unit_parse(slice_trimmed(rest), &producer->unit);
}

/* Only SimGrid's sign is followed by a version. */
void producer_read_comment(struct authorship *producer, struct slice comment)
{
    enum { LONGEST_VERSION = 16 };
    comment = slice_trimmed(comment);
    const struct producer *tool = producer_by_start(SIGN_COMMENT, &comment);
    struct slice version = {comment.at, 0};
    while (version.length < MIN(comment.length, (size_t)LONGEST_VERSION) &&
           strchr("0123456789.", comment.at[version.length]))
        version.length++;
    int64_t major = 0;
    int64_t minor = 0;
    bool is_adopted = adopt(producer, tool, version);
    if (tool->is_ranklane)
        read_subset_mark(producer, comment);
    else if (is_adopted && decimal_take_digits(&version, &major) && slice_skip(&version, ".") &&
             decimal_take_digits(&version, &minor))
        producer->simgrid_version = major * 1000 + minor;
}

static bool names_type(const char *sign, void *context)
{
    const struct naming *type = context;
    return slice_equals(type->identifier, slice_of(sign)) ||
           slice_equals(type->name, slice_of(sign));
}

void producer_read_type(struct authorship *producer, struct naming type)
{
    adopt(producer, producer_find(SIGN_TYPE, names_type, &type), slice_of(""));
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
