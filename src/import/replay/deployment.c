/* An actor is known by its function, with its file as the one argument; or by its arguments
 * INSTANCE RANK [FILE [DELAY]]; or by the property `rank`. */
#include "import/replay/placement.h"
#include "import/replay/platform/document.h"

enum { MOST_ARGUMENTS = 4 };

static bool is_number(const char *text)
{
    return text[0] != '\0' && text[strspn(text, "0123456789")] == '\0';
}

static const char *copy_of(struct placement *placement, const char *text)
{
    return text ? arena_copy(&placement->texts, slice_of(text)) : NULL;
}

static void read_actor(struct placement *placement, struct document *document, xmlNode *element)
{
    const char *arguments[MOST_ARGUMENTS] = {0};
    size_t count = 0;
    const char *rank = NULL;
    const char *instance = "";
    double delay = 0;
    EACH_CHILD(child, document, element)
    {
        const char *value = document_text(document, child, "value", "");
        const char *key = document_text(document, child, "id", "");
        if (element_is(child, "argument") && count < MOST_ARGUMENTS)
            arguments[count++] = value;
        else if (element_is(child, "prop"))
            document_skip_property(document, child);
        else if (!element_is(child, "argument"))
            document_skip(document, child);
        rank = strcmp(key, "rank") == 0 ? value : rank;
        instance = strcmp(key, "instance_id") == 0 ? value : instance;
    }
    const char *file = arguments[0];
    if (!rank && count >= 2 && is_number(arguments[1]) &&
        (count == 2 || !is_number(arguments[2]))) {
        instance = arguments[0];
        rank = arguments[1];
        file = arguments[2];
        if (arguments[3] && (!decimal_parse_real(slice_of(arguments[3]), &delay) || delay < 0))
            document_fail(document, element, "the start delay '%.60s' should be a number of flops",
                          arguments[3]);
    }
    if (xmlHasProp(element, (const xmlChar *)"start_time") ||
        xmlHasProp(element, (const xmlChar *)"kill_time")) {
        document_distort(document);
        builder_explain(document->builder, ANOMALY_NOT_MODELLED, document_origin(document, element),
                        "start_time and kill_time are not modelled, and are left out");
    }
    ARRAY_PUSH(
        placement->requests,
        (struct host_request){
            copy_of(placement, document_text(document, element, "host", NULL)),
            copy_of(placement, rank ? rank : document_text(document, element, "function", NULL)),
            copy_of(placement, instance), copy_of(placement, file), 1, delay,
            document_origin(document, element)});
}

bool placement_read_deployment(struct placement *placement, const char *path, struct error *err)
{
    struct document document;
    xmlNode *root = document_open(&document, path, placement->builder, err);
    EACH_CHILD(child, &document, root)
    {
        if (element_is(child, "actor") || element_is(child, "process"))
            read_actor(placement, &document, child);
        else
            document_skip(&document, child);
    }
    if (root && placement->requests.count == 0)
        document_fail(&document, root,
                      "there is no <actor>; if this is a platform, give it with --platform");
    document_close(&document);
    return !document.failed;
}
