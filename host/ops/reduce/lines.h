/* Plans the kernels that work along dims, as lines (kernels/lines/lines.h). */
#ifndef CLT_OPS_REDUCE_LINES_H
#define CLT_OPS_REDUCE_LINES_H

#include "dispatch/form.h"
#include "kernels/lines/lines.h"

/* Sets the sizes and the input's strides, for lines along the dims with a bit in `dims`. Those must
 * be neighbours in `order`, which lists all the dims innermost first. Returns false if the view has
 * gaps that three strides cannot describe. */
bool clt_find_lines(clt_lines *lines, const clt_view *view, const int *order, unsigned dims);

/* Cuts the lines into parts of `span`. The output is dense, with `each` results for each part. */
void clt_cut_lines(clt_lines *lines, int64_t span, int64_t each);

static inline int64_t clt_part_count(const clt_lines *lines) {
    return lines->outer * lines->parts * lines->columns;
}

/* The rest are plans, for launches whose geometry is a clt_lines that has been cut. */

/* An item is one part. */
bool clt_plan_parts(clt_grid *grid, const clt_launch *launch, const clt_processor *processor);

/* An item is a CPU's tile: one dense part, or a block of parts. keeps_order asks for the order of a
 * float sum. A block needs extra_bytes of scratch for each of its elements. */
void clt_plan_line_tiles(clt_grid *grid, const clt_launch *launch, const clt_processor *processor,
                         bool keeps_order, int extra_bytes);

#endif
