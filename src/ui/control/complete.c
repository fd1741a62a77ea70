#include "ui/control/complete.h"

static bool starts_with(struct slice word, struct slice start)
{
    return word.length >= start.length && strncasecmp(word.at, start.at, start.length) == 0;
}

static struct slice common_start(const char *words, struct slice typed)
{
    struct slice common = {0};
    for (struct slice rest = slice_of(words); rest.length > 0;) {
        struct slice word = slice_take_until(&rest, ' ');
        common = !common.at && starts_with(word, typed) ? word : common;
        while (common.at && starts_with(word, typed) && !starts_with(word, common))
            common.length--;
    }
    return common;
}

/* Lists each key once, or each value once the key is whole. */
static void list_choices(struct buffer *out, const char *words, struct slice start)
{
    const char *colon = memchr(start.at, ':', start.length);
    struct slice last = {0};
    buffer_clear(out);
    for (struct slice rest = slice_of(words); rest.length > 0;) {
        struct slice value = slice_take_until(&rest, ' ');
        if (!starts_with(value, start))
            continue;
        struct slice key = slice_take_until(&value, ':');
        struct slice choice = colon ? value : key;
        if (!last.at || !slice_equals(choice, last))
            buffer_printf(out, "%.*s  ", (int)choice.length, choice.at);
        last = choice;
    }
}

void complete_line(struct prompt *prompt, const char *words)
{
    struct slice common = common_start(words, slice_of(buffer_text(&prompt->editor.text)));
    if (!common.at) {
        buffer_clear(&prompt->advice);
        buffer_add_text(&prompt->advice, "Nothing that is modelled starts like that");
        return;
    }
    char *line = memory_checked(strndup(common.at, common.length));
    editor_set(&prompt->editor, line);
    list_choices(&prompt->advice, words, common);
    memory_free(line);
}
