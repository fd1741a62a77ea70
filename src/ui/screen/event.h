/* What the user did, whether at a terminal or in a script. */
#pragma once

#include "base/buffer.h"

#include <stdint.h>

#define CONTROL(letter) ((letter)&0x1f)

/* A key is a Unicode code point, or one of these. */
enum {
    K_TAB = '\t',
    K_ENTER = '\r',
    K_ESCAPE = 0x1b,
    K_BACKSPACE = 0x7f,
    K_UP = 0x110000,
    K_DOWN,
    K_LEFT,
    K_RIGHT,
    K_SHIFT_LEFT,
    K_SHIFT_RIGHT,
    K_HOME,
    K_END,
    K_PAGE_UP,
    K_PAGE_DOWN,
    K_DELETE,
    K_F1,
    K_SHIFT_TAB,
    MOUSE_PRESS,
    MOUSE_DRAG,
    MOUSE_RELEASE,
    MOUSE_WHEEL_UP,
    MOUSE_WHEEL_DOWN,
};

struct input_event {
    uint32_t key;
    int x, y; /* of the mouse */
};

static inline bool event_is_mouse(struct input_event event)
{
    return event.key >= MOUSE_PRESS;
}

void event_add_key_name(struct buffer *out, uint32_t key);

typedef void event_handler(void *context, struct input_event event);

/* Plays words separated by blanks. Each is a key's name ("Enter", "C-u"), a mouse event with its
 * column and row ("Press:20,5"), or else text to type. */
void event_play(const char *script, event_handler *handle, void *context);
