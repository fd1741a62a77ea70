#include "cli/commands.h"

const struct command *const commands[] = {&view_command,
                                          &record_command,
                                          &render_command,
                                          &info_command,
                                          &check_command,
                                          &diagnose_command,
                                          &stats_command,
                                          &compare_command,
                                          &export_command,
                                          &dump_command,
                                          NULL};
