/* Which host each rank runs on: by a hostfile, a deployment, or SimGrid's default. */
#pragma once

#include "import/replay/script/script.h"
#include "simulate/platform/platform.h"

/* A line of a hostfile, or an actor of a deployment. Its texts belong to the placement. */
struct host_request {
    const char *host;
    const char *actor;    /* its rank or name; NULL in a hostfile */
    const char *instance; /* "" unless a deployment has several applications */
    const char *file;     /* of its actions, or NULL */
    int64_t slots;
    double delay_flops;
    struct origin origin;
};

struct assignment {
    const struct host_request *request; /* NULL under the default */
    uint32_t host;
};

/* Zeroed but for its first three members, it is the default one. */
struct placement {
    struct builder *builder;
    const struct script *script; /* whose ranks a deployment may call by name; or NULL */
    int32_t rank_count;
    ARRAY(struct host_request) requests;
    struct arena texts;
    struct assignment *ranks;
};

bool placement_read_hostfile(struct placement *placement, const char *path, struct error *err);
bool placement_read_deployment(struct placement *placement, const char *path, struct error *err);

/* Gives each rank its request. */
bool placement_assign(struct placement *placement, struct error *err);

/* The built-in cluster, with the hosts that the ranks ask for and a core for each. NULL if a name
 * cannot be meant. */
struct platform *placement_builtin_platform(struct placement *placement, struct error *err);

/* Gives each rank its host on a platform from a file. */
bool placement_find_hosts(struct placement *placement, const struct platform *platform,
                          struct error *err);

void placement_free(struct placement *placement);
