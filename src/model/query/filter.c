#include "model/query/filter.h"

#include "base/numeric.h"

#include <ctype.h>

static bool parse_integer(struct slice text, int64_t *number)
{
    bool minus = slice_skip(&text, "-");
    if (!decimal_take_digits(&text, number) || text.length > 0)
        return false;
    *number = minus ? -*number : *number;
    return true;
}

static bool parse_rank(struct slice text, int64_t *rank)
{
    return parse_integer(text, rank) && *rank >= 0;
}

static bool parse_size(struct slice text, int64_t *bytes)
{
    static const struct {
        const char *name;
        double bytes;
    } units[] = {
        {.name = "", .bytes = 1},         {.name = "B", .bytes = 1},
        {.name = "K", .bytes = 0x1p10},   {.name = "M", .bytes = 0x1p20},
        {.name = "G", .bytes = 0x1p30},   {.name = "KiB", .bytes = 0x1p10},
        {.name = "MiB", .bytes = 0x1p20}, {.name = "GiB", .bytes = 0x1p30},
        {.name = "kB", .bytes = 1e3},     {.name = "MB", .bytes = 1e6},
        {.name = "GB", .bytes = 1e9},
    };
    struct slice number = text;
    while (number.length > 0 && isalpha((unsigned char)number.at[number.length - 1]))
        number.length--;
    double amount;
    if (!decimal_parse_real(number, &amount) || amount < 0)
        return false;
    for (size_t i = 0; i < COUNT_OF(units); i++) {
        if (slice_is(slice_from(text, number.length), units[i].name)) {
            *bytes = (int64_t)MIN(amount * units[i].bytes, (double)DECIMAL_LIMIT);
            return true;
        }
    }
    return false;
}

static const struct keyword {
    const char *name;
    bool (*parse)(struct slice text, int64_t *number); /* NULL for a pattern */
    const char *example;
} keywords[] = {
    [TERM_OP] = {.name = "op", .example = "a pattern, as in op:send|recv"},
    [TERM_CONTAINER] = {.name = "container", .example = "a pattern, as in container:node-1"},
    [TERM_RANK] = {.name = "rank", .parse = parse_rank, .example = "ranks, as in rank:0-3,7"},
    [TERM_DURATION] = {.name = "dur", .parse = time_parse, .example = "a duration, as in dur>1ms"},
    [TERM_TAG] = {.name = "tag", .parse = parse_integer, .example = "tags, as in tag:7"},
    [TERM_SIZE] = {.name = "size", .parse = parse_size, .example = "a size, as in size>=64KiB"},
    [TERM_PEER] = {.name = "peer", .parse = parse_rank, .example = "ranks, as in peer:3"},
    [TERM_FROM] = {.name = "from", .parse = time_parse, .example = "a time, as in from:1.5ms"},
    [TERM_TO] = {.name = "to", .parse = time_parse, .example = "a time, as in to:2s"},
    [TERM_SITE] = {.name = "site", .example = "a pattern, as in site:solver.c:57"},
    [TERM_COMMUNICATOR] = {.name = "comm", .example = "a pattern, as in comm:world"},
    [TERM_ITERATION] = {.name = "iter",
                        .parse = parse_rank,
                        .example = "iterations, as in iter:3-5"},
};

/* "3" or "0-3". A dash can also be a sign, so each one is tried as the separator. */
static bool parse_range(const struct keyword *keyword, struct slice text, struct range *range)
{
    if (keyword->parse(text, &range->lowest)) {
        range->highest = range->lowest;
        return true;
    }
    for (size_t i = 1; i < text.length; i++)
        if (text.at[i] == '-' && keyword->parse((struct slice){text.at, i}, &range->lowest) &&
            keyword->parse(slice_from(text, i + 1), &range->highest))
            return range->lowest <= range->highest;
    return false;
}

static bool parse_list(struct term *term, struct slice text)
{
    for (;;) {
        const char *comma = memchr(text.at, ',', text.length);
        struct slice item = {text.at, comma ? (size_t)(comma - text.at) : text.length};
        struct range range;
        if (!parse_range(&keywords[term->kind], slice_trimmed(item), &range))
            return false;
        ARRAY_PUSH(term->ranges, range);
        if (!comma)
            return true;
        text = slice_from(text, item.length + 1);
    }
}

static bool parse_comparison(struct term *term, char relation, struct slice text)
{
    bool strict = !slice_skip(&text, "=");
    int64_t bound;
    if (!keywords[term->kind].parse(text, &bound))
        return false;
    ARRAY_PUSH(term->ranges, relation == '>' ? (struct range){bound + strict, INT64_MAX}
                                             : (struct range){-INT64_MAX, bound - strict});
    return true;
}

static bool parse_value(struct term *term, char relation, struct slice value, struct error *err)
{
    const struct keyword *keyword = &keywords[term->kind];
    bool compares = relation == '<' || relation == '>';
    bool parsed = false;
    if (!keyword->parse) {
        if (!compares && value.length > 0)
            return (term->pattern = pattern_compile(value, err)) != NULL;
    } else if (term->kind == TERM_FROM || term->kind == TERM_TO) {
        if (term->negated)
            return error_set(err, "%s: cannot be negated", keyword->name);
        time_ns edge = 0;
        parsed = !compares && time_parse(value, &edge);
        ARRAY_PUSH(term->ranges, (struct range){edge, edge});
    } else {
        parsed = compares ? parse_comparison(term, relation, value) : parse_list(term, value);
    }
    return parsed || error_set(err, "expected %s", keyword->example);
}

/* `name` followed by one of : = < > starts a term of that kind; anything else is a pattern. */
static bool parse_term(struct term *term, struct slice word, size_t quoted_from, struct error *err)
{
    term->negated = quoted_from > 0 && slice_skip(&word, "!");
    quoted_from -= term->negated;
    if (quoted_from > 0 && word.length > 0 && strchr("<>=", word.at[0]))
        return error_set(err, "write a comparison without blanks, as in dur>1ms");
    struct slice name = {word.at, 0};
    while (name.length < word.length && isalpha((unsigned char)word.at[name.length]))
        name.length++;
    if (name.length == 0 || name.length >= MIN(word.length, quoted_from) ||
        !strchr(":=<>", word.at[name.length]))
        return parse_value(term, ':', word, err);
    for (size_t kind = 0; kind < COUNT_OF(keywords); kind++) {
        if (slice_is(name, keywords[kind].name)) {
            term->kind = (enum term_kind)kind;
            return parse_value(term, word.at[name.length], slice_from(word, name.length + 1), err);
        }
    }
    return error_set(err, "unknown term; use rank, op, container, site, comm, iter, dur, tag, "
                          "size, peer, from or to");
}

/* Copies the word at `text` without its quotes, inside which a doubled quote is a literal one.
 * Returns its length in the text, and where in the copy the first quote opened. */
static size_t take_word(const char *text, struct buffer *word, size_t *quoted_from)
{
    bool quoted = false;
    size_t i = 0;
    buffer_clear(word);
    *quoted_from = SIZE_MAX;
    for (; text[i] && (quoted || !isspace((unsigned char)text[i])); i++) {
        if (text[i] != '"' || (quoted && text[i + 1] == '"')) {
            buffer_add_byte(word, text[i]);
            i += text[i] == '"';
        } else {
            quoted = !quoted;
            *quoted_from = MIN(*quoted_from, word->length);
        }
    }
    return i;
}

static bool add_term(struct filter *filter, struct slice word, size_t quoted_from,
                     struct filter_error *err)
{
    if (filter->terms.count == FILTER_MAX_TERMS)
        return error_set(&err->error, "a filter holds at most %d terms", FILTER_MAX_TERMS);
    ARRAY_PUSH(filter->terms, (struct term){.kind = TERM_OP, .place = err->place});
    if (!parse_term(&ARRAY_LAST(filter->terms), word, quoted_from, &err->error))
        return false;
    struct span window = filter_window(filter);
    return window.from <= window.to || error_set(&err->error, "the window ends before it starts");
}

bool filter_parse(struct filter *filter, const char *text, struct filter_error *err)
{
    struct buffer word = {0};
    bool parsed = true;
    *filter = (struct filter){0};
    for (size_t at = 0; parsed && text[at];) {
        size_t quoted_from;
        err->place = (struct place){at, take_word(text + at, &word, &quoted_from)};
        if (err->place.length > 0)
            parsed = add_term(filter, buffer_slice(&word), quoted_from, err);
        at += MAX(err->place.length, (size_t)1);
    }
    buffer_free(&word);
    if (!parsed)
        filter_free(filter);
    return parsed;
}

const char *filter_error_quote(struct filter_error *err, const char *text)
{
    struct slice term = {text + err->place.offset, err->place.length};
    error_prefix(&err->error, "in '%.*s': ", SLICE_QUOTED(term));
    return err->error.message;
}

void filter_add_term(struct buffer *text, const char *name, const char *value)
{
    const char *quote = strpbrk(value, "\" \t\n\v\f\r") ? "\"" : "";
    buffer_printf(text, "%s%s:%s", text->length > 0 ? " " : "", name, quote);
    for (; *value; value++)
        buffer_printf(text, *value == '"' ? "\"%c" : "%c", *value);
    buffer_add_text(text, quote);
}

bool filter_term_covers(const struct term *term, int64_t number)
{
    ARRAY_EACH (range, term->ranges)
        if (range->lowest <= number && number <= range->highest)
            return true;
    return false;
}

bool filter_accepts(const struct filter *filter, enum term_kind kind, int64_t number)
{
    ARRAY_EACH (term, filter->terms)
        if (term->kind == kind && filter_term_covers(term, number) == term->negated)
            return false;
    return true;
}

bool filter_has(const struct filter *filter, enum term_kind kind)
{
    ARRAY_EACH (term, filter->terms)
        if (term->kind == kind)
            return true;
    return false;
}

const char *filter_advice(const struct filter *filter)
{
    size_t operations = 0;
    size_t ranks = 0;
    ARRAY_EACH (term, filter->terms) {
        operations += term->kind == TERM_OP && !term->negated;
        ranks += term->kind == TERM_RANK && !term->negated;
    }
    if (operations > 1)
        return "all terms must hold; for one name or another, write send|recv";
    return ranks > 1 ? "all terms must hold; for several ranks, write 0,1" : NULL;
}

struct span filter_window(const struct filter *filter)
{
    struct span window = {TIME_MIN, TIME_MAX};
    ARRAY_EACH (term, filter->terms) {
        if (term->kind == TERM_FROM)
            window.from = MAX(window.from, term->ranges.at[0].lowest);
        if (term->kind == TERM_TO)
            window.to = MIN(window.to, term->ranges.at[0].highest);
    }
    return window;
}

void filter_free(struct filter *filter)
{
    ARRAY_EACH (term, filter->terms) {
        pattern_free(term->pattern);
        ARRAY_FREE(term->ranges);
    }
    ARRAY_FREE(filter->terms);
}

void filter_add_literal(struct buffer *pattern, const char *text)
{
    for (; *text; text++) {
        if (*text == '"')
            buffer_add_text(pattern, "\\x22");
        else
            buffer_printf(pattern, "%s%c", strchr("\\^$.|?*+()[]{}", *text) ? "\\" : "", *text);
    }
}
