/* The tensors of a product or a convolution, on their way to the kernel. */
#ifndef CLT_OPS_MATMUL_FACTORS_H
#define CLT_OPS_MATMUL_FACTORS_H

#include "ops/op.h"

typedef struct {
    clt_view view;
    clt_tensor *copy; /* that the view is of, if one had to be made; or NULL */
} clt_factor;

/* out = alpha * (left times right) + beta * bias. The four have one dtype at first. */
typedef struct {
    clt_factor out, left, right, bias;
    bool has_bias;
    clt_scalar alpha, beta;
} clt_factors;

/* factors.c */

/* Refuses a tensor argument that lacks the context or the dtype of the call's first, and a dtype
 * that has no arithmetic. */
clt_status clt_check_factors(const clt_op_call *call);

/* Makes a factor dense in this dtype and order of dims, as clt_make_dense does, but leaves the dims
 * along which it repeats as they are. */
clt_status clt_pack_factor(clt_factor *factor, clt_dtype dtype, const int *order);

/* Calls `lower` on the factors, as int64 if they are smaller integers, and releases their copies.
 */
typedef clt_status clt_factors_lowering(clt_factors *factors, const void *context);
clt_status clt_lower_factors(clt_factors *factors, clt_factors_lowering *lower,
                             const void *context);

/* multiply.c */

/* A clt_factors_lowering that needs no context. The last two dims of out, left and right are
 * matrices. The dims before those, and all of the bias's, broadcast to out's. */
clt_factors_lowering clt_multiply_matrices;

/* Swaps a dim with the next. */
static inline void clt_swap_dims(clt_view *view, int dim) {
    const int64_t size = view->sizes[dim];
    const int64_t stride = view->strides[dim];
    view->sizes[dim] = view->sizes[dim + 1];
    view->strides[dim] = view->strides[dim + 1];
    view->sizes[dim + 1] = size;
    view->strides[dim + 1] = stride;
}

#endif
