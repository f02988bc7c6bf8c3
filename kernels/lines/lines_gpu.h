/* How a GPU's work-group shares out lines. */
#ifndef CLT_LINES_LINES_GPU_H
#define CLT_LINES_LINES_GPU_H

#include "kernels/lines/lines.h"

/* What one work-item does. A work-group takes several parts, and gives each CLT_LANES work-items.
 * Neighbouring work-items read neighbouring elements: those of one line if it is dense, and
 * otherwise those of adjacent lines. A work-item beyond the last part gets a part with a count of
 * 0. */
typedef struct {
    clt_line_part part;
    int lane;
    int lane_step; /* from this work-item to the one that has the next lane of its part */
} clt_line_lane;

CLT_INLINE clt_line_lane clt_find_line_lane(const clt_lines *lines, clt_i64 group) {
    const int parts = GROUP_SIZE / CLT_LANES;
    const int id = get_local_id(0);
    const bool is_dense = lines->from.line == 1;
    const clt_i64 number = group * parts + (is_dense ? id / CLT_LANES : id % parts);
    const bool is_spare = number >= lines->outer * lines->parts * lines->columns;
    clt_line_lane own = {clt_find_part(lines, is_spare ? 0 : number),
                         is_dense ? id % CLT_LANES : id / parts, is_dense ? 1 : parts};
    own.part.count = is_spare ? 0 : own.part.count;
    return own;
}

#endif
