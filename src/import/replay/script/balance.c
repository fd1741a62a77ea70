/* Recovers two things that SimGrid does not record, by counting sends against receives: which
 * receives from -333 had no partner, and which tags a sendRecv stood for. */
#include "import/replay/script/grammar.h"

#include "model/build/matcher.h"

/* Sends less receives. */
struct channel_balance {
    int32_t source, destination, tag; /* the source and tag may be ANY, for totals */
    int64_t surplus;
    const struct statement *sendrecv; /* the first on this channel */
};

struct balance {
    struct script *script;
    struct pair_map accounts; /* by pair of ranks and tag */
    ARRAY(struct channel_balance) list;
};

static uint32_t pair_of(struct script *script, int32_t source, int32_t destination)
{
    uint32_t *pair = pair_map_at(&script->pairs, (uint32_t)source, (uint32_t)destination);
    if (*pair == NO_ID)
        *pair = (uint32_t)script->pairs.used;
    return *pair;
}

static struct channel_balance *balance_of(struct balance *balance, int32_t source,
                                          int32_t destination, int32_t tag)
{
    uint32_t *id = pair_map_at(&balance->accounts, pair_of(balance->script, source, destination),
                               (uint32_t)tag);
    if (*id == NO_ID) {
        *id = (uint32_t)balance->list.count;
        ARRAY_PUSH(balance->list, (struct channel_balance){source, destination, tag, 0, NULL});
    }
    return &balance->list.at[*id];
}

static void enter(struct balance *balance, struct channel_balance entry)
{
    balance_of(balance, ANY, entry.destination, ANY)->surplus += entry.surplus;
    if (entry.tag == ANY_TAG)
        return;
    balance_of(balance, ANY, entry.destination, entry.tag)->surplus += entry.surplus;
    if (entry.source >= 0) {
        struct channel_balance *channel =
            balance_of(balance, entry.source, entry.destination, entry.tag);
        channel->surplus += entry.surplus;
        channel->sendrecv = channel->sendrecv ? channel->sendrecv : entry.sendrecv;
    }
}

static void count_message(struct balance *balance, int32_t rank, struct statement *statement,
                          const struct action *action)
{
    enum action_kind kind = action->kind;
    const struct statement *sendrecv = kind == ACTION_SENDRECV ? statement : NULL;
    if (kind != ACTION_RECEIVE && action->destination != NOBODY)
        enter(balance,
              (struct channel_balance){rank, action->destination, action->tag, 1, sendrecv});
    if (kind != ACTION_SEND && action->source != NOBODY && action->source != ANY_OR_NOBODY)
        enter(balance, (struct channel_balance){action->source, rank, action->tag, -1, sendrecv});
}

static void drop_if_starved(struct balance *balance, int32_t rank, struct statement *statement,
                            const struct action *action)
{
    if (action->source != ANY_OR_NOBODY)
        return;
    statement->dropped =
        balance_of(balance, ANY, rank, ANY)->surplus <= 0 ||
        (action->tag != ANY_TAG && balance_of(balance, ANY, rank, action->tag)->surplus <= 0);
    if (!statement->dropped)
        enter(balance, (struct channel_balance){ANY_SOURCE, rank, action->tag, -1, NULL});
}

static void each_message(struct balance *balance,
                         void (*visit)(struct balance *balance, int32_t rank,
                                       struct statement *statement, const struct action *action))
{
    for (int32_t rank = 0; rank < script_ranks(balance->script); rank++) {
        ARRAY_EACH (statement, balance->script->actors.at[rank].statements) {
            enum action_kind kind = statement_kind(statement);
            struct action action;
            struct error err;
            if (kind >= ACTION_SEND && kind <= ACTION_SENDRECV &&
                action_decode(balance->script, rank, statement, &action, &(struct decode_notes){0},
                              &err))
                visit(balance, rank, statement, &action);
        }
    }
}

/* Where a sendRecv leaves tag 0 short and another tag is over, or the reverse, they are one. */
static void find_lost_tags(struct balance *balance)
{
    struct script *script = balance->script;
    ARRAY_EACH (channel, balance->list) {
        uint32_t pair = pair_of(script, channel->source, channel->destination);
        uint32_t untagged = pair_map_get(&balance->accounts, pair, 0);
        if (untagged == NO_ID || !balance->list.at[untagged].sendrecv ||
            channel->surplus * balance->list.at[untagged].surplus >= 0)
            continue;
        *pair_map_at(&script->lost_tags, pair, (uint32_t)channel->tag) = 0;
        builder_explain(
            script->builder, ANOMALY_APPROXIMATED,
            statement_origin(balance->list.at[untagged].sendrecv),
            "sendRecv does not record its tags: from rank %d to %d it also matches tag %d",
            channel->source, channel->destination, channel->tag);
    }
}

static bool needs_balancing(const struct script *script)
{
    ARRAY_EACH (actor, script->actors)
        ARRAY_EACH (statement, actor->statements)
            if (statement_kind(statement) == ACTION_SENDRECV ||
                (statement_kind(statement) == ACTION_RECEIVE &&
                 *script_arguments(script, statement) == ANY_OR_NOBODY))
                return true;
    return false;
}

void script_balance(struct script *script)
{
    if (!needs_balancing(script))
        return;
    struct balance balance = {.script = script};
    each_message(&balance, count_message);
    each_message(&balance, drop_if_starved);
    find_lost_tags(&balance);
    pair_map_free(&balance.accounts);
    ARRAY_FREE(balance.list);
}

int32_t script_matching_tag(const struct script *script, int32_t source, int32_t destination,
                            int32_t tag)
{
    if (script->lost_tags.used == 0)
        return tag;
    uint32_t pair = pair_map_get(&script->pairs, (uint32_t)source, (uint32_t)destination);
    return pair_map_get(&script->lost_tags, pair, (uint32_t)tag) == NO_ID ? tag : 0;
}
