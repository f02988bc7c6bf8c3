/* Tensors: making them, asking about them, and moving their data.
 *
 * A clt_tensor is a handle to a view of reference-counted storage. Release each handle once, or
 * let a scope (scope.h) do that. A call that fails leaves its result pointer as it was. Threads may
 * read one tensor at once, but not while another writes or resizes it. Sizes, strides and offsets
 * count elements. */
#ifndef CLTENSOR_TENSOR_H
#define CLTENSOR_TENSOR_H

#include <cltensor/context.h>
#include <cltensor/dtype.h>

#define CLT_MAX_RANK 16

typedef struct clt_tensor clt_tensor;

/* A contiguous tensor with unspecified contents. sizes may be NULL when rank is 0. */
CLT_API clt_status clt_empty(clt_tensor **result, clt_context *context, clt_dtype dtype, int rank,
                             const int64_t *sizes);

/* A tensor with these strides, none negative, and storage that is just large enough for them. */
CLT_API clt_status clt_empty_strided(clt_tensor **result, clt_context *context, clt_dtype dtype,
                                     int rank, const int64_t *sizes, const int64_t *strides);

/* A contiguous tensor with every element set to value, as by clt_fill. */
CLT_API clt_status clt_full(clt_tensor **result, clt_context *context, clt_dtype dtype, int rank,
                            const int64_t *sizes, clt_scalar value);

/* A contiguous tensor holding a copy of row-major host data. */
CLT_API clt_status clt_from_data(clt_tensor **result, clt_context *context, clt_dtype dtype,
                                 int rank, const int64_t *sizes, const void *data);

/* start, start + step, ... up to but not including end. start defaults to 0 and step to 1. */
CLT_API clt_status clt_arange(clt_tensor **result, clt_context *context, clt_dtype dtype,
                              clt_scalar start, clt_scalar end, clt_scalar step);

/* steps evenly spaced values from start to end, both included. An integer dtype truncates the
 * bounds, and then each value. */
CLT_API clt_status clt_linspace(clt_tensor **result, clt_context *context, clt_dtype dtype,
                                clt_scalar start, clt_scalar end, int64_t steps);

/* A matrix with ones on its diagonal, and zeros elsewhere. */
CLT_API clt_status clt_eye(clt_tensor **result, clt_context *context, clt_dtype dtype, int64_t rows,
                           int64_t columns);

typedef struct {
    void *data;             /* the first element, aligned to the dtype's size */
    const int64_t *strides; /* none negative; NULL means row-major */
    bool read_only;         /* ops refuse to write to the tensor and to its views */
    /* If not NULL, called with owner once the tensor and all its views are released. */
    void (*release)(void *owner);
    void *owner;
} clt_host_memory;

/* A tensor over the caller's memory, with no copy. The context must be the host's. */
CLT_API clt_status clt_wrap(clt_tensor **result, clt_context *context, clt_dtype dtype, int rank,
                            const int64_t *sizes, const clt_host_memory *memory);

/* Accepts NULL. */
CLT_API void clt_release(clt_tensor *tensor);

/* Metadata. For a NULL tensor these return NULL, 0, false or CLT_DTYPE_COUNT. The arrays hold
 * clt_rank() entries and live as long as the handle. */
CLT_API clt_context *clt_context_of(const clt_tensor *tensor);
CLT_API clt_dtype clt_dtype_of(const clt_tensor *tensor);
CLT_API int clt_rank(const clt_tensor *tensor);
CLT_API const int64_t *clt_sizes(const clt_tensor *tensor);
CLT_API const int64_t *clt_strides(const clt_tensor *tensor);
CLT_API int64_t clt_storage_offset(const clt_tensor *tensor);
CLT_API int64_t clt_numel(const clt_tensor *tensor);
CLT_API size_t clt_nbytes(const clt_tensor *tensor);
CLT_API bool clt_is_contiguous(const clt_tensor *tensor);
CLT_API bool clt_is_read_only(const clt_tensor *tensor);

/* What happens when a tensor is an op's out and its shape is not the result's. A resized tensor
 * becomes contiguous. Views made before a reallocation keep the old storage. */
typedef enum {
    CLT_RESIZE_STATIC,    /* the call is refused; the default */
    CLT_RESIZE_BOUNDED,   /* any shape of its rank that fits the memory it was made with */
    CLT_RESIZE_UNBOUNDED, /* any shape of its rank; reallocates as needed */
    CLT_RESIZE_IF_EMPTY   /* any shape and rank while it has no elements, as in PyTorch */
} clt_resize_mode;

/* A view can only be CLT_RESIZE_STATIC or CLT_RESIZE_IF_EMPTY. Contiguous wrapped memory can also
 * be CLT_RESIZE_BOUNDED: wrap it in its largest shape, and results are written at its start. An op
 * whose result does not fit wrapped memory is always refused. */
CLT_API clt_status clt_set_resize_mode(clt_tensor *tensor, clt_resize_mode mode);

/* Copy between a tensor of any strides and row-major host data of its dtype. bytes must equal
 * clt_nbytes(). Both calls are finished with data when they return. On a device, an upload of up to
 * 64 KiB is queued as an op is, and does not wait for earlier ones. */
CLT_API clt_status clt_upload(clt_tensor *tensor, const void *data, size_t bytes);
CLT_API clt_status clt_download(const clt_tensor *tensor, void *data, size_t bytes);

/* The value of a tensor with exactly one element. */
CLT_API clt_status clt_item(clt_scalar *value, const clt_tensor *tensor);

/* The address of a host tensor's first element; NULL if it has no elements. */
CLT_API clt_status clt_data(void **data, const clt_tensor *tensor);

/* Sets every element. A finite value beyond the dtype's range is refused. */
CLT_API clt_status clt_fill(clt_tensor *tensor, clt_scalar value);

/* Copies source into destination, broadcasting and casting it. Their contexts may differ. */
CLT_API clt_status clt_copy(clt_tensor *destination, const clt_tensor *source);

/* A new tensor with the same values, cast to dtype. It keeps the input's order of dims in memory.
 */
CLT_API clt_status clt_cast(clt_tensor **result, const clt_tensor *tensor, clt_dtype dtype);

/* A new tensor with the same values, in the given context. It keeps the order of dims too. */
CLT_API clt_status clt_to_context(clt_tensor **result, const clt_tensor *tensor,
                                  clt_context *context);

#endif
