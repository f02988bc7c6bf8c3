/* Views whose last dim is new, and runs across or along the input's: diagonal and unfold. */
#include "ops/view/views.h"

#include <inttypes.h>

static clt_status diagonal(clt_tensor **result, const clt_tensor *input, int64_t offset,
                           int64_t dim1, int64_t dim2) {
    CLT_REQUIRE(result);
    CLT_REQUIRE(input);
    clt_view view = input->view;
    int rows = 0;
    int columns = 0;
    CLT_TRY(clt_wrap_dim(&rows, dim1, &view));
    CLT_TRY(clt_wrap_dim(&columns, dim2, &view));
    if (rows == columns)
        return clt_fail(CLT_BAD_ARGUMENT, "dim1 and dim2 are both dim %d", rows);
    const int64_t rows_left = view.sizes[rows] + clt_smaller(offset, 0);
    const int64_t columns_left = view.sizes[columns] - clt_larger(offset, 0);
    const int64_t length = clt_larger(clt_smaller(rows_left, columns_left), 0);
    if (length > 0)
        view.offset += offset < 0 ? -offset * view.strides[rows] : offset * view.strides[columns];
    const int64_t stride = length > 1 ? view.strides[rows] + view.strides[columns] : 1;
    clt_view_remove_dims(&view, 1U << rows | 1U << columns);
    view.sizes[view.rank] = length;
    view.strides[view.rank++] = stride;
    return clt_tensor_share(result, &view);
}

clt_status clt_diagonal(clt_tensor **view, const clt_tensor *input, int64_t offset, int64_t dim1,
                        int64_t dim2) {
    return CLT_PUBLIC_CALL("diagonal", diagonal(view, input, offset, dim1, dim2));
}

static clt_status unfold(clt_tensor **result, const clt_tensor *input, int64_t which, int64_t size,
                         int64_t step) {
    CLT_REQUIRE(result);
    CLT_REQUIRE(input);
    clt_view view = input->view;
    int dim = 0;
    int last = 0;
    CLT_TRY(clt_wrap_any_dim(&dim, which, &view));
    CLT_TRY(clt_wrap_new_dim(&last, -1, &view));
    const bool has_dims = view.rank > 0;
    const int64_t length = has_dims ? view.sizes[dim] : 1;
    if (size < 0 || size > length)
        return clt_fail(CLT_BAD_ARGUMENT, "size is %" PRId64 ", and must be from 0 to %" PRId64,
                        size, length);
    if (step < 1)
        return clt_fail(CLT_BAD_ARGUMENT, "step is %" PRId64 ", and must be positive", step);
    clt_view_add_dim(&view, last);
    view.sizes[last] = size;
    if (has_dims) {
        view.strides[last] = view.strides[dim];
        view.sizes[dim] = (length - size) / step + 1;
        if (view.sizes[dim] > 1) /* otherwise the step may be large enough to overflow */
            view.strides[dim] *= step;
    }
    CLT_TRY(clt_check_sizes(&view));
    return clt_tensor_share(result, &view);
}

clt_status clt_unfold(clt_tensor **view, const clt_tensor *input, int64_t dimension, int64_t size,
                      int64_t step) {
    return CLT_PUBLIC_CALL("unfold", unfold(view, input, dimension, size, step));
}
