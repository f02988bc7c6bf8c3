/* Template: adaptive max-pool over the height and the width. As in max-pool, the first of equals
 * wins, and the last NaN. The indices are laid out as the values are. */
#include "kernels/pool/windows.h"

/* Stores the input element at row h and column w, and its index. The element is read again because
 * a rank does not keep the sign of a zero or the bits of a NaN. */
CLT_INLINE void CLT_FN(store_maximum)(const clt_pool_geometry *pool, clt_pool_operands at,
                                      clt_i64 plane, clt_i64 to, clt_i64 h, clt_i64 w) {
    const clt_i64 from =
        plane + h * pool->input.strides[CLT_HEIGHT] + w * pool->input.strides[CLT_WIDTH];
    ((CLT_GLOBAL CLT_T *)at.values)[to] = ((CLT_GLOBAL const CLT_T *)at.input)[from];
    at.indices[to] = h * pool->dims[CLT_WIDTH].input_size + w;
}

CLT_FORM(CLT_FN(adaptive_max_reference), clt_pool_operands, clt_windows, windows) {
    const clt_pool_geometry *pool = &windows->pool;
    const clt_window_item item = clt_find_windows(pool, number, 1, 1, false);
    const clt_window height = clt_window_at(&pool->dims[CLT_HEIGHT], item.position[CLT_HEIGHT]);
    const clt_window width = clt_window_at(&pool->dims[CLT_WIDTH], item.position[CLT_WIDTH]);
    CLT_GLOBAL const CLT_T *from = (CLT_GLOBAL const CLT_T *)at.input + item.from;
    CLT_T best = CLT_FN(lowest)();
    clt_i64 best_h = height.first;
    clt_i64 best_w = width.first;
    for (clt_i64 h = height.first; h < height.end; h++) {
        for (clt_i64 w = width.first; w < width.end; w++) {
            const CLT_T rank = CLT_FN(rank)(
                from[h * pool->input.strides[CLT_HEIGHT] + w * pool->input.strides[CLT_WIDTH]],
                &windows->order);
            if (rank > best || rank == (CLT_T)windows->order.highest) {
                best = rank;
                best_h = h;
                best_w = w;
            }
        }
    }
    CLT_FN(store_maximum)(pool, at, item.from, item.to, best_h, best_w);
    return 0;
}
