/* NumPy's .npy files. */
#ifndef CLTENSOR_NPY_H
#define CLTENSOR_NPY_H

#include <cltensor/tensor.h>

/* Reads format versions 1 to 3, in either byte order. A Fortran-order file gives a tensor with
 * Fortran strides. A header above 1 MiB is refused. */
CLT_API clt_status clt_load_npy(clt_tensor **result, clt_context *context, const char *path);

/* Replaces path in one step, so a failure leaves an existing file whole. .npy has no bfloat16:
 * cast it first. */
CLT_API clt_status clt_save_npy(const clt_tensor *tensor, const char *path);

/* Saves tensors[i] to paths[i], and replaces no file until all are written. */
CLT_API clt_status clt_save_npy_all(size_t count, const clt_tensor *const *tensors,
                                    const char *const *paths);

#endif
