/* Template: how a GPU moves a quad, which is four neighbouring elements, as the wide type. */
#include "kernels/matmul/finish_of.h"
#include "kernels/matmul/pieces.h"

#define CLT_QUAD_OF_f16 ushort4
#define CLT_QUAD_OF_bf16 ushort4
#define CLT_QUAD_OF_f32 float4
#define CLT_QUAD_OF_f64 double4
#define CLT_NARROW_QUAD CLT_PASTE(CLT_QUAD_OF_, CLT_TAG)
#define CLT_QUAD CLT_PASTE(CLT_QUAD_OF_, CLT_WIDE_TAG)

/* Both give zeros after the first `count` elements, and read none of those. */
CLT_INLINE CLT_QUAD CLT_FN(load_left_quad)(global const CLT_WIDE *from, int count, bool is_packet) {
    if (is_packet && count >= 4)
        return *(global const CLT_QUAD *)from;
    return (CLT_QUAD)(count > 0 ? from[0] : 0, count > 1 ? from[1] : 0, count > 2 ? from[2] : 0,
                      count > 3 ? from[3] : 0);
}

CLT_INLINE CLT_QUAD CLT_FN(load_quad)(global const CLT_T *from, int step, int count,
                                      bool is_packet) {
    if (is_packet && count >= 4) {
        const CLT_NARROW_QUAD quad = *(global const CLT_NARROW_QUAD *)from;
        return (CLT_QUAD)(CLT_WIDEN(quad.x), CLT_WIDEN(quad.y), CLT_WIDEN(quad.z),
                          CLT_WIDEN(quad.w));
    }
    return (CLT_QUAD)(count > 0 ? CLT_WIDEN(from[0]) : 0, count > 1 ? CLT_WIDEN(from[step]) : 0,
                      count > 2 ? CLT_WIDEN(from[2 * step]) : 0,
                      count > 3 ? CLT_WIDEN(from[3 * step]) : 0);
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

CLT_INLINE CLT_QUAD CLT_FN(quad_fma)(CLT_WIDE factor, CLT_QUAD quad, CLT_QUAD sums) {
    return (CLT_QUAD)(CLT_WIDE_FN(fma)(factor, quad.x, sums.x),
                      CLT_WIDE_FN(fma)(factor, quad.y, sums.y),
                      CLT_WIDE_FN(fma)(factor, quad.z, sums.z),
                      CLT_WIDE_FN(fma)(factor, quad.w, sums.w));
}

/* Stores those of a quad's columns that the result has, as CLT_FN(store_total) does. `place` is its
 * row and its first column. */
CLT_INLINE void CLT_FN(store_quad)(const clt_product_tiles *tiles, clt_product_operands at,
                                   clt_product_offsets offsets, long first_k, int2 place,
                                   CLT_QUAD totals) {
    const int row = place.x;
    const int column = place.y;
    const clt_product *product = &tiles->product;
    const int count = (int)product->columns - column;
    if (tiles->out_has_quads && count >= 4) {
        global const CLT_T *bias = (global const CLT_T *)at.bias;
        const long step = product->bias.column;
        const long first = offsets.bias + row * product->bias.row + column * step;
        global CLT_T *to = (global CLT_T *)at.out + offsets.out + row * product->out.row + column;
        *(global CLT_NARROW_QUAD *)to =
            (CLT_NARROW_QUAD)(CLT_FN(finished)(product, totals.x, bias, first),
                              CLT_FN(finished)(product, totals.y, bias, first + step),
                              CLT_FN(finished)(product, totals.z, bias, first + 2 * step),
                              CLT_FN(finished)(product, totals.w, bias, first + 3 * step));
        return;
    }
    for (int i = 0; i < min(count, 4); i++, totals = totals.yzwx)
        CLT_FN(store_total)(product, at, offsets, first_k, row, column + i, totals.x);
}

/* Stores those of ITEM_ROWS rows of quads that the result has. The loop is too long for every
 * compiler to unroll, so the totals move up as it goes, which lets them stay in registers. */
CLT_INLINE void CLT_FN(store_rows)(const clt_product_tiles *tiles, clt_product_operands at,
                                   clt_product_offsets offsets, long first_k, int2 place,
                                   CLT_QUAD *totals) {
    const int end = min(place.x + ITEM_ROWS, (int)tiles->product.rows);
    for (; place.x < end; place.x++) {
        CLT_FN(store_quad)(tiles, at, offsets, first_k, place, totals[0]);
        CLT_UNROLL
        for (int i = 1; i < ITEM_ROWS; i++)
            totals[i - 1] = totals[i];
    }
}
