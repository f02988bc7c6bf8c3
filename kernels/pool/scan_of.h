/* Template: finds the maximum of a window by looking at each tap. */
#include "kernels/pool/geometry.h"

/* `first` is the box's first tap. The winner's depth is -1 if the box is empty. */
CLT_INLINE CLT_T CLT_FN(scan_for_maximum)(clt_tap_counts *winner, const clt_pool_geometry *pool,
                                          CLT_GLOBAL const CLT_T *first, clt_tap_counts counts) {
    const clt_i64 step = pool->dims[CLT_WIDTH].dilation * pool->input.strides[CLT_WIDTH];
    CLT_T best = CLT_FN(lowest)();
    clt_tap_counts tap = {0, 0, 0};
    /* The first tap stands even if it is the lowest value. */
    *winner = tap;
    if (counts.depth == 0 || counts.height == 0 || counts.width == 0)
        winner->depth = -1;
    CLT_ROLLED
    for (tap.depth = 0; tap.depth < counts.depth; tap.depth++) {
        CLT_ROLLED
        for (tap.height = 0; tap.height < counts.height; tap.height++) {
            tap.width = 0;
            clt_i64 offset = clt_tap_offset(pool, tap);
            CLT_ROLLED
            for (; tap.width < counts.width; tap.width++, offset += step) {
                const CLT_T value = first[offset];
                if (CLT_FN(beats)(value, best)) {
                    best = value;
                    winner->depth = tap.depth;
                    winner->height = tap.height;
                    winner->width = tap.width;
                }
            }
        }
    }
    return best;
}
