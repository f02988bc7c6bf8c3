/* Template: random numbers. An item of the reference form is one block. */
#include "kernels/random/distributions.h"

CLT_INLINE void CLT_FN(draw_block)(CLT_T *values, const clt_random_geometry *geometry,
                                   int distribution, clt_u32 block_low, clt_u32 block_high) {
    clt_u32 words[CLT_PHILOX_WORDS];
    CLT_DRAWN drawn[CLT_PER_BLOCK];
    clt_philox(words, &geometry->stream, block_low, block_high);
    CLT_PASTE(clt_draw_, CLT_DRAWN_KIND)(drawn, words, geometry, distribution, CLT_DRAWN_DIGITS);
    CLT_UNROLL
    for (int i = 0; i < CLT_PER_BLOCK; i++)
        values[i] = CLT_PASTE(CLT_PASTE(CLT_T, _from_), CLT_DRAWN_KIND)(drawn[i]);
}

/* Stores those of the block's values that lie within the tensor. */
CLT_INLINE void CLT_FN(store_block)(CLT_GLOBAL CLT_T *all, const CLT_T *values,
                                    const clt_random_geometry *geometry, clt_i64 block) {
    CLT_UNROLL
    for (int i = 0; i < CLT_PER_BLOCK; i++) {
        if (block * CLT_PER_BLOCK + i < geometry->count)
            all[block * CLT_PER_BLOCK + i] = values[i];
    }
}

CLT_FORM(CLT_FN(random_reference), clt_random_operands, clt_random_geometry, geometry) {
    CLT_T values[CLT_PER_BLOCK];
    CLT_FN(draw_block)
    (values, geometry, (int)geometry->distribution, (clt_u32)number, (clt_u32)(number >> 32));
    CLT_FN(store_block)((CLT_GLOBAL CLT_T *)at.values, values, geometry, number);
    return 0;
}
