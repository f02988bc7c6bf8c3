/* Template: a CPU's form of random numbers. An item is CLT_RANDOM_TILE blocks, and each lane of a
 * vector does one of them. */
#include "kernels/random/random_of.h"

/* `distribution` is a constant. */
CLT_INLINE void CLT_FN(draw_blocks)(CLT_GLOBAL CLT_T *to, const clt_random_geometry *geometry,
                                    int distribution, clt_i64 first, int count) {
    CLT_VECTORIZE
    for (int block = 0; block < count; block++) {
        CLT_T values[CLT_PER_BLOCK];
        CLT_FN(draw_block)
        (values, geometry, distribution, (clt_u32)first + (clt_u32)block, (clt_u32)(first >> 32));
        CLT_UNROLL
        for (int i = 0; i < CLT_PER_BLOCK; i++)
            to[(clt_i64)block * CLT_PER_BLOCK + i] = values[i];
    }
}

CLT_FORM(CLT_FN(random_cpu), clt_random_operands, clt_random_geometry, geometry) {
    const clt_i64 first = number * CLT_RANDOM_TILE;
    const int whole = (int)clt_smaller(geometry->count / CLT_PER_BLOCK - first, CLT_RANDOM_TILE);
    CLT_GLOBAL CLT_T *to = (CLT_GLOBAL CLT_T *)at.values + first * CLT_PER_BLOCK;
    if (CLT_DRAWN_DIGITS == 0 || geometry->distribution == CLT_UNIFORM)
        CLT_FN(draw_blocks)(to, geometry, CLT_UNIFORM, first, whole);
    else if (geometry->distribution == CLT_NORMAL)
        CLT_FN(draw_blocks)(to, geometry, CLT_NORMAL, first, whole);
    else
        CLT_FN(draw_blocks)(to, geometry, CLT_GUMBEL, first, whole);
    if (whole < CLT_RANDOM_TILE && geometry->count % CLT_PER_BLOCK != 0)
        CLT_FN(random_reference)(geometry, at, first + whole, scratch);
    return 0;
}
