/* Writes MPI's facts as the comments that model/subset.h lists. Those about a record go before it.
 */
#pragma once

#include "export/ordered/call_marks.h"
#include "export/paje/syntax.h"

void comment_on_file(struct syntax *out, const struct call_marks *facts);
void comment_on_value(struct syntax *out, const struct value *value);
void comment_on_call(struct syntax *out, const struct call_marks *facts, const struct state *state);
void comment_on_link(struct syntax *out, const struct call_marks *facts, uint32_t link,
                     enum side side);
