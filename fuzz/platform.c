/* The input is tried as a platform, a deployment and a hostfile. */
#include "harness.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const char *path = harness_file(data, size);
    const struct replay_options ways[] = {
        {.platform = path}, {.deployment = path}, {.hostfile = path}};
    for (size_t i = 0; i < COUNT_OF(ways); i++)
        harness_load_and_use(SOURCE_DIR "/fuzz/seeds/replay/messages.txt",
                             &(struct import_options){.replay = ways[i]});
    return 0;
}
