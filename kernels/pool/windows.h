/* What the average and adaptive pools share: finding windows, and the items of a launch. */
#ifndef CLT_POOL_WINDOWS_H
#define CLT_POOL_WINDOWS_H

#include "kernels/maths/order.h"
#include "kernels/maths/wide.h"
#include "kernels/pool/geometry.h"

/* The parameters of an average or adaptive pool, whose rows must be dense. A dim that has 0 taps is
 * adaptive. */
typedef struct {
    clt_pool_geometry pool;
    clt_i64 rows, columns; /* of outputs in a tile */
    clt_i64 capacity;      /* elements in a row of a tile's input */
    clt_i64 divisor;       /* 0 means that the window's size divides */
    clt_i64 counts_padding;
    clt_order order;
} clt_windows;

/* The input positions [first, end) of one output, and their count with the padding. */
typedef struct {
    clt_i64 first, end, padded;
} clt_window;

CLT_INLINE clt_window clt_window_at(const clt_pool_dim *dim, clt_i64 output) {
    clt_i64 start = output * dim->stride - dim->padding;
    clt_i64 stop = clt_smaller(start + dim->taps, dim->input_size + dim->padding);
    if (dim->taps == 0) {
        start = clt_quotient(output * dim->input_size, dim->output_size);
        stop =
            clt_quotient((output + 1) * dim->input_size + dim->output_size - 1, dim->output_size);
    }
    const clt_window window = {clt_larger(start, 0), clt_smaller(stop, dim->input_size),
                               stop - start};
    return window;
}

/* The position of an item's first output, and its offsets in the input and in the values. The
 * input's offset leaves out the pooled dims. */
typedef struct {
    clt_i64 position[CLT_POOL_RANK];
    clt_i64 from, to;
} clt_window_item;

/* Finds item number `number`, where each item has `rows` by `columns` outputs, in one lane or in
 * all. */
CLT_INLINE clt_window_item clt_find_windows(const clt_pool_geometry *pool, clt_i64 number,
                                            clt_i64 rows, clt_i64 columns, bool all_lanes) {
    clt_window_item item = {{0}, 0, 0};
    CLT_UNROLL
    for (int d = CLT_LANE; d >= 0; d--) {
        clt_i64 extent = 1;
        if (d == CLT_HEIGHT)
            extent = rows;
        else if (d == CLT_WIDTH)
            extent = columns;
        const clt_i64 count = d == CLT_LANE && all_lanes
                                  ? 1
                                  : clt_quotient(pool->dims[d].output_size + extent - 1, extent);
        item.position[d] = clt_take_digit(&number, count) * extent;
        item.to += item.position[d] * pool->values.strides[d];
        if (d < CLT_DEPTH || d == CLT_LANE)
            item.from += item.position[d] * pool->input.strides[d];
    }
    return item;
}

/* A tile's outputs along the width, and the input positions [left, right) that they span. */
typedef struct {
    clt_i64 count;
    clt_i64 left, right;
    CLT_GLOBAL clt_window *each;
} clt_window_row;

/* Lists the windows of a tile's columns at the start of the scratch, and moves *scratch past the
 * list. */
CLT_INLINE clt_window_row clt_list_windows(const clt_windows *windows, clt_i64 first,
                                           CLT_GLOBAL clt_u8 **scratch) {
    const clt_pool_dim *width = &windows->pool.dims[CLT_WIDTH];
    clt_window_row row = {clt_smaller(windows->columns, width->output_size - first), 0, 0,
                          (CLT_GLOBAL clt_window *)*scratch};
    for (clt_i64 i = 0; i < row.count; i++)
        row.each[i] = clt_window_at(width, first + i);
    row.left = row.each[0].first;
    row.right = row.each[row.count - 1].end;
    *scratch += clt_round_up(windows->columns * (clt_i64)sizeof(clt_window), 64);
    return row;
}

#endif
