/* Finds the means and the variances of lines (kernels/statistics/statistics.h). */
#ifndef CLT_OPS_STATISTICS_MOMENTS_H
#define CLT_OPS_STATISTICS_MOMENTS_H

#include "kernels/statistics/statistics.h"
#include "ops/reduce/batches.h"

/* Moments are a matrix with a row for each plane. These functions leave them in *moments, which the
 * caller releases whether or not they succeed. */

/* The lines have their sizes and the input's strides. The moments are in the order of outer
 * positions and then of columns. */
clt_status clt_find_moments(clt_tensor **moments, const clt_view *input, clt_lines lines);

/* Takes the moments as a dense array of these sizes, and joins them along the middle one. */
clt_status clt_join_moments(clt_tensor **moments, int64_t outer, int64_t length, int64_t columns);

/* One row of a matrix whose rows are planes. */
static inline clt_view clt_plane_of(const clt_tensor *planes, int plane) {
    const int64_t count = planes->view.sizes[1];
    return clt_flat_range(&planes->view, plane * count, count);
}

#endif
