/* The optional sections at the end of a catalogue. Each has a name and a length, so a reader skips
 * those that it does not know, and keeps its defaults for those that a file lacks. */
#pragma once

#include "model/lanes/coder.h"

void code_sections(struct coder *c);
