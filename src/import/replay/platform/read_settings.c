/* The <prop> elements: those of <config>, and those that stand on something else. */
#include "import/replay/platform/reader_internal.h"

static const struct setting *add_setting(struct reader *reader, xmlNode *prop,
                                         enum setting_place place)
{
    struct document *document = &reader->document;
    struct slice key = slice_of(document_text(document, prop, "id", NULL));
    struct slice value = slice_of(document_text(document, prop, "value", NULL));
    struct error err;
    const struct setting *setting =
        settings_add(reader->settings, key, value, place, document_origin(document, prop), &err);
    if (!setting)
        document_fail(document, prop, "%s", err.message);
    return setting;
}

void read_config(struct reader *reader, xmlNode *element)
{
    struct document *document = &reader->document;
    EACH_CHILD(prop, document, element)
    {
        struct slice key = slice_trimmed(slice_of(document_text(document, prop, "id", NULL)));
        if (setting_key_find(key))
            add_setting(reader, prop, IN_CONFIG);
        else
            builder_explain(document->builder, ANOMALY_NOT_MODELLED,
                            document_origin(document, prop),
                            "the setting %.*s is unknown, and is left out", SLICE_QUOTED(key));
    }
}

/* OVERHEAD_KINDS if the property is no overhead. Only these exact names count on a host. */
static enum overhead overhead_of(struct document *document, xmlNode *prop)
{
    static const char *const names[] = {
        [OVERHEAD_SEND] = "smpi/os", [OVERHEAD_ISEND] = "smpi/ois", [OVERHEAD_RECEIVE] = "smpi/or"};
    const char *id = document_text(document, prop, "id", "");
    enum overhead kind = OVERHEAD_SEND;
    while (kind < OVERHEAD_KINDS && strcmp(id, names[kind]) != 0)
        kind++;
    return kind;
}

static void read_overhead(struct reader *reader, xmlNode *prop, enum overhead kind,
                          struct node *host)
{
    const struct setting *setting = add_setting(reader, prop, ON_HOST);
    if (!setting)
        return;
    struct platform *platform = reader->platform;
    if (host->overheads == NO_OWN_OVERHEADS) {
        host->overheads = (uint32_t)platform->overheads.count;
        ARRAY_PUSH(platform->overheads, (struct own_overheads){0});
    }
    struct own_overheads *own = &platform->overheads.at[host->overheads];
    own->has[kind] = true;
    own->tables[kind] = (struct size_table){setting->value.rows.at, setting->value.rows.count};
}

void read_children(struct reader *reader, xmlNode *element, struct node *host)
{
    struct document *document = &reader->document;
    EACH_CHILD(child, document, element)
    {
        enum overhead kind = overhead_of(document, child);
        if (!element_is(child, "prop"))
            document_skip(document, child);
        else if (host && kind != OVERHEAD_KINDS)
            read_overhead(reader, child, kind, host);
        else
            document_skip_property(document, child);
    }
}
