/* Knows by their names the files of tools that we cannot read, so that a refusal can help. */
#pragma once

#include "base/error.h"

/* Whether the path is such a file, or a folder that holds one. If so, it says what to do. */
bool foreign_explain(const char *path, struct error *err);
