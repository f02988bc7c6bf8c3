/* Template: a work-group brings a slice of each factor, TILE_DEPTH deep, into local memory. It is
 * fetched into registers first, so that the loads overlap the arithmetic on the slice before it.
 *
 * RIGHT_LAYOUT is CLT_RIGHT_BY_ROWS or one of its like. With WHOLE_QUADS, every quad of a matrix is
 * one aligned load and the depth is whole slices. A quad beyond the last row or column is then a
 * repeat, whose results are not stored. Offsets within one matrix fit in 31 bits. */
#include "kernels/matmul/quads_gpu_of.h"

#define TILE_ROWS (GROUP_SIZE / CLT_GPU_TILE_QUADS * ITEM_ROWS)
#define TILE_COLUMNS (CLT_GPU_TILE_COLUMNS * ITEM_QUADS)
#define QUADS_IN_DEPTH (TILE_DEPTH / 4)
/* A slice has a row for each k. The spare quad spreads a column over the banks of local memory. */
#define LEFT_STRIDE (TILE_ROWS + 4)
#define RIGHT_STRIDE (TILE_COLUMNS + 4)
#define SLICES_SIZE (TILE_DEPTH * (LEFT_STRIDE + RIGHT_STRIDE))
/* The quads of a slice that each work-item loads. */
#define LEFT_LOADS ((TILE_ROWS * QUADS_IN_DEPTH + GROUP_SIZE - 1) / GROUP_SIZE)
#define RIGHT_LOADS (TILE_COLUMNS * QUADS_IN_DEPTH / GROUP_SIZE)

typedef struct {
    global const CLT_WIDE *left; /* at the tile's first row */
    global const CLT_T *right;   /* at its first column, unless it is an image */
    int rows, columns;           /* from those to the ends of the matrices */
    int end_k;
    int y, x; /* where the window that this work-item loads starts */
} CLT_FN(tile_sources);

CLT_INLINE CLT_FN(tile_sources)
    CLT_FN(find_sources)(const clt_product *product, clt_product_operands at,
                         clt_product_offsets offsets, int row, int column, int end_k) {
    const bool has_windows = RIGHT_LAYOUT == CLT_RIGHT_BY_WINDOWS;
    clt_i64 window = column + get_local_id(0) % TILE_COLUMNS;
    window = clt_smaller(window, product->columns - 1);
    const clt_i64 place = has_windows ? clt_take_digit(&window, product->x.outputs) : 0;
    const CLT_FN(tile_sources) sources = {(global const CLT_WIDE *)at.left + offsets.left +
                                              row * product->left.row,
                                          (global const CLT_T *)at.right + offsets.right +
                                              (has_windows ? 0 : column * product->right.column),
                                          (int)product->rows - row,
                                          (int)product->columns - column,
                                          end_k,
                                          (int)clt_window_start(&product->y, window),
                                          (int)clt_window_start(&product->x, place)};
    return sources;
}

/* Where quad number `load` of this work-item lies in a slice: x is its k, and y is across that. */
CLT_INLINE int2 CLT_FN(place_along_k)(int load) {
    const uint quad = (uint)get_local_id(0) % GROUP_SIZE + load * GROUP_SIZE;
    return (int2)(quad % QUADS_IN_DEPTH * 4, quad / QUADS_IN_DEPTH);
}

/* Neighbouring work-items read neighbouring memory. */
CLT_INLINE int2 CLT_FN(place_in_right)(int load) {
    const uint quad = (uint)get_local_id(0) % GROUP_SIZE + load * GROUP_SIZE;
    if (RIGHT_LAYOUT == CLT_RIGHT_BY_ROWS)
        return (int2)(quad / (TILE_COLUMNS / 4), quad % (TILE_COLUMNS / 4) * 4);
    if (RIGHT_LAYOUT == CLT_RIGHT_BY_WINDOWS)
        return (int2)(quad / TILE_COLUMNS * 4, quad % TILE_COLUMNS);
    return CLT_FN(place_along_k)(load);
}

CLT_INLINE CLT_QUAD CLT_FN(fetch_left)(const clt_product_tiles *tiles,
                                       const CLT_FN(tile_sources) *from, int first_k, int load) {
    const int2 place = CLT_FN(place_along_k)(load);
    const int row = min(place.y, from->rows - 1);
    global const CLT_WIDE *quad =
        from->left + (row * (uint)tiles->product.left.row + place.x) + (uint)first_k;
    if (WHOLE_QUADS)
        return CLT_FN(load_left_quad)(quad, 4, true);
    return CLT_FN(load_left_quad)(quad, from->end_k - first_k - place.x, tiles->left_has_quads);
}

CLT_INLINE CLT_WIDE CLT_FN(fetch_tap)(const clt_product_tiles *tiles,
                                      const CLT_FN(tile_sources) *from, int k) {
    const clt_product *product = &tiles->product;
    const uint channel = clt_divide_by(k, tiles->by_taps);
    const uint tap = k - channel * (uint)(product->y.taps * product->x.taps);
    const uint tap_y = clt_divide_by(tap, tiles->by_taps_along_x);
    const uint y = from->y + tap_y * (uint)product->y.dilation;
    const uint x = from->x + (tap - tap_y * (uint)product->x.taps) * (uint)product->x.dilation;
    if (k >= from->end_k || y >= (uint)product->y.size || x >= (uint)product->x.size)
        return 0;
    return CLT_WIDEN(from->right[channel * (uint)product->right.row + y * (uint)product->y.step +
                                 x * (uint)product->x.step]);
}

CLT_INLINE CLT_QUAD CLT_FN(fetch_right)(const clt_product_tiles *tiles,
                                        const CLT_FN(tile_sources) *from, int first_k, int load) {
    const int2 place = CLT_FN(place_in_right)(load);
    const int k = first_k + place.x;
    if (RIGHT_LAYOUT == CLT_RIGHT_BY_WINDOWS)
        return (CLT_QUAD)(CLT_FN(fetch_tap)(tiles, from, k), CLT_FN(fetch_tap)(tiles, from, k + 1),
                          CLT_FN(fetch_tap)(tiles, from, k + 2),
                          CLT_FN(fetch_tap)(tiles, from, k + 3));
    const uint row_stride = (uint)tiles->product.right.row;
    const uint column_stride = (uint)tiles->product.right.column;
    if (WHOLE_QUADS && RIGHT_LAYOUT == CLT_RIGHT_BY_ROWS) {
        const uint offset = k * row_stride + min(place.y, from->columns - 4);
        return CLT_FN(load_quad)(from->right + offset, 1, 4, true);
    }
    if (WHOLE_QUADS) {
        const uint offset = min(place.y, from->columns - 1) * column_stride + place.x;
        return CLT_FN(load_quad)(from->right + offset + (uint)first_k, 1, 4, true);
    }
    global const CLT_T *quad = from->right + (k * row_stride + place.y * column_stride);
    const int depth = from->end_k - k;
    const int columns = from->columns - place.y;
    if (RIGHT_LAYOUT == CLT_RIGHT_BY_ROWS)
        return CLT_FN(load_quad)(quad, column_stride, depth > 0 ? columns : 0,
                                 tiles->right_has_quads);
    return CLT_FN(load_quad)(quad, row_stride, columns > 0 ? depth : 0, tiles->right_has_quads);
}

CLT_INLINE void CLT_FN(fetch_slices)(CLT_QUAD *left, CLT_QUAD *right,
                                     const clt_product_tiles *tiles,
                                     const CLT_FN(tile_sources) *from, int first_k) {
    if (WHOLE_QUADS) /* the slice after the last is never used, and a branch would cost more */
        first_k = min(first_k, from->end_k - TILE_DEPTH);
    CLT_UNROLL
    for (int load = 0; load < LEFT_LOADS; load++)
        left[load] = CLT_FN(fetch_left)(tiles, from, first_k, load);
    CLT_UNROLL
    for (int load = 0; load < RIGHT_LOADS; load++)
        right[load] = CLT_FN(fetch_right)(tiles, from, first_k, load);
}

CLT_INLINE void CLT_FN(put_along_k)(local CLT_WIDE *slice, int stride, int2 place, CLT_QUAD quad) {
    local CLT_WIDE *to = slice + place.x * stride + place.y;
    to[0] = quad.x;
    to[stride] = quad.y;
    to[2 * stride] = quad.z;
    to[3 * stride] = quad.w;
}

/* Right's slice follows left's. */
CLT_INLINE void CLT_FN(put_slices)(local CLT_WIDE *slices, const CLT_QUAD *left,
                                   const CLT_QUAD *right) {
    local CLT_WIDE *right_slice = slices + TILE_DEPTH * LEFT_STRIDE;
    CLT_UNROLL
    for (int load = 0; load < LEFT_LOADS; load++) {
        const int2 place = CLT_FN(place_along_k)(load);
        if (place.y < TILE_ROWS)
            CLT_FN(put_along_k)(slices, LEFT_STRIDE, place, left[load]);
    }
    CLT_UNROLL
    for (int load = 0; load < RIGHT_LOADS; load++) {
        const int2 place = CLT_FN(place_in_right)(load);
        if (RIGHT_LAYOUT == CLT_RIGHT_BY_ROWS)
            CLT_FN(put_quad)(right_slice + place.x * RIGHT_STRIDE + place.y, right[load]);
        else
            CLT_FN(put_along_k)(right_slice, RIGHT_STRIDE, place, right[load]);
    }
}
