/* Template: a GPU's form of resample_of.h. An item is a packet of a row. */
#include "kernels/base/packets_gpu.h"
#include "kernels/vision/resample_of.h"

#undef LANES
#define LANES (16 / (int)sizeof(CLT_T))

/* For channels of one pixel, which share their weights and are loaded as packets. */
CLT_INLINE void CLT_FN(resample_channels)(CLT_T *results, const clt_resample_geometry *geometry,
                                          CLT_FN(patch) patch) {
    const clt_i64 channels = geometry->shape.channels;
    CLT_WIDE totals[LANES];
    EACH_LANE (lane)
        totals[lane] = CLT_FN(no_taps)();
    for (int row = 0; row < patch.rows; row++) {
        global const CLT_T *from = patch.corner + row * geometry->shape.input_columns * channels;
        CLT_WIDE sums[LANES];
        EACH_LANE (lane)
            sums[lane] = CLT_FN(no_taps)();
        CLT_IN_TURN
        for (int tap = 0; tap < patch.columns; tap++) {
            const CLT_WIDE weight = patch.column_weights[tap];
            CLT_T items[LANES];
            LOAD_PACKET(items, CLT_TAG, uint4, from + tap * channels)
            EACH_LANE (lane)
                sums[lane] = CLT_FN(add_tap)(sums[lane], weight, CLT_WIDEN(items[lane]));
        }
        const CLT_WIDE weight = patch.row_weights[row];
        EACH_LANE (lane) {
            const CLT_WIDE sum = CLT_FN(finish_sum)(sums[lane], &geometry->columns);
            totals[lane] = CLT_FN(add_tap)(totals[lane], weight, sum);
        }
    }
    EACH_LANE (lane)
        results[lane] = CLT_NARROW(CLT_FN(finish_sum)(totals[lane], &geometry->rows));
}

CLT_FORM(CLT_FN(resample_gpu), clt_resize_operands, clt_resample_geometry, geometry) {
    clt_pixel_place place = clt_find_pixel(&geometry->shape, number * LANES);
    CLT_T results[LANES];
    if (geometry->shape.channels % LANES == 0) {
        CLT_FN(resample_channels)(results, geometry, CLT_FN(find_patch)(geometry, at, &place));
    } else {
        EACH_LANE (lane) {
            results[lane] = CLT_FN(resampled)(geometry, CLT_FN(find_patch)(geometry, at, &place));
            clt_step_along_row(&place, &geometry->shape);
        }
    }
    STORE_PACKET(results, CLT_TAG, uint4, (global uint4 *)at.values + number)
    return 0;
}

#undef LANES
