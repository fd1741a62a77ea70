/* Colours as Paje files write them. */
#pragma once

#include "model/trace.h"

/* "1 0.5 0" on a scale of 1 or of 255, with blanks or commas, or six hexadecimal digits. NO_RGB
 * for anything else. */
uint32_t color_parse(struct slice text);
