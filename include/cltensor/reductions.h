/* Ops along dims. ops.h has the conventions. A negative dim counts from the end. */
#ifndef CLTENSOR_REDUCTIONS_H
#define CLTENSOR_REDUCTIONS_H

#include <cltensor/tensor.h>

/* The dims to reduce. A count of 0 means all of them. */
typedef struct {
    int count;
    int64_t dims[CLT_MAX_RANK];
    bool keepdim;
} clt_dims;

/* sum and mean work in the dtype of a given out. Otherwise sum makes bool and integers int64, and
 * mean takes floats alone. */
CLT_API clt_status clt_sum(clt_tensor **out, const clt_tensor *input, clt_dims over);
CLT_API clt_status clt_mean(clt_tensor **out, const clt_tensor *input, clt_dims over);

/* NaN wins. amax and amin refuse to reduce a dim of size 0. */
CLT_API clt_status clt_amax(clt_tensor **out, const clt_tensor *input, clt_dims over);
CLT_API clt_status clt_amin(clt_tensor **out, const clt_tensor *input, clt_dims over);
CLT_API clt_status clt_any(clt_tensor **out, const clt_tensor *input, clt_dims over);
CLT_API clt_status clt_all(clt_tensor **out, const clt_tensor *input, clt_dims over);

/* The int64 position of the first extreme along one dim, or in the flattened input. NaN wins. */
CLT_API clt_status clt_argmax(clt_tensor **out, const clt_tensor *input, clt_dims over);
CLT_API clt_status clt_argmin(clt_tensor **out, const clt_tensor *input, clt_dims over);

/* The values at those positions, and the positions. */
CLT_API clt_status clt_max(clt_tensor **out, clt_tensor **indices, const clt_tensor *input,
                           int64_t dim, bool keepdim);
CLT_API clt_status clt_min(clt_tensor **out, clt_tensor **indices, const clt_tensor *input,
                           int64_t dim, bool keepdim);

/* The k largest or smallest along dim, best first. NaN is the largest, and equals keep their order.
 */
CLT_API clt_status clt_topk(clt_tensor **out, clt_tensor **indices, const clt_tensor *input,
                            int64_t k, int64_t dim, bool largest);

/* input is of a float dtype. */
CLT_API clt_status clt_softmax(clt_tensor **out, const clt_tensor *input, int64_t dim);

/* Brings the input's last `count` dims to a mean of 0 and a variance of 1, and then multiplies by
 * weight and adds bias. Either of those may be NULL. normalized_shape is the shape of those dims,
 * and of both. PyTorch's eps is 1e-5. The result is contiguous. */
CLT_API clt_status clt_layer_norm(clt_tensor **out, const clt_tensor *input, size_t count,
                                  const int64_t *normalized_shape, const clt_tensor *weight,
                                  const clt_tensor *bias, double eps);

#endif
