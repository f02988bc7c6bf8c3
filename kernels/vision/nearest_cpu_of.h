/* Template: a CPU's form of nearest_of.h. */
#include "kernels/tiles/blocks.h"
#include "kernels/vision/nearest_of.h"

CLT_INLINE void CLT_FN(copy_elements)(CLT_GLOBAL CLT_T *to, CLT_GLOBAL const CLT_T *from,
                                      clt_i64 count) {
    const clt_i64 bytes = count * (clt_i64)sizeof(CLT_T);
    if (bytes >= CLT_CHUNK_BYTES) {
        clt_copy_run((CLT_GLOBAL clt_u8 *)to, (CLT_GLOBAL const clt_u8 *)from, bytes);
        return;
    }
    clt_copy_few((CLT_GLOBAL clt_u8 *)to, (CLT_GLOBAL const clt_u8 *)from, bytes);
}

/* A small pixel is copied as a whole word or chunk, whose excess the next pixel overwrites. That
 * stops short of the ends of the rows. Returns the number of pixels that are done. */
CLT_INLINE clt_i64 CLT_FN(pick_small_pixels)(CLT_GLOBAL CLT_T *to, CLT_GLOBAL const CLT_T *from,
                                             CLT_GLOBAL const clt_i64 *columns,
                                             const clt_resize_shape *shape, clt_i64 moved_bytes) {
    const clt_i64 channels = shape->channels;
    const clt_i64 reach = clt_quotient(moved_bytes - 1, channels * (clt_i64)sizeof(CLT_T));
    clt_i64 end = shape->output_columns - reach;
    while (end > 0 && columns[end - 1] >= shape->input_columns - reach)
        end--;
    CLT_SCALAR_LOOP
    for (clt_i64 i = 0; i < end; i++) {
        CLT_GLOBAL clt_u8 *pixel = (CLT_GLOBAL clt_u8 *)(to + i * channels);
        CLT_GLOBAL const clt_u8 *source = (CLT_GLOBAL const clt_u8 *)(from + columns[i] * channels);
        if (moved_bytes == CLT_CHUNK_BYTES)
            clt_copy_chunk(pixel, source);
        else
            *(CLT_GLOBAL clt_word *)pixel = *(CLT_GLOBAL const clt_word *)source;
    }
    return clt_larger(end, 0);
}

CLT_INLINE void CLT_FN(pick_pixels)(CLT_GLOBAL CLT_T *to, CLT_GLOBAL const CLT_T *from,
                                    CLT_GLOBAL const clt_i64 *columns,
                                    const clt_resize_shape *shape) {
    const clt_i64 channels = shape->channels;
    const clt_i64 pixel_bytes = channels * (clt_i64)sizeof(CLT_T);
    clt_i64 done = 0;
    if (pixel_bytes <= (clt_i64)sizeof(clt_word))
        done = CLT_FN(pick_small_pixels)(to, from, columns, shape, sizeof(clt_word));
    else if (pixel_bytes <= CLT_CHUNK_BYTES)
        done = CLT_FN(pick_small_pixels)(to, from, columns, shape, CLT_CHUNK_BYTES);
    for (clt_i64 i = done; i < shape->output_columns; i++)
        CLT_FN(copy_elements)(to + i * channels, from + columns[i] * channels, channels);
}

CLT_INLINE void CLT_FN(pick_row)(CLT_GLOBAL CLT_T *to, CLT_GLOBAL const CLT_T *from,
                                 CLT_GLOBAL const clt_i64 *columns,
                                 const clt_nearest_geometry *geometry) {
    const clt_resize_shape *shape = &geometry->shape;
    if (shape->channels > 1) {
        CLT_FN(pick_pixels)(to, from, columns, shape);
    } else if (geometry->doubles_columns) {
        CLT_VECTORIZE
        for (clt_i64 i = 0; i < shape->input_columns; i++)
            to[2 * i] = to[2 * i + 1] = from[i];
    } else {
        CLT_SCALAR_LOOP
        for (clt_i64 i = 0; i < shape->output_columns; i++)
            to[i] = from[columns[i]];
    }
}

/* An item is a band of rows. A row that has the same source as the one above is copied from it,
 * unless it is as cheap to make again. */
CLT_FORM(CLT_FN(nearest_cpu), clt_resize_operands, clt_nearest_geometry, geometry) {
    const clt_resize_shape *shape = &geometry->shape;
    const clt_i64 length = shape->output_columns * shape->channels;
    const clt_i64 first = number * geometry->band_rows;
    const clt_i64 end =
        clt_smaller(first + geometry->band_rows, shape->planes * shape->output_rows);
    clt_i64 plane = first;
    clt_i64 row = clt_take_digit(&plane, shape->output_rows);
    const bool is_cheap_row = geometry->doubles_columns && shape->channels == 1;
    CLT_GLOBAL const CLT_T *last_source = 0;
    for (clt_i64 i = first; i < end; i++) {
        CLT_GLOBAL CLT_T *to = (CLT_GLOBAL CLT_T *)at.values + i * length;
        CLT_GLOBAL const CLT_T *from = CLT_FN(nearest_row)(shape, at, plane, row);
        if (from == last_source && !is_cheap_row)
            CLT_FN(copy_elements)(to, to - length, length);
        else
            CLT_FN(pick_row)(to, from, CLT_FN(nearest_columns)(shape, at), geometry);
        last_source = from;
        if (++row == shape->output_rows) {
            row = 0;
            plane++;
        }
    }
    return 0;
}
