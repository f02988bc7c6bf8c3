/* Template: resizing in which each output is a copy of one input. */
#include "kernels/vision/resample.h"

CLT_INLINE CLT_GLOBAL const CLT_T *CLT_FN(nearest_row)(const clt_resize_shape *shape,
                                                       clt_resize_operands at, clt_i64 plane,
                                                       clt_i64 row) {
    const clt_i64 source = plane * shape->input_rows + ((CLT_GLOBAL const clt_i64 *)at.table)[row];
    return (CLT_GLOBAL const CLT_T *)at.input + source * shape->input_columns * shape->channels;
}

CLT_INLINE CLT_GLOBAL const clt_i64 *CLT_FN(nearest_columns)(const clt_resize_shape *shape,
                                                             clt_resize_operands at) {
    return (CLT_GLOBAL const clt_i64 *)at.table + shape->output_rows;
}

/* An item is an element. */
CLT_FORM(CLT_FN(nearest_reference), clt_resize_operands, clt_nearest_geometry, geometry) {
    const clt_resize_shape *shape = &geometry->shape;
    const clt_pixel_place place = clt_find_pixel(shape, number);
    CLT_GLOBAL const CLT_T *row = CLT_FN(nearest_row)(shape, at, place.plane, place.row);
    const clt_i64 column = CLT_FN(nearest_columns)(shape, at)[place.column];
    ((CLT_GLOBAL CLT_T *)at.values)[number] = row[column * shape->channels + place.channel];
    return 0;
}
