/* The kernel that copies several pieces into one result, in one launch. */
#ifndef CLT_OPS_INDEX_JOIN_KERNEL_H
#define CLT_OPS_INDEX_JOIN_KERNEL_H

#include "dispatch/form.h"
#include "kernels/index/join.h"

/* Pieces that lie side by side along a dim of `result`, and fill it. They have its dtype, and none
 * is empty. */
typedef struct {
    clt_view result;
    int dim;
    int count; /* at least 2 */
    clt_view pieces[CLT_MOST_PIECES];
} clt_join_batch;

/* Returns false if the batch has too many dims or elements for the kernel. */
bool clt_describe_join(clt_join_geometry *join, const clt_join_batch *batch);

clt_status clt_launch_join(const clt_join_geometry *join, const clt_join_batch *batch);

/* Along the joined dim. It is 0 beyond the last piece. */
static inline uint32_t clt_piece_length(const clt_join_geometry *join, uint32_t piece) {
    return piece < join->piece_count ? join->starts[piece + 1] - join->starts[piece] : 0;
}

/* join_squares.c */
extern const clt_form clt_join_squares;

#endif
