#include "import/replay/placement.h"

#include "base/numeric.h"
#include "import/replay/platform/reader.h"

/* Rank i takes entry i, going round if there are too few. */
static void assign_in_turn(struct placement *placement, int32_t ranks)
{
    size_t next = 0;
    for (int32_t rank = 0; rank < ranks; next = (next + 1) % placement->requests.count)
        for (int64_t slot = 0; slot < placement->requests.at[next].slots && rank < ranks; slot++)
            placement->ranks[rank++].request = &placement->requests.at[next];
}

static uint32_t rank_of(const struct placement *placement, const char *actor)
{
    const struct script *script = placement->script;
    uint32_t word = script ? intern_find(&script->texts, slice_of(actor)) : NO_ID;
    if (word != NO_ID && script->words.at[word].actor != NO_ID)
        return script->words.at[word].actor;
    struct slice rest = slice_of(actor);
    int64_t number;
    slice_skip(&rest, "p");
    return decimal_take_digits(&rest, &number) && rest.length == 0 && number < placement->rank_count
               ? (uint32_t)number
               : NO_ID;
}

/* Of several applications, the first that has as many actors as the trace. */
static const char *choose_instance(const struct placement *placement)
{
    struct intern instances = {0};
    size_t *sizes = NEW(size_t, placement->requests.count);
    const char *chosen = NULL;
    ARRAY_EACH (request, placement->requests) {
        uint32_t id = intern_add(&instances, slice_of(request->instance));
        sizes[id] += rank_of(placement, request->actor) != NO_ID ? 1 : MOST_RANKS;
    }
    ARRAY_EACH (request, placement->requests)
        if (!chosen && sizes[intern_find(&instances, slice_of(request->instance))] ==
                           (size_t)placement->rank_count)
            chosen = request->instance;
    memory_free(sizes);
    intern_free(&instances);
    return chosen;
}

static bool assign_by_actor(struct placement *placement, struct error *err)
{
    const char *instance = choose_instance(placement);
    ARRAY_EACH (request, placement->requests) {
        uint32_t rank = rank_of(placement, request->actor);
        if (rank != NO_ID && !placement->ranks[rank].request &&
            (!instance || strcmp(request->instance, instance) == 0))
            placement->ranks[rank].request = request;
        else
            builder_explain(placement->builder, ANOMALY_NOT_MODELLED, request->origin,
                            "this actor is not part of the trace, and is left out");
    }
    for (int32_t rank = 0; rank < placement->rank_count; rank++) {
        if (!placement->ranks[rank].request) {
            error_set(err, "no actor of this deployment is the trace's rank %d", rank);
            return builder_blame(placement->builder, placement->requests.at[0].origin, err);
        }
    }
    return true;
}

bool placement_assign(struct placement *placement, struct error *err)
{
    placement->ranks = NEW(struct assignment, (size_t)placement->rank_count);
    if (placement->requests.count > 0 && placement->requests.at[0].actor)
        return assign_by_actor(placement, err);
    if (placement->requests.count > 0)
        assign_in_turn(placement, placement->rank_count);
    return true;
}

/* The built-in cluster takes any name, so a line such as "node 4" would be misread in silence. */
static bool check_free_names(const struct placement *placement, struct error *err)
{
    ARRAY_EACH (request, placement->requests) {
        if (!request->actor && strpbrk(request->host, " \t")) {
            error_set(err, "expected one HOST or HOST:COUNT on a line; a name with blanks needs a "
                           "--platform that has it");
            return builder_blame(placement->builder, request->origin, err);
        }
    }
    return true;
}

struct platform *placement_builtin_platform(struct placement *placement, struct error *err)
{
    if (!check_free_names(placement, err))
        return NULL;
    int32_t ranks = placement->rank_count;
    struct intern names = {0};
    struct buffer name = {0};
    int *guests = NEW(int, (size_t)ranks);
    int cores = 1;
    for (int32_t rank = 0; rank < ranks; rank++) {
        struct assignment *own = &placement->ranks[rank];
        buffer_clear(&name);
        buffer_printf(&name, "node-%d", rank);
        own->host = intern_add(&names, slice_of(own->request ? own->request->host : name.at));
        guests[own->host]++;
        cores = MAX(cores, guests[own->host]);
    }
    struct platform *platform = platform_builtin(&names, cores);
    memory_free(guests);
    buffer_free(&name);
    intern_free(&names);
    return platform;
}

static int compare_names(const void *left, const void *right, void *platform)
{
    return strcmp(platform_name(platform, *(const uint32_t *)left),
                  platform_name(platform, *(const uint32_t *)right));
}

/* smpirun takes all hosts in the byte order of their names: node-1, node-10, node-2. */
static void use_all_hosts(struct placement *placement, int32_t ranks,
                          const struct platform *platform)
{
    uint32_t *hosts = NEW(uint32_t, platform->nodes.count);
    size_t count = 0;
    for (uint32_t node = 0; node < platform->nodes.count; node++)
        if (platform->nodes.at[node].kind == NODE_HOST)
            hosts[count++] = node;
    qsort_r(hosts, count, sizeof *hosts, compare_names, (void *)platform);
    for (size_t rank = 0; rank < (size_t)ranks && count > 0; rank++)
        placement->ranks[rank].host = hosts[rank % count];
    memory_free(hosts);
}

bool placement_find_hosts(struct placement *placement, const struct platform *platform,
                          struct error *err)
{
    if (placement->requests.count == 0)
        use_all_hosts(placement, placement->rank_count, platform);
    for (int32_t rank = 0; placement->requests.count > 0 && rank < placement->rank_count; rank++) {
        struct assignment *own = &placement->ranks[rank];
        own->host = intern_find(&platform->names, slice_of(own->request->host));
        if (own->host == NO_ID || platform->nodes.at[own->host].kind != NODE_HOST) {
            error_set(err, "the platform has no host '%.100s'", own->request->host);
            return builder_blame(placement->builder, own->request->origin, err);
        }
    }
    return true;
}

void placement_free(struct placement *placement)
{
    ARRAY_FREE(placement->requests);
    arena_free(&placement->texts);
    memory_free(placement->ranks);
}
