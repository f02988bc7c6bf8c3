/* The operands and the parameters of the kernels that resize images.
 *
 * The images are dense planes of rows of columns of channels. A planar tensor has one channel, and
 * a plane for each of its own. The host works out where each output comes from, and gives the
 * kernel that as a table, so no device's arithmetic has a part in a position or a weight. */
#ifndef CLT_VISION_RESAMPLE_H
#define CLT_VISION_RESAMPLE_H

#include "kernels/base/indexing.h"
#include "kernels/maths/wide.h"

#define CLT_DOMAIN_PIXELS(X, context) X(u8, context) CLT_DOMAIN_REAL(X, context)

#define CLT_WIDEST_VECTOR_BYTES 64

typedef struct {
    CLT_GLOBAL void *values;
    CLT_GLOBAL const void *input;
    CLT_GLOBAL const clt_u8 *table;
} clt_resize_operands;

typedef struct {
    clt_i64 planes, channels;
    clt_i64 input_rows, input_columns;
    clt_i64 output_rows, output_columns;
} clt_resize_shape;

/* The table of `nearest` has an int64 for each output row, which is the input row that it copies,
 * and then the same for the columns. */
typedef struct {
    clt_resize_shape shape;
    clt_i64 doubles_columns; /* output column i is input column i / 2 */
    clt_i64 band_rows;       /* the rows of an item of a CPU's form */
} clt_nearest_geometry;

/* The neighbouring inputs that one output is a weighted sum of. No window starts before the last.
 */
typedef struct {
    clt_i32 first;
    clt_i32 count; /* at least 1 */
    clt_i32 rank;  /* for rows: the place of `first` in the list of those that are read */
} clt_tap_window;

/* A dim's part of the table of `resample`. */
typedef struct {
    clt_i64 taps;  /* the most in any window */
    clt_i64 shift; /* uint8's weights are integers, in units of 2^-shift */
    /* The rest are offsets in the table, in bytes. */
    clt_i64 windows; /* one for each output */
    clt_i64 weights; /* `taps` for each output, of the wide type */
} clt_dim_taps;

typedef struct {
    clt_resize_shape shape;
    clt_dim_taps rows, columns;
    clt_i64 read_rows; /* the offset of a list of int32s: the input rows that are in some window */
    clt_i64 read_count;
} clt_resample_geometry;

/* How a CPU cuts the work up, and lays out its scratch. The sizes of the rings are powers of 2. */
typedef struct {
    clt_resample_geometry geometry;
    clt_i64 band_rows;    /* the output rows of an item, which may be of several planes */
    clt_i64 strip_length; /* its elements in each of those */
    clt_i64 strips;
    clt_i64 ring_rows;
    clt_i64 ring_pitch;   /* in elements */
    clt_i64 ring_columns; /* 0 if pixels have enough channels to fill vectors */
} clt_resample_tiles;

CLT_INLINE clt_tap_window clt_window_of(const clt_dim_taps *dim, CLT_GLOBAL const clt_u8 *table,
                                        clt_i64 output) {
    return ((CLT_GLOBAL const clt_tap_window *)(table + dim->windows))[output];
}

/* What becomes of a weighted sum. As in PyTorch, uint8 is rounded after each dim. */
CLT_INLINE clt_i32 clt_finish_taps_i32(clt_i32 sum, int shift) {
    return clt_minimum_i32(clt_maximum_i32(clt_add_i32(sum, 1 << shift >> 1) >> shift, 0), 255);
}

#define clt_u8_from_i32 clt_u8_from_integer
#define clt_finish_taps_f32(sum, shift) ((void)(shift), (sum))
#define clt_finish_taps_f64(sum, shift) ((void)(shift), (sum))

/* Where an element of the output lies. */
typedef struct {
    clt_i64 plane, row, column, channel;
} clt_pixel_place;

CLT_INLINE clt_pixel_place clt_find_pixel(const clt_resize_shape *shape, clt_i64 element) {
    clt_pixel_place place;
    place.channel = clt_take_digit(&element, shape->channels);
    place.column = clt_take_digit(&element, shape->output_columns);
    place.row = clt_take_digit(&element, shape->output_rows);
    place.plane = element;
    return place;
}

/* Moves on to the next element of the same row. */
CLT_INLINE void clt_step_along_row(clt_pixel_place *place, const clt_resize_shape *shape) {
    const bool ends_pixel = place->channel + 1 == shape->channels;
    place->channel = ends_pixel ? 0 : place->channel + 1;
    place->column += ends_pixel;
}

#endif
