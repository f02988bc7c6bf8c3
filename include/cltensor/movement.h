/* Ops that move elements into a new tensor. ops.h has the conventions. */
#ifndef CLTENSOR_MOVEMENT_H
#define CLTENSOR_MOVEMENT_H

#include <cltensor/tensor.h>

/* Joins the tensors along a dim, or along a new one. Their dtypes are promoted. */
CLT_API clt_status clt_cat(clt_tensor **out, size_t count, const clt_tensor *const *tensors,
                           int64_t dim);
CLT_API clt_status clt_stack(clt_tensor **out, size_t count, const clt_tensor *const *tensors,
                             int64_t dim);

/* pad has the amounts before and after each dim, starting with the last; a negative one cuts.
 * value is 0 if it is clt_none(). */
CLT_API clt_status clt_pad(clt_tensor **out, const clt_tensor *input, size_t count,
                           const int64_t *pad, clt_scalar value);

/* The same, with borders that are copied from the input. mode is "reflect", "replicate" or
 * "circular". */
CLT_API clt_status clt_pad_with_mode(clt_tensor **out, const clt_tensor *input, size_t count,
                                     const int64_t *pad, const char *mode);

CLT_API clt_status clt_flip(clt_tensor **out, const clt_tensor *input, size_t count,
                            const int64_t *dims);

/* There is a shift for each dim. If dims is NULL, one shift rolls the elements as a flat list. */
CLT_API clt_status clt_roll(clt_tensor **out, const clt_tensor *input, size_t count,
                            const int64_t *shifts, const int64_t *dims);

/* Copies of the whole input, side by side. The counts are for the last dims, and only clt_tiled,
 * which is PyTorch's tile, takes fewer of them than the input has dims. */
CLT_API clt_status clt_repeat(clt_tensor **out, const clt_tensor *input, size_t count,
                              const int64_t *repeats);
CLT_API clt_status clt_tiled(clt_tensor **out, const clt_tensor *input, size_t count,
                             const int64_t *repeats);

/* Repeats each slice along *dim where it stands, or if dim is NULL each element of a flat list. */
CLT_API clt_status clt_repeat_interleave(clt_tensor **out, const clt_tensor *input, int64_t repeats,
                                         const int64_t *dim);

/* Each matrix, with zeros above or below a diagonal. Diagonal 0 is the main one, and 1 is above it.
 */
CLT_API clt_status clt_tril(clt_tensor **out, const clt_tensor *input, int64_t diagonal);
CLT_API clt_status clt_triu(clt_tensor **out, const clt_tensor *input, int64_t diagonal);

/* index is int64 or int32. A negative or too large one is CLT_BAD_INDEX, so these wait for the
 * device. After that error an out holds unspecified values, unless it overlaps an input. */
CLT_API clt_status clt_gather(clt_tensor **out, const clt_tensor *input, int64_t dim,
                              const clt_tensor *index);
CLT_API clt_status clt_index_select(clt_tensor **out, const clt_tensor *input, int64_t dim,
                                    const clt_tensor *index);

/* A row of int64 coordinates for each element that is not zero. It waits for the device. */
CLT_API clt_status clt_nonzero(clt_tensor **out, const clt_tensor *input);

#endif
