/* One host a line; "name:4" and Open MPI's "name slots=4" stand for four lines. */
#include "import/replay/placement.h"

/* A name may hold blanks, so it runs from the first of its words to the last. */
static struct slice span_of(const struct slice *words, size_t count)
{
    return (struct slice){words[0].at,
                          (size_t)(words[count - 1].at - words[0].at) + words[count - 1].length};
}

static bool parse_line(struct placement *placement, const token_list *tokens, struct origin origin,
                       struct error *err)
{
    struct slice slots = ARRAY_LAST(*tokens);
    bool counted = tokens->count > 1 && slice_skip(&slots, "slots=");
    struct slice name = span_of(tokens->at, tokens->count - counted);
    const char *colon = memrchr(name.at, ':', name.length);
    if ((counted && colon) || (tokens->count > 1 && memchr(name.at, '=', name.length)))
        return error_set(err, "expected one HOST or HOST:COUNT on a line");
    if (colon) {
        slots = slice_trimmed(slice_from(name, (size_t)(colon - name.at) + 1));
        name.length = (size_t)(colon - name.at);
        counted = true;
    }
    struct host_request request = {
        .host = arena_copy(&placement->texts, name), .slots = 1, .origin = origin};
    if (counted &&
        (!decimal_take_digits(&slots, &request.slots) || slots.length > 0 || request.slots == 0))
        return error_set(err, "the number of ranks on %.60s must be 1 or more", request.host);
    ARRAY_PUSH(placement->requests, request);
    return true;
}

static bool read_lines(struct placement *placement, struct source *source, uint32_t file,
                       struct error *err)
{
    if (!source_is_text(source))
        return source_refuse(source, err);

    bool valid = !source_is_xml(source) ||
                 error_set(err, "this is XML; give a deployment with --deployment");
    do {

        const token_list *tokens = source_tokens(source);
        valid =
            valid && (tokens->count == 0 ||
                      parse_line(placement, tokens, origin_line(file, source->line.number), err));
    } while (valid && source_next_content(source, err));

    return (valid && source->status == INPUT_END) || source_blame(source, err);
}

bool placement_read_hostfile(struct placement *placement, const char *path, struct error *err)
{
    struct source source;
    bool read = source_open(&source, path, err) &&
                read_lines(placement, &source, builder_add_file(placement->builder, path), err);
    source_close(&source);
    return read;
}
