/* Plans the tasks that work along dims, as lines (kernels/routines.h). */
#ifndef CLT_PLAN_LINES_H
#define CLT_PLAN_LINES_H

#include "plan/task.h"

/* Sets the sizes and the input's strides, for lines along the dims with a bit in `dims`. Those must
 * be neighbours in `order`, which lists all the dims innermost first. Returns false if the view has
 * gaps that three strides cannot describe. */
bool clt_find_lines(clt_lines *lines, const clt_view *view, const int *order, unsigned dims);

/* Cuts the lines into parts of `span`, each an item. The output is dense, with `each` results for
 * each part. */
void clt_cut_lines(clt_task *task, int64_t span, int64_t each);

/* For a task that clt_cut_lines has cut, groups the lines into tiles or teams. A tile needs
 * `extra_bytes` of scratch for each of its elements. */
clt_status clt_group_lines(clt_task *task, bool keeps_order, int extra_bytes);

#endif
