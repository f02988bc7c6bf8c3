/* Ops that read or write the elements that other tensors pick out. ops.h has the conventions.
 *
 * An index is int64 or int32. One that is out of range is CLT_BAD_INDEX, and then nothing is
 * written, so these wait for the device. The ops that write return a changed copy of the input, or
 * work in place if *out is the input. Where several indices name one element, they take effect in
 * order: the last write wins, and a sum adds its terms in turn. */
#ifndef CLTENSOR_INDEXING_H
#define CLTENSOR_INDEXING_H

#include <cltensor/tensor.h>

/* Python's input[indices]. Each entry is for the next dim. It is NULL to keep that dim whole, or
 * has positions, where a negative one counts from the end. It may also be a bool mask, which is for
 * as many dims as it has. */
CLT_API clt_status clt_index(clt_tensor **out, const clt_tensor *input, size_t count,
                             const clt_tensor *const *indices);

/* Python's input[indices] = values. With `accumulate`, the values are added. */
CLT_API clt_status clt_index_put(clt_tensor **out, const clt_tensor *input, size_t count,
                                 const clt_tensor *const *indices, const clt_tensor *values,
                                 bool accumulate);

/* For each position in the input, that row of the matrix `weight`. */
CLT_API clt_status clt_embedding(clt_tensor **out, const clt_tensor *input,
                                 const clt_tensor *weight);

/* A list of the elements where the mask is true. The two tensors broadcast. */
CLT_API clt_status clt_masked_select(clt_tensor **out, const clt_tensor *input,
                                     const clt_tensor *mask);

/* A gather that broadcasts the other dims, and takes negative indices. If dim is NULL, both tensors
 * are flattened. */
CLT_API clt_status clt_take_along_dim(clt_tensor **out, const clt_tensor *input,
                                      const clt_tensor *indices, const int64_t *dim);

/* A num_classes of -1 stands for one more than the input's largest element. */
CLT_API clt_status clt_one_hot(clt_tensor **out, const clt_tensor *input, int64_t num_classes);

/* Each element of index gives the position along dim at which that element of src is put, or is
 * added. */
CLT_API clt_status clt_scatter(clt_tensor **out, const clt_tensor *input, int64_t dim,
                               const clt_tensor *index, const clt_tensor *src);
CLT_API clt_status clt_scatter_value(clt_tensor **out, const clt_tensor *input, int64_t dim,
                                     const clt_tensor *index, clt_scalar value);
CLT_API clt_status clt_scatter_add(clt_tensor **out, const clt_tensor *input, int64_t dim,
                                   const clt_tensor *index, const clt_tensor *src);

/* Adds alpha times each slice of source along dim to the slice that index lists for it. alpha is 1
 * if it is clt_none(). */
CLT_API clt_status clt_index_add(clt_tensor **out, const clt_tensor *input, int64_t dim,
                                 const clt_tensor *index, const clt_tensor *source,
                                 clt_scalar alpha);

#endif
