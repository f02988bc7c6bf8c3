/* How a GPU shares out the results of a kernel that only moves elements: join, pad or gather.
 *
 * Neighbouring work-items take neighbouring packets of the results. Each takes several turns, which
 * are evenly spaced along one dim. So it finds its position only once, and has a load in flight for
 * each turn. Dims run innermost first. Positions and strides count elements, and fit 31 bits. */
#ifndef CLT_INDEX_WALK_H
#define CLT_INDEX_WALK_H

#include "kernels/base/form.h"
#include "kernels/base/indexing.h"
#include "kernels/maths/division.h"

#define CLT_WALK_RANK 8

typedef struct {
    clt_u32 counts[CLT_WALK_RANK]; /* of work-items along each dim */
    clt_divider dividers[CLT_WALK_RANK];
    clt_u32 turn_dim;
    clt_u32 turn_step; /* from one turn's position along that dim to the next's */
    clt_u32 turn_end;  /* a turn at this position or beyond has nothing to do */
    clt_u32 lanes;     /* the elements in a packet, which lie along dim 0 */
    clt_u32 item_bytes;
} clt_walk;

#endif
