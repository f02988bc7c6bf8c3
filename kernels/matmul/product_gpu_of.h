/* Template: a GPU's form of a product. A work-group makes a tile of the result, or one block's sums
 * for it. A work-item makes ITEM_QUADS quads of columns, CLT_GPU_TILE_COLUMNS apart, in ITEM_ROWS
 * rows. Local memory has room for two pairs of slices, so one barrier for each pair is enough. */
#include "kernels/matmul/slices_gpu_of.h"

#define ITEM_SUMS (ITEM_QUADS * ITEM_ROWS)

/* The work-item's first row and first column in the tile. Each 32 work-items take 4 by 8 places,
 * which is what makes them read the fewest words of local memory. */
CLT_INLINE int2 CLT_FN(place_in_tile)(void) {
    const uint id = (uint)get_local_id(0) % GROUP_SIZE;
    return (int2)((id / 64 * 4 + id / 8 % 4) * ITEM_ROWS, (id / 32 % 2 * 8 + id % 8) * 4);
}

CLT_INLINE void CLT_FN(multiply_row)(CLT_QUAD *sums, CLT_WIDE factor, const CLT_QUAD *columns) {
    CLT_UNROLL
    for (int quad = 0; quad < ITEM_QUADS; quad++)
        sums[quad * ITEM_ROWS] = CLT_FN(quad_fma)(factor, columns[quad], sums[quad * ITEM_ROWS]);
}

CLT_INLINE void CLT_FN(multiply_slices)(CLT_QUAD *sums, local const CLT_WIDE *slices, int2 own) {
    local const CLT_WIDE *left = slices + own.x;
    local const CLT_WIDE *right = slices + TILE_DEPTH * LEFT_STRIDE + own.y;
#pragma unroll UNROLLED_DEPTH
    for (int k = 0; k < TILE_DEPTH; k++, left += LEFT_STRIDE, right += RIGHT_STRIDE) {
        CLT_QUAD columns[ITEM_QUADS];
        CLT_UNROLL
        for (int quad = 0; quad < ITEM_QUADS; quad++)
            columns[quad] = CLT_FN(get_quad)(right + quad * CLT_GPU_TILE_COLUMNS);
#if ITEM_ROWS == 1
        CLT_FN(multiply_row)(sums, *left, columns);
#else
        CLT_UNROLL
        for (int row = 0; row < ITEM_ROWS; row += 4) {
            const CLT_QUAD rows = CLT_FN(get_quad)(left + row);
            CLT_FN(multiply_row)(sums + row, rows.x, columns);
            CLT_FN(multiply_row)(sums + row + 1, rows.y, columns);
            CLT_FN(multiply_row)(sums + row + 2, rows.z, columns);
            CLT_FN(multiply_row)(sums + row + 3, rows.w, columns);
        }
#endif
    }
}

/* Adds the sums of the block that starts at k to the totals. Its first slices are in local memory,
 * and the next block's take their place. */
CLT_INLINE void CLT_FN(add_block)(CLT_QUAD *totals, const clt_product_tiles *tiles,
                                  const CLT_FN(tile_sources) *from, int k, local CLT_WIDE *memory) {
    const int end = min(k + CLT_PRODUCT_BLOCK, from->end_k);
    CLT_QUAD sums[ITEM_SUMS];
    CLT_UNROLL
    for (int i = 0; i < ITEM_SUMS; i++)
        sums[i] = 0;
    int present = 0; /* a whole block is an even number of slices */
    do {
        CLT_QUAD left[LEFT_LOADS];
        CLT_QUAD right[RIGHT_LOADS];
        k += TILE_DEPTH;
        barrier(CLK_LOCAL_MEM_FENCE);
        CLT_FN(fetch_slices)(left, right, tiles, from, k);
        CLT_FN(multiply_slices)(sums, memory + present, CLT_FN(place_in_tile)());
        present ^= SLICES_SIZE;
        CLT_FN(put_slices)(memory + present, left, right);
    } while (k < end);
    CLT_UNROLL
    for (int i = 0; i < ITEM_SUMS; i++)
        totals[i] += sums[i];
}

CLT_GROUP_FORM(CLT_FN(product_gpu), clt_product_operands, clt_product_tiles, tiles) {
    const clt_product *product = &tiles->product;
    const int column = (int)clt_take_digit(&number, tiles->column_pieces) * TILE_COLUMNS;
    const int row = (int)clt_take_digit(&number, tiles->row_pieces) * TILE_ROWS;
    const clt_depth_range range = clt_take_depth_range(product, &number);
    const clt_product_offsets offsets = clt_find_product(product, number);
    const CLT_FN(tile_sources) from =
        CLT_FN(find_sources)(product, at, offsets, row, column, (int)range.end);

    int k = (int)range.first;
    CLT_QUAD left[LEFT_LOADS];
    CLT_QUAD right[RIGHT_LOADS];
    CLT_FN(fetch_slices)(left, right, tiles, &from, k);
    CLT_FN(put_slices)((local CLT_WIDE *)shared, left, right);
    CLT_QUAD totals[ITEM_SUMS];
    CLT_UNROLL
    for (int i = 0; i < ITEM_SUMS; i++)
        totals[i] = 0;
    do {
        CLT_FN(add_block)(totals, tiles, &from, k, (local CLT_WIDE *)shared);
        k += CLT_PRODUCT_BLOCK;
    } while (k < from.end_k);

    CLT_UNROLL
    for (int quad = 0; quad < ITEM_QUADS; quad++) {
        const int2 corner = (int2)(row, column + quad * CLT_GPU_TILE_COLUMNS);
        CLT_FN(store_rows)(tiles, at, offsets, range.first, corner + CLT_FN(place_in_tile)(),
                           totals + quad * ITEM_ROWS);
    }
    return 0;
}
