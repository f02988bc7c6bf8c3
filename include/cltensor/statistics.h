/* Statistics along dims, the norms that are made from them, running sums and sorts. ops.h has the
 * conventions. A negative dim counts from the end. */
#ifndef CLTENSOR_STATISTICS_H
#define CLTENSOR_STATISTICS_H

#include <cltensor/reductions.h>

/* input is of a float dtype. */
CLT_API clt_status clt_log_softmax(clt_tensor **out, const clt_tensor *input, int64_t dim);

/* Divides the input's last `count` dims by their root mean square, and then multiplies by weight,
 * which may be NULL. normalized_shape is as in clt_layer_norm. */
CLT_API clt_status clt_rms_norm(clt_tensor **out, const clt_tensor *input, size_t count,
                                const int64_t *normalized_shape, const clt_tensor *weight,
                                double eps);

/* In the next three, the input's dim 1 is its channels, and every other tensor has an element for
 * each. weight and bias may be NULL. PyTorch's eps is 1e-5. */

/* Brings each group of a sample's channels to a mean of 0 and a variance of 1. */
CLT_API clt_status clt_group_norm(clt_tensor **out, const clt_tensor *input, int64_t num_groups,
                                  const clt_tensor *weight, const clt_tensor *bias, double eps);

/* The same, with a group for each channel. */
CLT_API clt_status clt_instance_norm(clt_tensor **out, const clt_tensor *input,
                                     const clt_tensor *weight, const clt_tensor *bias, double eps);

/* For inference: the means and the variances are given. */
CLT_API clt_status clt_batch_norm(clt_tensor **out, const clt_tensor *input,
                                  const clt_tensor *running_mean, const clt_tensor *running_var,
                                  const clt_tensor *weight, const clt_tensor *bias, double eps);

/* The squared deviations of floats are divided by their number less `correction`. PyTorch's is 1.
 */
CLT_API clt_status clt_var(clt_tensor **out, const clt_tensor *input, clt_dims over,
                           double correction);
CLT_API clt_status clt_std(clt_tensor **out, const clt_tensor *input, clt_dims over,
                           double correction);

/* The p-norm of floats. p may be 0, negative or infinite. */
CLT_API clt_status clt_vector_norm(clt_tensor **out, const clt_tensor *input, double p,
                                   clt_dims over);

/* Bools and integers give float32. */
CLT_API clt_status clt_logsumexp(clt_tensor **out, const clt_tensor *input, clt_dims over);

/* The result is int64. over.keepdim must be false. */
CLT_API clt_status clt_count_nonzero(clt_tensor **out, const clt_tensor *input, clt_dims over);

/* These work in the dtype of a given out. Otherwise they make bool and integers int64. */
CLT_API clt_status clt_prod(clt_tensor **out, const clt_tensor *input, clt_dims over);
CLT_API clt_status clt_cumsum(clt_tensor **out, const clt_tensor *input, int64_t dim);

/* NaN is the largest, and equals keep their order. The positions are int64. */
CLT_API clt_status clt_sort(clt_tensor **out, clt_tensor **indices, const clt_tensor *input,
                            int64_t dim, bool descending);
CLT_API clt_status clt_argsort(clt_tensor **out, const clt_tensor *input, int64_t dim,
                               bool descending);

#endif
