#include "support/support.h"

SUITE(output);

#define EXPORT "ranklane export $SOURCE/data/halo.paje "

static void expect_failure(struct result result, const char *cause, const char *files_left)
{
    cr_assert_eq(result.status, 1);
    expect_has(result.err, cause);
    cr_assert_str_eq(output_of("ls -A -I .out -I .err"), files_left);
}

Test(output, a_file_is_replaced_only_by_force)
{
    write_file("a.csv", "precious");
    expect_failure(run(EXPORT "-o a.csv"), "--force", "a.csv\n");
    cr_assert_str_eq(read_file("a.csv"), "precious");
    output_of("chmod 600 a.csv && " EXPORT "-o a.csv --force");
    expect_has(read_file("a.csv"), "rank,container");
    cr_assert_str_eq(output_of("stat -c %%a a.csv"), "600\n");
}

Test(output, the_input_is_never_replaced_by_any_name)
{
    static const char *const commands[] = {"in.paje -o in.paje", "in.paje -o soft.paje",
                                           "in.paje -o hard.paje", "- -o in.paje <in.paje",
                                           "in.paje -o - >>in.paje"};
    output_of("cp $SOURCE/data/halo.paje in.paje; ln -s in.paje soft.paje; ln in.paje hard.paje");
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        expect_failure(run("ranklane export --force %s", commands[i]), "being read",
                       "hard.paje\nin.paje\nsoft.paje\n");
    output_of("cmp in.paje $SOURCE/data/halo.paje");
}

Test(output, a_full_disk_is_an_error_and_leaves_no_partial_file)
{
    expect_failure(run(EXPORT "-o /dev/full"), "No space left", "");
    expect_failure(run("ranklane dump $SOURCE/data/halo.paje >/dev/full"), "No space left", "");
    expect_failure(run("ulimit -f 4; " EXPORT "-o new.paje"), "File too large", "");
    write_file("old.paje", "precious");
    expect_failure(run("ulimit -f 4; " EXPORT "-o old.paje --force"), "File too large",
                   "old.paje\n");
    cr_assert_str_eq(read_file("old.paje"), "precious");
}

Test(output, a_missing_folder_is_named)
{
    expect_failure(run(EXPORT "-o nowhere/a.paje"), "nowhere/a.paje: No such file", "");
}

Test(output, the_ending_of_a_name_compresses)
{
    static const char *const tools[][2] = {
        {"gz", "gzip"}, {"zst", "zstd"}, {"xz", "xz"}, {"bz2", "bzip2"}};
    output_of("ranklane export $SOURCE/data/halo.paje -o plain.csv");
    for (size_t i = 0; i < COUNT_OF(tools); i++)
        output_of("ranklane export $SOURCE/data/halo.paje -o out.csv.%s && %s -dc out.csv.%s | cmp "
                  "- plain.csv",
                  tools[i][0], tools[i][1], tools[i][0]);
}

Test(output, a_fifo_is_waited_for_until_it_has_a_reader)
{
    output_of("mkfifo late.csv && ranklane export $SOURCE/data/halo.paje -o plain.csv");
    output_of("ranklane export $SOURCE/data/halo.paje -o late.csv & sleep 0.3; cmp late.csv "
              "plain.csv && wait $!");
}

Test(output, help_that_cannot_be_written_is_a_failure)
{
    static const char *const arguments[] = {"--help", "export --help", "--version", "info --usage"};
    for (size_t i = 0; i < COUNT_OF(arguments); i++) {
        struct result result = run("ranklane %s >/dev/full", arguments[i]);
        cr_assert_eq(result.status, 1, "%s", arguments[i]);
        expect_has(result.err, "No space left");
    }
}

Test(output, no_file_of_an_archive_that_is_read_is_replaced)
{
    output_of("cp -r $SOURCE/data/solver in; chmod -R u+w in");
    expect_failure(run("ranklane export in --rank 0 --force --format paje -o in/traces/3.evt"),
                   "being read", "in\n");
    output_of("diff -r in $SOURCE/data/solver");
}

Test(output, a_folder_named_like_an_event_file_is_not_deleted)
{
    output_of(EXPORT "-o a.otf2 && mkdir a/99.evt && echo precious >a/99.evt/notes");
    expect_failure(run(EXPORT "-o a.otf2 --force"), "no part of one", "a\na.def\na.otf2\n");
    cr_assert_str_eq(read_file("a/99.evt/notes"), "precious\n");
}

/* Only root can give a file to any group. Others use the last of their own. */
Test(output, what_is_replaced_keeps_its_mode_group_and_acl)
{
    const char *rights = "getfacl -n a* a/0.evt";
    output_of(EXPORT "-o a.otf2 && " EXPORT
                     "-o a.csv && chmod -R go= a* && setfacl -m u:4321:r a.csv && "
                     "chgrp -R $(((EUID == 0)) && echo 4321 || id -G | sed 's/.* //') a*");
    char *before = output_of("%s", rights);
    output_of(EXPORT "-o a.otf2 --force && " EXPORT "-o a.csv --force");
    cr_assert_str_eq(output_of("%s", rights), before);
}

Test(output, a_new_file_gets_the_rights_that_its_folder_gives)
{
    output_of("setfacl -d -m u:4321:rw,o::- . && touch plain && " EXPORT "-o a.csv && " EXPORT
              "-o a.otf2");
    char *plain = output_of("getfacl -cn plain");
    cr_assert_str_eq(output_of("getfacl -cn a.csv"), plain);
    cr_assert_str_eq(output_of("getfacl -cn a/0.evt"), plain);
}
