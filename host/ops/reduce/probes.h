/* The probes of the kernels that work along lines. */
#ifndef CLT_OPS_REDUCE_PROBES_H
#define CLT_OPS_REDUCE_PROBES_H

#include "dispatch/probe.h"
#include "ops/reduce/lines.h"

extern const clt_probes clt_sum_probes, clt_extreme_probes, clt_argmax_probes;

#define CLT_PROBED_LINE_SHAPES 7

/* Lines that have not been cut: dense or not, long or short, alone or side by side. */
clt_lines clt_probed_lines(int number);

/* Adds the operand that holds the lines. About a third of the lines have a special value. */
clt_status clt_add_line_input(clt_probe *probe, int number, const clt_lines *lines, clt_dtype dtype,
                              bool has_ties);

#endif
