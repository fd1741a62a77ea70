/* Small traces of MPI calls, written in a line for each rank. */
#pragma once

#include "analysis/waits.h"
#include "support/paje.h"
#include "workspace/run.h"

/* Ranks are separated by ';'. A call is NAME@FROM-TO, in seconds. It is followed by >KEY for each
 * message that it sends at its start, and by <KEY for each that it receives at its end:
 *   "Isend@1-1>a Wait@2-7; Recv@6-7<a" */
const struct trace *load_calls(const char *script);

const struct waits *waits_of(const struct trace *trace);

/* As in "0 Wait 2-6 late_receiver 1": rank, call, span, kind and peer. Waits are joined by "; ". */
char *describe_waits(const struct trace *trace);

#define expect_waits(script, expected)                                                             \
    cr_assert_str_eq(describe_waits(load_calls(script)), expected, "%s\ngives '%s',\nnot '%s'",    \
                     script, describe_waits(load_calls(script)), expected)

/* A run that only borrows its trace. The caller releases it. */
struct run *run_of(const struct trace *trace, const char *path);
struct run *kept_run_of(const struct trace *trace, const char *path); /* until the test ends */
