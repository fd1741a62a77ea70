/* SimGrid 3.32 keeps a Paje trace in memory until the simulation ends. Linked into an MPI program,
 * this file makes it write each record as soon as its clock moves on, for `ranklane --follow`. */
#include <float.h>

/* simgrid::instr::last_timestamp_to_dump: records up to this time may be written. */
extern double written_until __asm__("_ZN7simgrid5instr22last_timestamp_to_dumpE");

__attribute__((constructor)) static void write_at_once(void)
{
    written_until = DBL_MAX;
}
