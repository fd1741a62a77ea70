#include "analysis/network_bound.h"

#include "analysis/findings/thresholds.h"
#include "base/quantity.h"
#include "base/text.h"

#include <math.h>

static void measure_gains(double gains[NETWORK_PARTS], const struct account *account,
                          struct retiming *retiming)
{
    static const char *const texts[NETWORK_PARTS] = {"latency:-1000s", "bandwidth:1e6"};
    change_list changes[NETWORK_PARTS] = {0};
    struct scenario scenarios[NETWORK_PARTS];
    for (enum network_part part = 0; part < NETWORK_PARTS; part++) {
        account_add_change(account, retiming->graph, texts[part], &changes[part]);
        scenarios[part] = (struct scenario){changes[part].at, changes[part].count, 0, 0};
    }
    retiming_try_all(retiming, scenarios, NETWORK_PARTS);
    for (enum network_part part = 0; part < NETWORK_PARTS; part++) {
        gains[part] = CLAMP(scenarios[part].gain, 0, account->lines[LINE_TRANSFER]);
        changes_keep(&changes[part], 0);
    }
}

struct network_bound network_bound_find(const struct account *account, struct retiming *retiming)
{
    struct network_bound found = NO_NETWORK_BOUND;
    if (account_share(account, LINE_TRANSFER) < least_loss || graph_is_unreliable(retiming->graph))
        return found;
    found.line = network_fit_main_line(retiming_fit(retiming));
    if (isnan(found.line.latency))
        return found;
    measure_gains(found.gains, account, retiming);
    double latency = found.gains[PART_LATENCY];
    double bandwidth = found.gains[PART_BANDWIDTH];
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
