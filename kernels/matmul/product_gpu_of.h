/* Template: a GPU's form of a product. A work-group makes a tile of the result, or one block's sums
 * for it. A work-item makes a quad of columns of ITEM_ROWS rows. A slice of each operand goes
 * through local memory, while the next slice is on its way into registers.
 *
 * RIGHT_LAYOUT is CLT_RIGHT_BY_ROWS or one of its like. Offsets within one matrix fit in 31 bits.
 */
#include "kernels/matmul/quads_gpu_of.h"

#define TILE_ROWS (GROUP_SIZE / CLT_GPU_TILE_QUADS * ITEM_ROWS)
#define QUADS_IN_DEPTH (CLT_GPU_TILE_DEPTH / 4)
/* A slice has a row for each k. The spare quad spreads a column over the banks of local memory. */
#define LEFT_STRIDE (TILE_ROWS + 4)
#define RIGHT_STRIDE (CLT_GPU_TILE_COLUMNS + 4)
/* The quads of a slice that each work-item loads. */
#define LEFT_LOADS ((ITEM_ROWS + 3) / 4)
#define RIGHT_LOADS (CLT_GPU_TILE_DEPTH * CLT_GPU_TILE_QUADS / GROUP_SIZE)

typedef struct {
    global const CLT_WIDE *left; /* at the tile's first row */
    global const CLT_T *right;   /* at its first column, unless it is an image */
    int rows, columns;           /* from those to the ends of the matrices */
    int end_k;
    int y, x; /* where the window that this work-item loads starts */
} CLT_FN(tile_sources);

/* Where quad number `load` of this work-item lies in a slice: x is its k, and y is across that. */
CLT_INLINE int2 CLT_FN(place_along_k)(int load) {
    const uint quad = get_local_id(0) + load * GROUP_SIZE;
    return (int2)(quad % QUADS_IN_DEPTH * 4, quad / QUADS_IN_DEPTH);
}

/* Neighbouring work-items read neighbouring memory. */
CLT_INLINE int2 CLT_FN(place_in_right)(int load) {
    const uint quad = get_local_id(0) + load * GROUP_SIZE;
    if (RIGHT_LAYOUT == CLT_RIGHT_BY_ROWS)
        return (int2)(quad / CLT_GPU_TILE_QUADS, quad % CLT_GPU_TILE_QUADS * 4);
    if (RIGHT_LAYOUT == CLT_RIGHT_BY_WINDOWS)
        return (int2)(quad / CLT_GPU_TILE_COLUMNS * 4, quad % CLT_GPU_TILE_COLUMNS);
    return CLT_FN(place_along_k)(load);
}

CLT_INLINE CLT_QUAD CLT_FN(fetch_left)(const clt_product_tiles *tiles,
                                       const CLT_FN(tile_sources) *from, int first_k, int load) {
    const int2 place = CLT_FN(place_along_k)(load);
    const int k = first_k + place.x;
    const int count = place.y < min(from->rows, TILE_ROWS) ? from->end_k - k : 0;
    const uint offset = place.y * (uint)tiles->product.left.row + k;
    return CLT_FN(load_left_quad)(from->left + offset, count, tiles->left_has_quads);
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
    CLT_UNROLL
    for (int load = 0; load < LEFT_LOADS; load++)
        left[load] = CLT_FN(fetch_left)(tiles, from, first_k, load);
    CLT_UNROLL
    for (int load = 0; load < RIGHT_LOADS; load++)
        right[load] = CLT_FN(fetch_right)(tiles, from, first_k, load);
}

/* Local memory is aligned to 16 bytes, which is not enough for a quad of float64. */
CLT_INLINE void CLT_FN(put_quad)(local CLT_WIDE *to, CLT_QUAD quad) {
    if (sizeof quad == 16)
        *(local CLT_QUAD *)to = quad;
    else
        vstore4(quad, 0, to);
}

CLT_INLINE CLT_QUAD CLT_FN(get_quad)(local const CLT_WIDE *from) {
    return sizeof(CLT_QUAD) == 16 ? *(local const CLT_QUAD *)from : vload4(0, from);
}

CLT_INLINE void CLT_FN(put_along_k)(local CLT_WIDE *slice, int stride, int2 place, CLT_QUAD quad) {
    local CLT_WIDE *to = slice + place.x * stride + place.y;
    to[0] = quad.x;
    to[stride] = quad.y;
    to[2 * stride] = quad.z;
    to[3 * stride] = quad.w;
}

CLT_INLINE void CLT_FN(put_slices)(local CLT_WIDE *left_slice, local CLT_WIDE *right_slice,
                                   const CLT_QUAD *left, const CLT_QUAD *right) {
    CLT_UNROLL
    for (int load = 0; load < LEFT_LOADS; load++) {
        const int2 place = CLT_FN(place_along_k)(load);
        if (ITEM_ROWS >= 4 || place.y < TILE_ROWS)
            CLT_FN(put_along_k)(left_slice, LEFT_STRIDE, place, left[load]);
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

/* The slices are at this work-item's first row and first column. */
CLT_INLINE void CLT_FN(multiply_slices)(CLT_QUAD *sums, local const CLT_WIDE *left,
                                        local const CLT_WIDE *right) {
    /* Unrolled whole, it would have the values of every k in registers at once. */
#pragma unroll 4
    for (int k = 0; k < CLT_GPU_TILE_DEPTH; k++, left += LEFT_STRIDE, right += RIGHT_STRIDE) {
        const CLT_QUAD columns = CLT_FN(get_quad)(right);
#if ITEM_ROWS < 4
        CLT_UNROLL
        for (int row = 0; row < ITEM_ROWS; row++)
            sums[row] = CLT_FN(quad_fma)(left[row], columns, sums[row]);
#else
        CLT_UNROLL
        for (int row = 0; row < ITEM_ROWS; row += 4) {
            const CLT_QUAD rows = CLT_FN(get_quad)(left + row);
            sums[row] = CLT_FN(quad_fma)(rows.x, columns, sums[row]);
            sums[row + 1] = CLT_FN(quad_fma)(rows.y, columns, sums[row + 1]);
            sums[row + 2] = CLT_FN(quad_fma)(rows.z, columns, sums[row + 2]);
            sums[row + 3] = CLT_FN(quad_fma)(rows.w, columns, sums[row + 3]);
        }
#endif
    }
}

CLT_INLINE CLT_FN(tile_sources)
    CLT_FN(find_sources)(const clt_product *product, clt_product_operands at,
                         clt_product_offsets offsets, int row, int column, int end_k) {
    const bool has_windows = RIGHT_LAYOUT == CLT_RIGHT_BY_WINDOWS;
    clt_i64 window = column + get_local_id(0) % CLT_GPU_TILE_COLUMNS;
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

CLT_GROUP_FORM(CLT_FN(product_gpu), clt_product_operands, clt_product_tiles, tiles) {
    const clt_product *product = &tiles->product;
    const int column = (int)clt_take_digit(&number, tiles->column_pieces) * CLT_GPU_TILE_COLUMNS;
    const int row = (int)clt_take_digit(&number, tiles->row_pieces) * TILE_ROWS;
    const clt_depth_range range = clt_take_depth_range(product, &number);
    const clt_product_offsets offsets = clt_find_product(product, number);
    const CLT_FN(tile_sources) from =
        CLT_FN(find_sources)(product, at, offsets, row, column, (int)range.end);
    const int own_row = get_local_id(0) / CLT_GPU_TILE_QUADS * ITEM_ROWS;
    const int own_column = get_local_id(0) % CLT_GPU_TILE_QUADS * 4;
    local CLT_WIDE *left_slice = (local CLT_WIDE *)shared;
    local CLT_WIDE *right_slice = left_slice + CLT_GPU_TILE_DEPTH * LEFT_STRIDE;

    CLT_QUAD sums[ITEM_ROWS];
    CLT_QUAD totals[ITEM_ROWS];
    CLT_UNROLL
    for (int i = 0; i < ITEM_ROWS; i++)
        sums[i] = totals[i] = 0;
    CLT_QUAD left[LEFT_LOADS];
    CLT_QUAD right[RIGHT_LOADS];
    int k = (int)range.first;
    CLT_FN(fetch_slices)(left, right, tiles, &from, k);
    do {
        CLT_FN(put_slices)(left_slice, right_slice, left, right);
        barrier(CLK_LOCAL_MEM_FENCE);
        k += CLT_GPU_TILE_DEPTH;
        CLT_FN(fetch_slices)(left, right, tiles, &from, k);
        CLT_FN(multiply_slices)(sums, left_slice + own_row, right_slice + own_column);
        if (k % CLT_PRODUCT_BLOCK == 0 || k >= from.end_k) {
            CLT_UNROLL
            for (int i = 0; i < ITEM_ROWS; i++) {
                totals[i] += sums[i];
                sums[i] = 0;
            }
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    } while (k < from.end_k);

    const int2 place = (int2)(row + own_row, column + own_column);
    CLT_FN(store_rows)(tiles, at, offsets, range.first, place, totals);
    return 0;
}

#undef TILE_ROWS
#undef QUADS_IN_DEPTH
#undef LEFT_STRIDE
#undef RIGHT_STRIDE
#undef LEFT_LOADS
#undef RIGHT_LOADS
