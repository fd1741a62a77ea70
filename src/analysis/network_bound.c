#include "analysis/network_bound.h"

#include "analysis/findings/thresholds.h"
#include "base/quantity.h"
#include "base/text.h"

#include <math.h>

static double gain_of(const char *change, const struct account *account, struct retiming *retiming)
{
    change_list changes = {0};
    char *text = text_printf("%s%s", change, buffer_text(&account->window_terms));
    changes_add(&changes, retiming->graph->facts, (const char *[]){text}, 1, &(struct error){0});
    retiming_run(retiming, changes.at, changes.count);
    double gain = retiming_gain(retiming, NULL);
    retiming->change_count = 0;
    changes_keep(&changes, 0);
    memory_free(text);
    return CLAMP(gain, 0, account->lines[LINE_TRANSFER]);
}

struct network_bound network_bound_find(const struct account *account, struct retiming *retiming)
{
    struct network_bound found = NO_NETWORK_BOUND;
    if (account_share(account, LINE_TRANSFER) < least_loss || graph_is_unreliable(retiming->graph))
        return found;
    found.line = network_fit_main_line(retiming_fit(retiming));
    if (isnan(found.line.latency))
        return found;
    double latency = found.gains[PART_LATENCY] = gain_of("latency:-1000s", account, retiming);
    double bandwidth = found.gains[PART_BANDWIDTH] = gain_of("bandwidth:1e6", account, retiming);
    found.bound = latency + bandwidth < most * account->lines[LINE_TRANSFER] ? "neither"
                  : bandwidth < most * latency                               ? "latency"
                  : latency < most * bandwidth                               ? "bandwidth"
                                                                             : "both";
    return found;
}

void network_bound_add_text(struct buffer *out, const struct network_bound *bound,
                            const struct account *account)
{
    double length = account_focus_length(account);
    if (strcmp(bound->bound, "neither") == 0)
        buffer_add_text(out, "The transfer time is mostly the calls' own work");
    else
        buffer_printf(out, "The transfers are bound by %s",
                      strcmp(bound->bound, "both") == 0 ? "latency and bandwidth alike"
                                                        : bound->bound);
    buffer_printf(out, ": zero latency would gain %s, and unlimited bandwidth %s.",
                  decimal_format_percent(bound->gains[PART_LATENCY] / length).text,
                  decimal_format_percent(bound->gains[PART_BANDWIDTH] / length).text);
}

char *network_bound_assumption(const struct network_bound *bound)
{
    bool has_bandwidth = bound->line.per_byte > 0;
    return text_printf(
        "The network is taken to have a latency of %s%s%s, as the measured transfers suggest.",
        quantity_format(QUANTITY_TIME, bound->line.latency).text,
        has_bandwidth ? " and to give a message " : "",
        has_bandwidth ? quantity_format(QUANTITY_BYTE_RATE, 1e9 / bound->line.per_byte).text : "");
}
