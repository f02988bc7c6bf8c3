/* Template: resizing in which each output is a weighted sum of a window of inputs.
 *
 * Each row of the window is added up from left to right, and then those sums from top to bottom.
 * A sum starts as its first product, and no product is fused with an addition. */
#include "kernels/vision/resample.h"

CLT_INLINE CLT_GLOBAL const CLT_WIDE *CLT_FN(weights_of)(const clt_dim_taps *dim,
                                                         CLT_GLOBAL const clt_u8 *table,
                                                         clt_i64 output) {
    return (CLT_GLOBAL const CLT_WIDE *)(table + dim->weights) + output * dim->taps;
}

/* Adding anything to this changes nothing, not even the sign of a zero. */
CLT_INLINE CLT_WIDE CLT_FN(no_taps)(void) {
    return (CLT_WIDE)-0.0f;
}

CLT_INLINE CLT_WIDE CLT_FN(add_tap)(CLT_WIDE sum, CLT_WIDE weight, CLT_WIDE value) {
    return CLT_WIDE_FN(add)(sum, CLT_WIDE_FN(mul)(weight, value));
}

CLT_INLINE CLT_WIDE CLT_FN(finish_sum)(CLT_WIDE sum, const clt_dim_taps *dim) {
    return CLT_WIDE_FN(finish_taps)(sum, (int)dim->shift);
}

/* An output's window and weights. */
typedef struct {
    CLT_GLOBAL const CLT_T *corner;
    CLT_GLOBAL const CLT_WIDE *row_weights;
    CLT_GLOBAL const CLT_WIDE *column_weights;
    int rows, columns;
} CLT_FN(patch);

CLT_INLINE CLT_FN(patch) CLT_FN(find_patch)(const clt_resample_geometry *geometry,
                                            clt_resize_operands at, const clt_pixel_place *place) {
    const clt_resize_shape *shape = &geometry->shape;
    const clt_tap_window rows = clt_window_of(&geometry->rows, at.table, place->row);
    const clt_tap_window columns = clt_window_of(&geometry->columns, at.table, place->column);
    const clt_i64 pixel =
        (place->plane * shape->input_rows + rows.first) * shape->input_columns + columns.first;
    const CLT_FN(patch) patch = {
        (CLT_GLOBAL const CLT_T *)at.input + pixel * shape->channels + place->channel,
        CLT_FN(weights_of)(&geometry->rows, at.table, place->row),
        CLT_FN(weights_of)(&geometry->columns, at.table, place->column), rows.count, columns.count};
    return patch;
}

CLT_INLINE CLT_T CLT_FN(resampled)(const clt_resample_geometry *geometry, CLT_FN(patch) patch) {
    const clt_i64 channels = geometry->shape.channels;
    CLT_WIDE total = CLT_FN(no_taps)();
    CLT_IN_TURN
    for (int row = 0; row < patch.rows; row++) {
        CLT_GLOBAL const CLT_T *from =
            patch.corner + row * geometry->shape.input_columns * channels;
        CLT_WIDE sum = CLT_FN(no_taps)();
        CLT_IN_TURN
        for (int tap = 0; tap < patch.columns; tap++)
            sum = CLT_FN(add_tap)(sum, patch.column_weights[tap], CLT_WIDEN(from[tap * channels]));
        total = CLT_FN(add_tap)(total, patch.row_weights[row],
                                CLT_FN(finish_sum)(sum, &geometry->columns));
    }
    return CLT_NARROW(CLT_FN(finish_sum)(total, &geometry->rows));
}

/* An item is an element. */
CLT_FORM(CLT_FN(resample_reference), clt_resize_operands, clt_resample_geometry, geometry) {
    const clt_pixel_place place = clt_find_pixel(&geometry->shape, number);
    ((CLT_GLOBAL CLT_T *)at.values)[number] =
        CLT_FN(resampled)(geometry, CLT_FN(find_patch)(geometry, at, &place));
    return 0;
}
