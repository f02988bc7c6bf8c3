/* Views and splits. A view shares its parent's storage: making one copies nothing and runs no
 * kernel, writes go through, and it may outlive the parent. A negative dim counts from the end.
 *
 * Unlike an op, each of these always stores a new handle in its result, and neither writes to nor
 * releases one that is there. So clt_flatten(&x, x, ...) loses the old handle, unless a scope
 * (scope.h) owns that. */
#ifndef CLTENSOR_VIEWS_H
#define CLTENSOR_VIEWS_H

#include <cltensor/tensor.h>

/* length elements from start; a negative start counts from the end. */
CLT_API clt_status clt_narrow(clt_tensor **view, const clt_tensor *input, int64_t dim,
                              int64_t start, int64_t length);

/* One position along dim, which is removed. */
CLT_API clt_status clt_select(clt_tensor **view, const clt_tensor *input, int64_t dim,
                              int64_t index);

/* Python's [start:end:step] along dim, with step > 0. INT64_MAX serves as an open end. */
CLT_API clt_status clt_slice(clt_tensor **view, const clt_tensor *input, int64_t dim, int64_t start,
                             int64_t end, int64_t step);

CLT_API clt_status clt_permute(clt_tensor **view, const clt_tensor *input, int rank,
                               const int64_t *dims);

CLT_API clt_status clt_transpose(clt_tensor **view, const clt_tensor *input, int64_t dim0,
                                 int64_t dim1);

/* The transpose of a matrix. A tensor with fewer dims stays as it is. */
CLT_API clt_status clt_t(clt_tensor **view, const clt_tensor *input);

/* Dim source[i] becomes dim destination[i], and the other dims keep their order. */
CLT_API clt_status clt_movedim(clt_tensor **view, const clt_tensor *input, int count,
                               const int64_t *source, const int64_t *destination);

/* Removes dim1 and dim2, and adds a last dim that runs along their diagonal. A positive offset
 * starts that far along dim2, and a negative one that far along dim1. */
CLT_API clt_status clt_diagonal(clt_tensor **view, const clt_tensor *input, int64_t offset,
                                int64_t dim1, int64_t dim2);

/* The windows of this size along a dim, one every step. A new last dim runs along each window. */
CLT_API clt_status clt_unfold(clt_tensor **view, const clt_tensor *input, int64_t dimension,
                              int64_t size, int64_t step);

/* Removes those of the dims that have size 1. If dims is NULL, it removes all that do. */
CLT_API clt_status clt_squeeze(clt_tensor **view, const clt_tensor *input, int count,
                               const int64_t *dims);

/* Adds a dim of size 1, which becomes dim number `dim`. */
CLT_API clt_status clt_unsqueeze(clt_tensor **view, const clt_tensor *input, int64_t dim);

/* Repeats dims of size 1 and adds leading ones. A size of -1 keeps the input's. */
CLT_API clt_status clt_expand(clt_tensor **view, const clt_tensor *input, int rank,
                              const int64_t *sizes);

/* Any view that stays inside the storage. storage_offset counts from the storage's start. */
CLT_API clt_status clt_as_strided(clt_tensor **view, const clt_tensor *input, int rank,
                                  const int64_t *sizes, const int64_t *strides,
                                  int64_t storage_offset);

/* A view if the strides allow one, else a copy. One size may be -1. */
CLT_API clt_status clt_reshape(clt_tensor **result, const clt_tensor *input, int rank,
                               const int64_t *sizes);

/* As clt_reshape, but refuses a shape that needs a copy. */
CLT_API clt_status clt_view_shaped(clt_tensor **view, const clt_tensor *input, int rank,
                                   const int64_t *sizes);

/* The same bytes as another dtype. If its size differs, the last dim grows or shrinks, and must
 * have a stride of 1. */
CLT_API clt_status clt_view_dtype(clt_tensor **view, const clt_tensor *input, clt_dtype dtype);

/* Cuts a dim into several. One size may be -1. */
CLT_API clt_status clt_unflatten(clt_tensor **view, const clt_tensor *input, int64_t dim, int count,
                                 const int64_t *sizes);

/* Merges the dims from start_dim to end_dim, as clt_reshape would. */
CLT_API clt_status clt_flatten(clt_tensor **result, const clt_tensor *input, int64_t start_dim,
                               int64_t end_dim);

/* A view if input is contiguous, else a copy. */
CLT_API clt_status clt_contiguous(clt_tensor **result, const clt_tensor *input);

/* The same, with dim 1 innermost in memory. input has 4 or 5 dims. */
CLT_API clt_status clt_channels_last(clt_tensor **result, const clt_tensor *input);

/* Whether the ranges of memory that the two span meet. Interleaved views count as meeting. */
CLT_API bool clt_may_share_memory(const clt_tensor *a, const clt_tensor *b);

/* A split into more pieces than this is refused. */
#define CLT_MAX_PIECES (1 << 24)

/* To keep an item beyond the list, take the pointer and put NULL in its place. */
typedef struct {
    size_t count;
    clt_tensor **items;
} clt_tensor_list;

/* Releases the items and empties the list. Accepts NULL and an empty list. */
CLT_API void clt_list_release(clt_tensor_list *list);

/* Pieces of split_size; the last may be shorter. */
CLT_API clt_status clt_split(clt_tensor_list *pieces, const clt_tensor *input, int64_t split_size,
                             int64_t dim);

/* Each position along dim, which is removed. */
CLT_API clt_status clt_unbind(clt_tensor_list *pieces, const clt_tensor *input, int64_t dim);

/* Pieces of the listed sizes, which must add up to the dim's. */
CLT_API clt_status clt_split_with_sizes(clt_tensor_list *pieces, const clt_tensor *input,
                                        size_t count, const int64_t *split_sizes, int64_t dim);

/* PyTorch's unsafe_ twins differ only in autograd, so these are the two calls above. */
CLT_API clt_status clt_unsafe_split(clt_tensor_list *pieces, const clt_tensor *input,
                                    int64_t split_size, int64_t dim);
CLT_API clt_status clt_unsafe_split_with_sizes(clt_tensor_list *pieces, const clt_tensor *input,
                                               size_t count, const int64_t *split_sizes,
                                               int64_t dim);

/* Pieces of ceil(size / chunks), so there may be fewer than chunks. */
CLT_API clt_status clt_chunk(clt_tensor_list *pieces, const clt_tensor *input, int64_t chunks,
                             int64_t dim);

/* Exactly sections pieces; the first size % sections are one longer. */
CLT_API clt_status clt_tensor_split(clt_tensor_list *pieces, const clt_tensor *input,
                                    int64_t sections, int64_t dim);

/* The count + 1 slices [:i0], [i0:i1], ... [ik:]. */
CLT_API clt_status clt_tensor_split_indices(clt_tensor_list *pieces, const clt_tensor *input,
                                            size_t count, const int64_t *indices, int64_t dim);

/* By an int64 tensor of any context: 0-dim for sections, 1-D for indices. */
CLT_API clt_status clt_tensor_split_tensor(clt_tensor_list *pieces, const clt_tensor *input,
                                           const clt_tensor *indices_or_sections, int64_t dim);

/* tensor_split along dim 1 (0 for a 1-D input), dim 0 and dim 2. sections must divide the size. */
CLT_API clt_status clt_hsplit(clt_tensor_list *pieces, const clt_tensor *input, int64_t sections);
CLT_API clt_status clt_vsplit(clt_tensor_list *pieces, const clt_tensor *input, int64_t sections);
CLT_API clt_status clt_dsplit(clt_tensor_list *pieces, const clt_tensor *input, int64_t sections);
CLT_API clt_status clt_hsplit_indices(clt_tensor_list *pieces, const clt_tensor *input,
                                      size_t count, const int64_t *indices);
CLT_API clt_status clt_vsplit_indices(clt_tensor_list *pieces, const clt_tensor *input,
                                      size_t count, const int64_t *indices);
CLT_API clt_status clt_dsplit_indices(clt_tensor_list *pieces, const clt_tensor *input,
                                      size_t count, const int64_t *indices);

#endif
