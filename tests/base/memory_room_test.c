#include "base/memory_room.h"
#include "support/support.h"

SUITE(memory_room);

static void write_group(const char *folder, const char *limit_file, const char *limit,
                        const char *usage)
{
    output_of("mkdir -p %s", folder);
    write_file(format("%s/%s", folder, limit_file), limit);
    write_file(format("%s/memory.stat", folder), usage);
}

Test(memory_room, a_limit_of_version_1_further_up_counts)
{
    write_file("list", "5:cpu,cpuacct:/other\n4:memory:/user.slice/session\n1:name=systemd:/\n");
    write_group("tree/memory/user.slice/session", "memory.limit_in_bytes", "9223372036854771712\n",
                "rss 100\ntotal_rss 100\n");
    write_group("tree/memory/user.slice", "memory.limit_in_bytes", "5000\n",
                "rss 0\ntotal_rss_huge 7\ntotal_rss 1200\n");
    cr_assert_eq(memory_room_in_groups("list", "tree"), 5000 - 1200);
}

Test(memory_room, so_does_one_of_version_2)
{
    write_file("list", "0::/user.slice/session\n");
    write_group("tree/user.slice/session", "memory.max", "max\n", "anon 100\n");
    cr_assert_eq(memory_room_in_groups("list", "tree"), UINT64_MAX);
    write_group("tree/user.slice", "memory.max", "5000\n", "anon 1200\n");
    cr_assert_eq(memory_room_in_groups("list", "tree"), 5000 - 1200);
}
