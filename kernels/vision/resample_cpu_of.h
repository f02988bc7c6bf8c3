/* Template: a CPU's form of resample_of.h.
 *
 * An item is a strip of a band of output rows. Each input row that the band reads has its columns
 * resampled once, into a ring of rows in the scratch. An output row is a weighted sum of those. */
#include "kernels/vision/columns_cpu_of.h"

/* The weights of 1, 2 or 4 taps. Such taps are spelled out, since PoCL does not vectorise a loop
 * that has another inside, even one that is to be unrolled. */
typedef struct {
    CLT_WIDE a, b, c, d;
} CLT_FN(few_weights);

CLT_INLINE CLT_FN(few_weights)
    CLT_FN(load_few_weights)(CLT_GLOBAL const CLT_WIDE *weights, int taps) {
    const CLT_FN(few_weights) few = {weights[0], weights[1 % taps], weights[2 % taps],
                                     weights[3 % taps]};
    return few;
}

/* The values beyond `taps`, which is a constant, are not used. */
CLT_INLINE CLT_WIDE CLT_FN(add_few_taps)(CLT_WIDE sum, CLT_FN(few_weights) weights, int taps,
                                         CLT_WIDE a, CLT_WIDE b, CLT_WIDE c, CLT_WIDE d) {
    sum = CLT_FN(add_tap)(sum, weights.a, a);
    if (taps > 1)
        sum = CLT_FN(add_tap)(sum, weights.b, b);
    if (taps > 2)
        sum = CLT_FN(add_tap)(CLT_FN(add_tap)(sum, weights.c, c), weights.d, d);
    return sum;
}

/* The same channels of one output pixel, from `taps` input pixels. A constant for `taps` lets the
 * sums stay in registers. */
CLT_INLINE void CLT_FN(sum_few_pixels)(CLT_GLOBAL CLT_WIDE *to, CLT_GLOBAL const CLT_T *from,
                                       clt_i64 count, const clt_resample_geometry *geometry,
                                       CLT_GLOBAL const CLT_WIDE *weights, int taps) {
    const clt_i64 step = geometry->shape.channels;
    const CLT_FN(few_weights) own = CLT_FN(load_few_weights)(weights, taps);
    CLT_VECTORIZE
    for (clt_i64 i = 0; i < count; i++) {
        const CLT_WIDE sum = CLT_FN(add_few_taps)(
            CLT_FN(no_taps)(), own, taps, CLT_WIDEN(from[i]), CLT_WIDEN(from[1 % taps * step + i]),
            CLT_WIDEN(from[2 % taps * step + i]), CLT_WIDEN(from[3 % taps * step + i]));
        to[i] = CLT_FN(finish_sum)(sum, &geometry->columns);
    }
}

CLT_INLINE void CLT_FN(sum_pixels)(CLT_GLOBAL CLT_WIDE *to, CLT_GLOBAL const CLT_T *from,
                                   clt_i64 count, const clt_resample_geometry *geometry,
                                   CLT_GLOBAL const CLT_WIDE *weights, int taps) {
    for (int tap = 0; tap < taps; tap++, from += geometry->shape.channels) {
        const CLT_WIDE weight = weights[tap];
        CLT_VECTORIZE
        for (clt_i64 i = 0; i < count; i++)
            to[i] = CLT_FN(add_tap)(tap ? to[i] : CLT_FN(no_taps)(), weight, CLT_WIDEN(from[i]));
    }
    CLT_VECTORIZE
    for (clt_i64 i = 0; i < (CLT_WIDE_IS_FLOAT ? 0 : count); i++)
        to[i] = CLT_FN(finish_sum)(to[i], &geometry->columns);
}

/* Resamples the columns of one row, for pixels whose channels fill vectors. It makes the output
 * row's elements from `first` to `end`. */
CLT_WORKER void CLT_FN(resample_by_pixels)(CLT_GLOBAL CLT_WIDE *to, CLT_GLOBAL const CLT_T *row,
                                           clt_i64 first, clt_i64 end,
                                           const clt_resample_geometry *geometry,
                                           CLT_GLOBAL const clt_u8 *table) {
    const clt_i64 channels = geometry->shape.channels;
    clt_i64 column = first;
    for (clt_i64 channel = clt_take_digit(&column, channels); first < end; channel = 0, column++) {
        const clt_tap_window window = clt_window_of(&geometry->columns, table, column);
        CLT_GLOBAL const CLT_WIDE *weights = CLT_FN(weights_of)(&geometry->columns, table, column);
        CLT_GLOBAL const CLT_T *from = row + window.first * channels + channel;
        const clt_i64 count = clt_smaller(channels - channel, end - first);
        if (window.count == 2)
            CLT_FN(sum_few_pixels)(to, from, count, geometry, weights, 2);
        else if (window.count == 4)
            CLT_FN(sum_few_pixels)(to, from, count, geometry, weights, 4);
        else
            CLT_FN(sum_pixels)(to, from, count, geometry, weights, window.count);
        to += count;
        first += count;
    }
}

/* An item's ring of rows. Input rows are numbered by their rank among those that are read, on from
 * one plane to the next. */
typedef struct {
    CLT_GLOBAL CLT_WIDE *rows;
    clt_i64 first, end;  /* the elements of an output row that are in the strip */
    clt_i64 origin;      /* the number of the row that went to the ring's start */
    clt_i64 filled;      /* the number of the next row to go in */
    clt_i64 plane, rank; /* of that row */
} CLT_FN(row_ring);

CLT_INLINE CLT_GLOBAL CLT_WIDE *CLT_FN(ring_row)(const CLT_FN(row_ring) *ring,
                                                 const clt_resample_tiles *tiles, clt_i64 number) {
    return ring->rows + ((number - ring->origin) & (tiles->ring_rows - 1)) * tiles->ring_pitch;
}

/* Returns the offset of the next input row. The last row of all is repeated. */
CLT_INLINE clt_i64 CLT_FN(take_row)(CLT_FN(row_ring) *ring, const clt_resample_geometry *geometry,
                                    CLT_GLOBAL const clt_u8 *table) {
    const clt_resize_shape *shape = &geometry->shape;
    const clt_i64 row = ring->plane * shape->input_rows +
                        ((CLT_GLOBAL const clt_i32 *)(table + geometry->read_rows))[ring->rank];
    ring->filled++;
    if (ring->rank + 1 < geometry->read_count) {
        ring->rank++;
    } else if (ring->plane + 1 < shape->planes) {
        ring->rank = 0;
        ring->plane++;
    }
    return row * shape->input_columns * shape->channels;
}

/* Adds one row to the ring, or a vector's worth. */
CLT_INLINE void CLT_FN(advance_ring)(CLT_FN(row_ring) *ring, const clt_resample_tiles *tiles,
                                     clt_resize_operands at) {
    const clt_resample_geometry *geometry = &tiles->geometry;
    CLT_GLOBAL CLT_WIDE *to = CLT_FN(ring_row)(ring, tiles, ring->filled);
    if (!tiles->ring_columns) {
        CLT_GLOBAL const CLT_T *row =
            (CLT_GLOBAL const CLT_T *)at.input + CLT_FN(take_row)(ring, geometry, at.table);
        CLT_FN(resample_by_pixels)(to, row, ring->first, ring->end, geometry, at.table);
        return;
    }
    clt_i64 rows[CLT_WIDTH];
    CLT_AS_WRITTEN
    for (int i = 0; i < CLT_WIDTH; i++)
        rows[i] = CLT_FN(take_row)(ring, geometry, at.table);
    const clt_i64 channels = geometry->shape.channels;
    CLT_FN(resample_transposed)(to, rows, clt_quotient(ring->first, channels),
                                clt_quotient(ring->end, channels), tiles, at,
                                ring->rows + (tiles->ring_rows + 1) * tiles->ring_pitch);
}

/* One output row's window in the ring. */
typedef struct {
    clt_i64 first;
    CLT_GLOBAL const CLT_WIDE *weights;
    int taps;
} CLT_FN(row_window);

/* Adds `taps` rows of the window, from number `first`, to the sums of the rows before them. Those
 * are in the row that follows the ring. The new sums go there too, or if they are the last, to the
 * output. `taps` is a constant, and so are the two flags. */
CLT_INLINE void CLT_FN(add_rows)(CLT_GLOBAL CLT_T *to, clt_i64 count, const CLT_FN(row_ring) *ring,
                                 const clt_resample_tiles *tiles, CLT_FN(row_window) window,
                                 int first, int taps, bool are_first, bool are_last) {
    const clt_dim_taps dim = tiles->geometry.rows;
    CLT_GLOBAL CLT_WIDE *sums = ring->rows + tiles->ring_rows * tiles->ring_pitch;
    const CLT_FN(few_weights) weights = CLT_FN(load_few_weights)(window.weights + first, taps);
    const clt_i64 top = window.first + first;
    CLT_GLOBAL const CLT_WIDE *a = CLT_FN(ring_row)(ring, tiles, top);
    CLT_GLOBAL const CLT_WIDE *b = CLT_FN(ring_row)(ring, tiles, top + 1);
    CLT_GLOBAL const CLT_WIDE *c = CLT_FN(ring_row)(ring, tiles, top + 2);
    CLT_GLOBAL const CLT_WIDE *d = CLT_FN(ring_row)(ring, tiles, top + 3);
    CLT_VECTORIZE
    for (clt_i64 i = 0; i < count; i++) {
        const CLT_WIDE earlier = are_first ? CLT_FN(no_taps)() : sums[i];
        const CLT_WIDE sum = CLT_FN(add_few_taps)(earlier, weights, taps, a[i], b[i], c[i], d[i]);
        if (are_last)
            to[i] = CLT_NARROW(CLT_FN(finish_sum)(sum, &dim));
        else
            sums[i] = sum;
    }
}

/* For a window of two rows or more. */
CLT_INLINE void CLT_FN(add_many_rows)(CLT_GLOBAL CLT_T *to, clt_i64 count,
                                      const CLT_FN(row_ring) *ring, const clt_resample_tiles *tiles,
                                      CLT_FN(row_window) window) {
    const int last = window.taps - 1;
    CLT_FN(add_rows)(to, count, ring, tiles, window, 0, 1, true, false);
    int tap = 1;
    for (; tap + 4 <= last; tap += 4)
        CLT_FN(add_rows)(to, count, ring, tiles, window, tap, 4, false, false);
    for (; tap < last; tap++)
        CLT_FN(add_rows)(to, count, ring, tiles, window, tap, 1, false, false);
    CLT_FN(add_rows)(to, count, ring, tiles, window, last, 1, false, true);
}

CLT_INLINE void CLT_FN(write_row)(CLT_GLOBAL CLT_T *to, clt_i64 count, const CLT_FN(row_ring) *ring,
                                  const clt_resample_tiles *tiles, CLT_FN(row_window) window) {
    if (window.taps == 1)
        CLT_FN(add_rows)(to, count, ring, tiles, window, 0, 1, true, true);
    else if (window.taps == 2)
        CLT_FN(add_rows)(to, count, ring, tiles, window, 0, 2, true, true);
    else if (window.taps == 4)
        CLT_FN(add_rows)(to, count, ring, tiles, window, 0, 4, true, true);
    else
        CLT_FN(add_many_rows)(to, count, ring, tiles, window);
}

CLT_FORM(CLT_FN(resample_cpu), clt_resize_operands, clt_resample_tiles, tiles) {
    const clt_resize_shape *shape = &tiles->geometry.shape;
    const clt_dim_taps *dim = &tiles->geometry.rows;
    const clt_i64 length = shape->output_columns * shape->channels;
    CLT_FN(row_ring) ring;
    ring.rows = (CLT_GLOBAL CLT_WIDE *)scratch;
    ring.first = clt_take_digit(&number, tiles->strips) * tiles->strip_length;
    ring.end = clt_smaller(ring.first + tiles->strip_length, length);
    const clt_i64 first = number * tiles->band_rows;
    const clt_i64 end = clt_smaller(first + tiles->band_rows, shape->planes * shape->output_rows);
    clt_i64 plane = first;
    clt_i64 row = clt_take_digit(&plane, shape->output_rows);
    ring.plane = plane;
    ring.rank = clt_window_of(dim, at.table, row).rank;
    ring.origin = ring.filled = plane * tiles->geometry.read_count + ring.rank;

    /* A whole row is written as whole vectors, if the band has a later row to overwrite the excess.
     */
    const clt_i64 count = ring.end - ring.first;
    const clt_i64 padded = tiles->strips > 1
                               ? count
                               : clt_round_up(count, CLT_WIDTH * sizeof(CLT_WIDE) / sizeof(CLT_T));
    for (clt_i64 i = first; i < end; i++) {
        const clt_tap_window rows = clt_window_of(dim, at.table, row);
        const CLT_FN(row_window) window = {plane * tiles->geometry.read_count + rows.rank,
                                           CLT_FN(weights_of)(dim, at.table, row), rows.count};
        while (ring.filled < window.first + window.taps)
            CLT_FN(advance_ring)(&ring, tiles, at);
        CLT_FN(write_row)((CLT_GLOBAL CLT_T *)at.values + i * length + ring.first,
                          clt_smaller(padded, (end - i) * length), &ring, tiles, window);
        if (++row == shape->output_rows) {
            row = 0;
            plane++;
        }
    }
    return 0;
}
