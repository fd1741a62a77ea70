/* A process beside the job's first rank that keeps the recording's file of names up to date. The
 * debug information of a large program takes much memory and time to read, and so stays out of the
 * ranks. It also outlives a rank that is killed, and says so if the program never starts MPI. */
#pragma once

/* Tells the recorder of it through the environment. Without it, the program still runs. */
void namer_start(const char *folder, const char *program);

/* For a program that could not be started. */
void namer_dismiss(void);
