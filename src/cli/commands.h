/* Each command takes the arguments after its name, and returns the exit status. */
#pragma once

#include "cli/report.h"

enum status view_command(int argc, char **argv);
enum status render_command(int argc, char **argv);
enum status info_command(int argc, char **argv);
enum status check_command(int argc, char **argv);
enum status dump_command(int argc, char **argv);
enum status stats_command(int argc, char **argv);
enum status diagnose_command(int argc, char **argv);
enum status export_command(int argc, char **argv);
