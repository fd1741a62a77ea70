#include "ui/screen/event.h"

#include "base/array.h"
#include "base/decimal.h"

#include <ctype.h>
#include <wchar.h>

/* The first name of a key is the one shown. The others are tmux's. */
static const struct {
    const char *name;
    uint32_t key;
} names[] = {
    {"Tab", K_TAB},
    {"Enter", K_ENTER},
    {"Esc", K_ESCAPE},
    {"Escape", K_ESCAPE},
    {"Space", ' '},
    {"Backspace", K_BACKSPACE},
    {"BSpace", K_BACKSPACE},
    {"Up", K_UP},
    {"Down", K_DOWN},
    {"Left", K_LEFT},
    {"Right", K_RIGHT},
    {"S-Left", K_SHIFT_LEFT},
    {"S-Right", K_SHIFT_RIGHT},
    {"Home", K_HOME},
    {"End", K_END},
    {"PgUp", K_PAGE_UP},
    {"PageUp", K_PAGE_UP},
    {"PPage", K_PAGE_UP},
    {"PgDn", K_PAGE_DOWN},
    {"PageDown", K_PAGE_DOWN},
    {"NPage", K_PAGE_DOWN},
    {"Delete", K_DELETE},
    {"DC", K_DELETE},
    {"F1", K_F1},
    {"S-Tab", K_SHIFT_TAB},
    {"BTab", K_SHIFT_TAB},
    {"Press:", MOUSE_PRESS},
    {"Drag:", MOUSE_DRAG},
    {"Release:", MOUSE_RELEASE},
    {"WheelUp:", MOUSE_WHEEL_UP},
    {"WheelDown:", MOUSE_WHEEL_DOWN},
};

void event_add_key_name(struct buffer *out, uint32_t key)
{
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (names[i].key == key) {
            buffer_add_text(out, names[i].name);
            return;
        }
    }
    if (key < ' ')
        buffer_printf(out, "C-%c", 'a' + (int)key - 1);
    else
        buffer_add_byte(out, (char)key);
}

static bool parse_position(struct slice text, struct input_event *event)
{
    int64_t x;
    int64_t y;
    if (!decimal_take_digits(&text, &x) || !slice_skip(&text, ",") ||
        !decimal_take_digits(&text, &y) || text.length > 0 || x > INT16_MAX || y > INT16_MAX)
        return false;
    event->x = (int)x;
    event->y = (int)y;
    return true;
}

static bool parse_name(struct slice word, struct input_event *event)
{
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        struct slice rest = word;
        *event = (struct input_event){.key = names[i].key};
        if (event->key >= MOUSE_PRESS
                ? slice_skip(&rest, names[i].name) && parse_position(rest, event)
                : slice_equals(word, slice_of(names[i].name)))
            return true;
    }
    if (word.length != 3 || strncmp(word.at, "C-", 2) != 0 || !isalpha((unsigned char)word.at[2]))
        return false;
    *event = (struct input_event){.key = CONTROL((uint32_t)word.at[2])};
    return true;
}

static void type_text(struct slice text, event_handler *handle, void *context)
{
    while (text.length > 0) {
        wchar_t code;
        mbstate_t state = {0};
        size_t bytes = mbrtowc(&code, text.at, text.length, &state);
        bool valid = bytes <= text.length;
        handle(context, (struct input_event){.key = valid ? (uint32_t)code : '?'});
        text = slice_from(text, valid ? bytes : 1);
    }
}

void event_play(const char *script, event_handler *handle, void *context)
{
    while (*(script += strspn(script, " "))) {
        struct slice word = {script, strcspn(script, " ")};
        struct input_event event;
        if (parse_name(word, &event))
            handle(context, event);
        else
            type_text(word, handle, context);
        script += word.length;
    }
}
