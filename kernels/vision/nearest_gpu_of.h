/* Template: a GPU's form of nearest_of.h. An item is a packet of a row. */
#include "kernels/base/packets_gpu.h"
#include "kernels/vision/nearest_of.h"

#undef LANES
#define LANES (16 / (int)sizeof(CLT_T))

CLT_FORM(CLT_FN(nearest_gpu), clt_resize_operands, clt_nearest_geometry, geometry) {
    const clt_resize_shape *shape = &geometry->shape;
    clt_pixel_place place = clt_find_pixel(shape, number * LANES);
    global const CLT_T *row = CLT_FN(nearest_row)(shape, at, place.plane, place.row);
    global const clt_i64 *columns = CLT_FN(nearest_columns)(shape, at);
    global uint4 *to = (global uint4 *)at.values + number;
    if (shape->channels % LANES == 0) {
        *to =
            *(global const uint4 *)(row + columns[place.column] * shape->channels + place.channel);
        return 0;
    }
    CLT_T picked[LANES];
    EACH_LANE (lane) {
        picked[lane] = row[columns[place.column] * shape->channels + place.channel];
        clt_step_along_row(&place, shape);
    }
    STORE_PACKET(picked, CLT_TAG, uint4, to)
    return 0;
}

#undef LANES
