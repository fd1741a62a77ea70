#include "import/replay/platform/document.h"

#include "import/replay/platform/tidy.h"
#include "import/replay/setting_keys.h"
#include "import/text/source.h"

#include <inttypes.h>
#include <libxml/parser.h>
#include <stdlib.h>

/* Its tree takes about ten times as much memory. */
enum { LARGEST_DOCUMENT = 256 << 20 };

static void fail_at(struct document *document, uint64_t line, struct slice message)
{
    if (!document->failed)
        error_set(document->err, "%s:%" PRIu64 ": %.*s",
                  path_display_name(builder_file(document->builder, document->file)), line,
                  (int)message.length, message.at);
    document->failed = true;
}

/* libxml2 itself remembers only the last error, which is seldom the cause. */
static void keep_first_error(void *context, xmlError *error)
{
    struct document *document = context;
    struct slice message = slice_of(error->message ? error->message : "malformed XML");
    if (error->level >= XML_ERR_FATAL)
        fail_at(document, (uint64_t)error->line + document->skipped_lines,
                slice_take_until(&message, '\n'));
}

static xmlParserInput *refuse_to_load(const char *url, const char *id, xmlParserCtxt *context)
{
    (void)url, (void)id, (void)context;
    return NULL;
}

static bool read_text(struct document *document, const char *path, struct buffer *text)
{
    struct source source;
    bool opened = source_open(&source, path, document->err);
    if (opened && !source_is_text(&source))
        opened = source_refuse(&source, document->err);
    if (opened && !source_is_xml(&source))
        fail_at(document, source.line.number, slice_of("expected XML"));
    document->skipped_lines = source.line.number - 1;
    for (bool more = opened && !document->failed; more;
         more = !document->failed && source_next(&source, document->err)) {
        buffer_add(text, slice_trimmed(source.line.text));
        buffer_add_byte(text, '\n');
        if (text->length > LARGEST_DOCUMENT)
            fail_at(document, source.line.number,
                    slice_of("the file is beyond the limit of 256 MiB"));
    }
    if (opened && !document->failed && source.status != INPUT_END)
        document->failed = !source_blame(&source, document->err);
    document->failed |= !opened;
    source_close(&source);
    return !document->failed;
}

static void parse(struct document *document, struct slice text)
{
    struct buffer tidied = {0};
    tidy_xml(&tidied, text);
    xmlSetExternalEntityLoader(refuse_to_load);
    xmlSetStructuredErrorFunc(document, (xmlStructuredErrorFunc)keep_first_error);
    document->tree = xmlReadMemory(buffer_text(&tidied), (int)tidied.length, NULL, NULL,
                                   XML_PARSE_NONET | XML_PARSE_BIG_LINES);
    xmlSetStructuredErrorFunc(NULL, NULL);
    buffer_free(&tidied);
}

xmlNode *document_open(struct document *document, const char *path, struct builder *builder,
                       struct error *err)
{
    *document =
        (struct document){.builder = builder, .file = builder_add_file(builder, path), .err = err};
    struct buffer text = {0};
    if (read_text(document, path, &text))
        parse(document, buffer_slice(&text));
    buffer_free(&text);
    xmlNode *root = document->tree ? xmlDocGetRootElement(document->tree) : NULL;
    if (!root)
        fail_at(document, 1, slice_of("malformed XML"));
    else if (!element_is(root, "platform"))
        document_fail(document, root, "expected <platform>");
    return document->failed ? NULL : root;
}

void document_close(struct document *document)
{
    ARRAY_EACH (text, document->texts)
        xmlFree(*text);
    ARRAY_FREE(document->texts);
    xmlFreeDoc(document->tree);
}

struct origin document_origin(const struct document *document, const xmlNode *element)
{
    return origin_line(document->file, (uint64_t)xmlGetLineNo(element) + document->skipped_lines);
}

void document_fail(struct document *document, const xmlNode *element, const char *format, ...)
{
    struct buffer text = {0};
    va_list arguments;
    buffer_printf(&text, "<%s>: ", element->name);
    va_start(arguments, format);
    buffer_vprintf(&text, format, arguments);
    va_end(arguments);
    fail_at(document, document_origin(document, element).number, buffer_slice(&text));
    buffer_free(&text);
}

void document_distort(struct document *document)
{
    builder_set_note(document->builder, NOTE_DISTORTED,
                     slice_of("a part of the platform that changes the times is not modelled"));
}

void document_skip(struct document *document, const xmlNode *element)
{
    builder_explain(document->builder, ANOMALY_NOT_MODELLED, document_origin(document, element),
                    "<%s> is not modelled, and is left out", element->name);
    if (xmlStrEqual(element->name, (const xmlChar *)"trace_connect"))
        document_distort(document);
}

void document_skip_property(struct document *document, xmlNode *prop)
{
    const char *id = document_text(document, prop, "id", "");
    const struct setting_key *key = setting_key_find(slice_of(id));
    if (key && key->kind != SETTING_NO_EFFECT && strchr(id, '/'))
        builder_explain(
            document->builder, ANOMALY_NOT_MODELLED, document_origin(document, prop),
            "the setting %.60s has no effect on a <%s>, as under smpirun; give it in <config>", id,
            prop->parent->name);
}

static bool is_empty(const xmlAttr *attribute)
{
    const xmlNode *value = attribute->children;
    return !value || (!value->next && value->content && value->content[0] == '\0');
}

void document_skip_attributes(struct document *document, const xmlNode *element)
{
    for (const xmlAttr *attribute = element->properties; attribute; attribute = attribute->next) {
        if (attribute->_private || is_empty(attribute))
            continue;
        builder_explain(document->builder, ANOMALY_NOT_MODELLED, document_origin(document, element),
                        "the attribute %s of <%s> is not modelled, and is left out",
                        attribute->name, element->name);
        if (xmlStrstr(attribute->name, (const xmlChar *)"_file")) /* a profile */
            document_distort(document);
    }
}

const char *document_text(struct document *document, xmlNode *element, const char *name,
                          const char *fallback)
{
    xmlChar *text = xmlGetNoNsProp(element, (const xmlChar *)name);
    if (text) {
        xmlHasProp(element, (const xmlChar *)name)->_private = document;
        ARRAY_PUSH(document->texts, text);
        return (const char *)text;
    }
    if (!fallback)
        document_fail(document, element, "the attribute %s is missing", name);
    return fallback ? fallback : "";
}

void document_refuse_value(struct document *document, xmlNode *element, const char *name,
                           const char *format, ...)
{
    const char *text = document_text(document, element, name, "");
    struct buffer expected = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&expected, format, arguments);
    va_end(arguments);
    document_fail(document, element, "%s=\"%.60s\" should %s%s", name, text, buffer_text(&expected),
                  units_name_stray_character(slice_of(text)).text);
    buffer_free(&expected);
}

double document_quantity(struct document *document, xmlNode *element, const char *name,
                         enum quantity quantity, const char *fallback)
{
    const char *text = document_text(document, element, name, fallback);
    double value = 0;
    if (fallback && text[0] == '\0')
        return 0;
    if (!units_parse(slice_of(text), quantity, &value) || value < 0 ||
        (value == 0 && quantity != SECONDS && !fallback))
        document_refuse_value(document, element, name, "be %s", units_example(quantity));
    return value;
}

int64_t document_integer(struct document *document, xmlNode *element, const char *name,
                         const char *fallback)
{
    const char *text = document_text(document, element, name, fallback);
    int64_t value = 0;
    if (!units_parse_whole(slice_of(text), &value))
        document_refuse_value(document, element, name, "be a whole number");
    double meant = (double)value;
    if (!document->failed && decimal_parse_real(slice_trimmed(slice_of(text)), &meant) &&
        meant != (double)value)
        builder_explain(document->builder, ANOMALY_NOT_MODELLED, document_origin(document, element),
                        "%s=\"%.60s\" counts as %d, as under smpirun", name, text, (int)value);
    return document->failed ? 0 : value;
}

int document_choice(struct document *document, xmlNode *element, const char *name,
                    const char *words, const char *fallback)
{
    const char *text = document_text(document, element, name, fallback);
    struct slice rest = slice_of(words);
    for (int index = 0; rest.length > 0; index++)
        if (slice_is(slice_take_until(&rest, '|'), text))
            return index;
    document_fail(document, element, "%s=\"%.60s\" is not modelled; it takes %s", name, text,
                  words);
    return 0;
}
