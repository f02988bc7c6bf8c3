/* Template: a CPU's form of scale_channels_of.h. */
#include "kernels/norm/scale_channels_of.h"

CLT_FORM(CLT_FN(scale_channels_cpu), clt_scale_channels_operands, clt_scale_channels_geometry,
         geometry) {
    const clt_i64 rows = geometry->is_channels_last ? geometry->positions : geometry->channels;
    const clt_i64 columns = geometry->is_channels_last ? geometry->channels : geometry->positions;
    const clt_i64 first_column =
        clt_take_digit(&number, geometry->tiles_across) * geometry->tile_columns;
    const clt_i64 first_row = clt_take_digit(&number, geometry->tiles_down) * geometry->tile_rows;
    const clt_i64 width = clt_smaller(geometry->tile_columns, columns - first_column);
    clt_i64 plane = 0;
    CLT_GLOBAL const CLT_WIDE *factors = CLT_FN(factors_of_sample)(&plane, geometry, at, number);
    for (clt_i64 row = first_row; row < clt_smaller(first_row + geometry->tile_rows, rows); row++) {
        const clt_i64 start = (number * rows + row) * columns + first_column;
        CLT_GLOBAL const CLT_T *from = (CLT_GLOBAL const CLT_T *)at.input + start;
        CLT_GLOBAL CLT_T *to = (CLT_GLOBAL CLT_T *)at.values + start;
        if (geometry->is_channels_last) {
            CLT_VECTORIZE
            for (clt_i64 i = 0; i < width; i++)
                to[i] = CLT_FN(scaled_by_factors)(from[i], factors + first_column + i, plane);
        } else {
            /* Copies, which the compiler knows that no store changes. */
            const CLT_WIDE centre = factors[CLT_CHANNEL_CENTRES * plane + row];
            const CLT_WIDE scale = factors[CLT_CHANNEL_SCALES * plane + row];
            const CLT_WIDE shift = factors[CLT_CHANNEL_SHIFTS * plane + row];
            CLT_VECTORIZE
            for (clt_i64 i = 0; i < width; i++)
                to[i] = CLT_FN(scaled)(from[i], centre, scale, shift);
        }
    }
    return 0;
}
