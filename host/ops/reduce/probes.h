/* The probes of the kernels that work along lines. */
#ifndef CLT_OPS_REDUCE_PROBES_H
#define CLT_OPS_REDUCE_PROBES_H

#include "dispatch/probe.h"
#include "ops/reduce/teams/teams.h"

extern const clt_probes clt_sum_probes, clt_extreme_probes, clt_argmax_probes;

#define CLT_PROBED_LINE_SHAPES 7
#define CLT_PROBED_DENSE_SHAPES 3 /* the first of those, whose lines are dense */

/* Lines that have not been cut: dense or not, long or short, alone or side by side. */
clt_lines clt_probed_lines(int number);

/* Those of the probe's number, or for a form with teams, lines that suit the variant under test. */
clt_lines clt_draw_lines(const clt_probe *probe);

/* Adds the output that has a result for each element. */
clt_status clt_add_line_output(clt_probe *probe, int number, const clt_lines *lines);

/* Adds the operand that holds the lines. About a third of the lines have a special value. */
clt_status clt_add_line_input(clt_probe *probe, int number, const clt_lines *lines, clt_dtype dtype,
                              bool has_ties);

clt_status clt_draw_sum_probe(clt_probe *probe);
clt_status clt_draw_extreme_probe(clt_probe *probe);
clt_status clt_draw_argmax_probe(clt_probe *probe);

#endif
