#include "simulate/network/network.h"

#include <math.h>

/* Acknowledgements load the way back this much. */
static const double cross_traffic_weight = 0.05;

static struct channel *add_channel(struct network *network, uint32_t *id, size_t most_uses)
{
    struct channel *channel = memory_zeroed(1, sizeof *channel + most_uses * sizeof *channel->uses);
    channel->demand.uses = channel->uses;
    *id = (uint32_t)network->channels.count;
    ARRAY_PUSH(network->channels, channel);
    return channel;
}

static void add_use(struct network *network, struct channel *channel, uint32_t network_link_id,
                    double weight)
{
    const struct network_link *network_link = &network->platform->network_links.at[network_link_id];
    uint32_t *resource = pair_map_at(&network->resource_of, network_link_id, 0);
    if (*resource == NO_ID)
        *resource =
            sharing_add_resource(network->sharing, network_link->bandwidth, network_link->fatpipe);
    struct use *use = channel->uses;
    while (use < channel->uses + channel->demand.use_count && use->resource != *resource)
        use++;
    channel->demand.use_count += use == channel->uses + channel->demand.use_count;
    *use = (struct use){*resource,
                        network_link->fatpipe ? fmax(use->weight, weight) : use->weight + weight};
}

/* The first `forth` of the scratch network links are the route, and the rest the way back. */
static void weigh(struct network *network, struct channel *channel, size_t forth)
{
    struct demand *demand = &channel->demand;
    demand->penalty = channel->latency;
    demand->cap = INFINITY;
    for (size_t i = 0; i < network->route.network_links.count; i++)
        add_use(network, channel, network->route.network_links.at[i],
                i < forth ? 1 : cross_traffic_weight);
    for (size_t i = 0; i < forth; i++) {
        const struct network_link *network_link =
            &network->platform->network_links.at[network->route.network_links.at[i]];
        demand->penalty += network->config->weight_s / network_link->bandwidth;
        demand->cap = fmin(demand->cap, network_link->bandwidth);
    }
    demand->penalty = channel->latency > 0 ? demand->penalty : 1;
    if (channel->latency > 0 && network->config->tcp_gamma > 0)
        demand->cap = fmin(demand->cap, network->config->tcp_gamma / (2 * channel->latency));
}

const struct channel *network_channel(struct network *network, uint32_t from, uint32_t to,
                                      struct error *err)
{

    uint32_t known = pair_map_get(&network->channel_of, from, to);
    if (known != NO_ID)
        return network->channels.at[known];
    network->route.network_links.count = 0;
    network->route.latency = 0;
    if (!platform_route(network->platform, from, to, &network->route, err))
        return NULL;
    size_t forth = network->route.network_links.count;
    double latency = network->route.latency;
    if (network->config->cross_traffic &&
        !platform_route(network->platform, to, from, &network->route, err))
        network->route.network_links.count = forth; /* a one-way route has no cross traffic */
    struct channel *channel = add_channel(network, pair_map_at(&network->channel_of, from, to),
                                          network->route.network_links.count);
    channel->latency = latency;
    weigh(network, channel, forth);
    return channel;
}

/* All cores are shared, but one computation can use only one. */
const struct demand *network_processor(struct network *network, uint32_t host)
{
    uint32_t *id = pair_map_at(&network->channel_of, host, NO_ID);
    if (*id == NO_ID) {
        const struct node *node = &network->platform->nodes.at[host];
        struct channel *channel = add_channel(network, id, 1);
        channel->uses[0] = (struct use){
            sharing_add_resource(network->sharing, node->speed * node->cores, false), 1};
        channel->demand = (struct demand){channel->uses, 1, 1, node->speed};
    }
    return &((const struct channel *)network->channels.at[*id])->demand;
}

void network_free(struct network *network)
{
    ARRAY_EACH (channel, network->channels)
        memory_free(*channel);
    ARRAY_FREE(network->channels);
    ARRAY_FREE(network->route.network_links);
    pair_map_free(&network->channel_of);
    pair_map_free(&network->resource_of);
}
