/* A SimGrid XML file. It is parsed from memory, with no DTD, external entity or network access.
 * The first failure is kept, and the getters then return harmless values. */
#pragma once

#include "import/replay/platform/units.h"
#include "model/build/builder.h"

#include "base/error.h"

#include <libxml/tree.h>

struct document {
    xmlDoc *tree;
    struct builder *builder;
    uint32_t file;
    uint64_t skipped_lines; /* blank ones before the declaration, which XML forbids */
    ARRAY(xmlChar *) texts; /* handed out so far */
    struct error *err;
    bool failed;
};

/* Returns the root, which is a <platform>, or NULL. Close the document either way. */
xmlNode *document_open(struct document *document, const char *path, struct builder *builder,
                       struct error *err);
void document_close(struct document *document);

#define EACH_CHILD(child, document, parent)                                                        \
    for (xmlNode * (child) = xmlFirstElementChild(parent); (child) && !(document)->failed;         \
         (child) = xmlNextElementSibling(child))

static inline bool element_is(const xmlNode *element, const char *name)
{
    return strcasecmp((const char *)element->name, name) == 0;
}

struct origin document_origin(const struct document *document, const xmlNode *element);

void document_fail(struct document *document, const xmlNode *element, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Fails with the attribute's value and what it should do, such as "be a whole number". */
void document_refuse_value(struct document *document, xmlNode *element, const char *name,
                           const char *format, ...) __attribute__((format(printf, 4, 5)));

/* Notes that the element is not modelled. */
void document_skip(struct document *document, const xmlNode *element);

/* A property is the user's own data. Notes one that is named like a setting that changes times. */
void document_skip_property(struct document *document, xmlNode *prop);

/* Notes each of its attributes that no getter has asked for. */
void document_skip_attributes(struct document *document, const xmlNode *element);

/* With a NULL `fallback` the attribute is required. Valid until the document is closed. */
const char *document_text(struct document *document, xmlNode *element, const char *name,
                          const char *fallback);

double document_quantity(struct document *document, xmlNode *element, const char *name,
                         enum quantity quantity, const char *fallback);
int64_t document_integer(struct document *document, xmlNode *element, const char *name,
                         const char *fallback);

/* The value's place among words separated by |. */
int document_choice(struct document *document, xmlNode *element, const char *name,
                    const char *words, const char *fallback);

/* Says that what was left out would have changed the times. */
void document_distort(struct document *document);
