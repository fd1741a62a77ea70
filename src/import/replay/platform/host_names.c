#include "import/replay/platform/host_names.h"

#include "import/import.h"

static void take_range(struct host_names *names)
{
    struct slice range = slice_take_until(&names->ranges, ',');
    bool valid = units_parse_whole(slice_take_until(&range, '-'), &names->next);
    names->last = names->next;
    if (!valid || (range.length > 0 && !units_parse_whole(range, &names->last)) ||
        names->last < names->next)
        document_refuse_value(names->document, names->element, "radical",
                              "list numbers, as in 0-3,8");
    else if (names->last - names->next >= MOST_HOSTS)
        document_fail(names->document, names->element,
                      "the platform is beyond the limit of %d hosts", MOST_HOSTS);
}

struct host_names host_names_of(struct document *document, xmlNode *element)
{
    struct host_names names = {.document = document,
                               .element = element,
                               .prefix = document_text(document, element, "prefix", ""),
                               .suffix = document_text(document, element, "suffix", ""),
                               .ranges =
                                   slice_of(document_text(document, element, "radical", NULL))};
    take_range(&names);
    return names;
}

bool host_names_next(struct host_names *names)
{
    if (names->next > names->last && names->ranges.length > 0)
        take_range(names);
    if (names->next > names->last || names->document->failed)
        return false;
    buffer_clear(&names->name);
    buffer_printf(&names->name, "%s%lld%s", names->prefix, (long long)names->next++, names->suffix);
    return true;
}
