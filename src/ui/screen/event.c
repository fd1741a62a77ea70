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
    {.name = "Tab", .key = K_TAB},
    {.name = "Enter", .key = K_ENTER},
    {.name = "Esc", .key = K_ESCAPE},
    {.name = "Escape", .key = K_ESCAPE},
    {.name = "Space", .key = ' '},
    {.name = "Backspace", .key = K_BACKSPACE},
    {.name = "BSpace", .key = K_BACKSPACE},
    {.name = "Up", .key = K_UP},
    {.name = "Down", .key = K_DOWN},
    {.name = "Left", .key = K_LEFT},
    {.name = "Right", .key = K_RIGHT},
    {.name = "S-Left", .key = K_SHIFT_LEFT},
    {.name = "S-Right", .key = K_SHIFT_RIGHT},
    {.name = "Home", .key = K_HOME},
    {.name = "End", .key = K_END},
    {.name = "PgUp", .key = K_PAGE_UP},
    {.name = "PageUp", .key = K_PAGE_UP},
    {.name = "PPage", .key = K_PAGE_UP},
    {.name = "PgDn", .key = K_PAGE_DOWN},
    {.name = "PageDown", .key = K_PAGE_DOWN},
    {.name = "NPage", .key = K_PAGE_DOWN},
    {.name = "Delete", .key = K_DELETE},
    {.name = "DC", .key = K_DELETE},
    {.name = "F1", .key = K_F1},
    {.name = "S-Tab", .key = K_SHIFT_TAB},
    {.name = "BTab", .key = K_SHIFT_TAB},
    {.name = "Press:", .key = MOUSE_PRESS},
    {.name = "Drag:", .key = MOUSE_DRAG},
    {.name = "Release:", .key = MOUSE_RELEASE},
    {.name = "WheelUp:", .key = MOUSE_WHEEL_UP},
    {.name = "WheelDown:", .key = MOUSE_WHEEL_DOWN},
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
