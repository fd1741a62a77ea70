/* Hands each key and mouse event to whatever has the user's attention. */
#pragma once

#include "ui/screen/event.h"

/* An event_handler; `context` is the app. */
void dispatch_event(void *context, struct input_event event);
