#include "model/origin.h"

#include "base/text.h"

#include <inttypes.h>
#include <stdio.h>

struct number_text origin_place(struct origin origin)
{
    struct number_text place = {"whole file"};
    if (origin.kind != ORIGIN_FILE)
        snprintf(place.text, sizeof place.text, "%s %" PRIu64,
                 origin.kind == ORIGIN_LINE ? "line" : "event", origin.number);
    return place;
}

void origin_add(struct buffer *out, const char *file_name, struct origin origin)
{
    text_add_clean(out, slice_of(file_name));
    if (origin.kind == ORIGIN_LINE)
        buffer_printf(out, ":%" PRIu64, origin.number);
    else if (origin.kind == ORIGIN_EVENT)
        buffer_printf(out, ": %s", origin_place(origin).text);
}
