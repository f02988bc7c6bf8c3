/* Template: how a product's sum becomes an element of the result. */
#include "kernels/matmul/product.h"

CLT_INLINE CLT_T CLT_FN(finished)(const clt_product *product, CLT_WIDE total,
                                  CLT_GLOBAL const CLT_T *bias, clt_i64 place_in_bias) {
    const CLT_WIDE scaled = CLT_WIDE_FN(mul)(CLT_WIDE_FN(from_bits)(product->alpha_bits), total);
    if (!bias)
        return CLT_NARROW(scaled);
    return CLT_NARROW(CLT_WIDE_FN(add_scaled)(scaled, CLT_WIDEN(bias[place_in_bias]),
                                              CLT_WIDE_FN(from_bits)(product->beta_bits)));
}

/* Stores the sum over a range of the depth that starts at first_k. */
CLT_INLINE void CLT_FN(store_total)(const clt_product *product, clt_product_operands at,
                                    clt_product_offsets offsets, clt_i64 first_k, clt_i64 row,
                                    clt_i64 column, CLT_WIDE total) {
    const clt_i64 place = offsets.out + row * product->out.row + column * product->out.column;
    const clt_i64 place_in_bias =
        offsets.bias + row * product->bias.row + column * product->bias.column;
    if (product->block_stride)
        ((CLT_GLOBAL CLT_WIDE *)
             at.out)[place + first_k / CLT_PRODUCT_BLOCK * product->block_stride] = total;
    else
        ((CLT_GLOBAL CLT_T *)at.out)[place] =
            CLT_FN(finished)(product, total, (CLT_GLOBAL const CLT_T *)at.bias, place_in_bias);
}
