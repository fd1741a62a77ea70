#include "ui/control/narrow.h"

static struct slice term_text(const char *filter, const struct term *term)
{
    return (struct slice){filter + term->place.offset, term->place.length};
}

static bool has_term(const struct filtered_trace *filtered, struct slice wanted)
{
    ARRAY_EACH (term, filtered->selection->filter.terms)
        if (slice_equals(term_text(filtered->filter, term), wanted))
            return true;
    return false;
}

static bool has_terms(const struct filtered_trace *filtered, const char *terms)
{
    struct filter wanted = {0};
    bool has_all = filter_parse(&wanted, terms, &(struct filter_error){0});
    ARRAY_EACH (term, wanted.terms)
        has_all &= has_term(filtered, term_text(terms, term));
    filter_free(&wanted);
    return has_all;
}

bool narrow_filter(struct pane *pane, const char *terms)
{
    struct buffer filter = {0};
    struct filter_error err;
    buffer_add_text(&filter, pane->filtered.filter);
    if (!has_terms(&pane->filtered, terms))
        buffer_printf(&filter, "%s%s", filter.length > 0 ? " " : "", terms);
    bool valid = pane_set_filter(pane, buffer_text(&filter), &err);
    if (valid) {
        history_add(pane->filter_history, buffer_text(&filter));
        pane->panel = TIME_LINE;
        pane_note(pane, "Filtered. Esc clears the filter.");
    } else {
        pane_warn(pane, "%s", err.error.message);
    }
    buffer_free(&filter);
    return valid;
}
