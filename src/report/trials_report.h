/* What `compare --try` prints. */
#pragma once

#include "workspace/trials.h"

/* `present` is how long the replay takes with the settings that it was given. There is at least one
 * trial. */
void trials_report_write_text(struct buffer *out, const trial_list *trials,
                              const struct trace *trace);
void trials_report_write_json(struct buffer *out, const trial_list *trials,
                              const struct trace *trace);
