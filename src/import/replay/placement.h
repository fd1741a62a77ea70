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

/* A zeroed placement is the default one. */
struct placement {
    ARRAY(struct host_request) requests;
    struct arena texts;
    struct assignment *ranks;
};

bool placement_read_hostfile(struct placement *placement, const char *path, struct builder *builder,
                             struct error *err);
bool placement_read_deployment(struct placement *placement, const char *path,
                               struct builder *builder, struct error *err);

/* Gives each rank its request. */
bool placement_assign(struct placement *placement, const struct script *script, struct error *err);

/* The built-in cluster takes any name, so a line such as "node 4" would be misread in silence. */
bool placement_check_free_names(const struct placement *placement, struct builder *builder,
                                struct error *err);

/* The built-in cluster, with the hosts that the ranks ask for and a core for each. */
struct platform *placement_builtin_platform(struct placement *placement, int32_t ranks);

/* Gives each rank its host on a platform from a file. */
bool placement_find_hosts(struct placement *placement, const struct script *script,
                          const struct platform *platform, struct error *err);

void placement_free(struct placement *placement);
