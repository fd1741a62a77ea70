/* Time in MPI's calls on files. */
#include "analysis/findings/search.h"

static double time_on_file(const struct search *s, size_t stage)
{
    return s->graph->stages.at[stage].purpose == FOR_FILE ? graph_transfer_time(s->graph, stage)
                                                          : 0;
}

bool explain_files(struct search *s, struct finding *finding)
{
    struct call_sum sum = place_at_calls(s, finding, time_on_file);
    if (sum.time == 0)
        return false;
    finding->kind = FINDING_IO;
    add_change(&finding->what_ifs, s, "io:0");
    buffer_add_text(&finding->text, "Time goes to file I/O, above all in ");
    add_call(&finding->text, s, finding->worst.state);
    buffer_printf(&finding->text,
                  ", where the mean rank spends %s. Read or write less often and in larger pieces, "
                  "or compute meanwhile. The gain is for all of it.",
                  duration_text(per_rank(s, sum.time)).text);
    return true;
}
