/* Each command takes the arguments after its name, and returns the exit status. */
#pragma once

int view_command(int argc, char **argv);
int render_command(int argc, char **argv);
int info_command(int argc, char **argv);
int dump_command(int argc, char **argv);
int export_command(int argc, char **argv);
