/* Template: resamples the columns of CLT_WIDTH rows at once, for pixels of few channels.
 *
 * Neighbouring outputs of one row have different windows, which would make a vector gather its
 * inputs. So the rows are transposed, and each takes one lane. A tap is then one plain load, and
 * one weight for all the lanes. The results are transposed back. */
#include "kernels/vision/resample_of.h"
#include "kernels/vision/vectors_cpu.h"

typedef CLT_WIDE CLT_FN(wides)
    __attribute__((vector_size(CLT_WIDTH * sizeof(CLT_WIDE)), aligned(1), may_alias));
typedef CLT_LANE_BITS CLT_FN(words)
    __attribute__((vector_size(CLT_WIDTH * sizeof(CLT_WIDE)), aligned(1), may_alias));

/* Small elements are transposed while they are still packed into words of a lane's size. */
#define CLT_PER_WORD ((int)sizeof(CLT_WIDE) / (int)sizeof(CLT_T))
#define CLT_PER_SQUARE (CLT_WIDTH * CLT_PER_WORD)
#define CLT_PER_16_BYTES (16 / (int)sizeof(CLT_WIDE))

/* Zips that stay within 16 bytes, or that move whole groups of 16, are one instruction each. */
CLT_INLINE void CLT_FN(zip_rows)(CLT_FN(words) *square, int gap) {
    CLT_UNROLL
    for (int pair = 0; pair < CLT_WIDTH / 2; pair++) {
        const int i = 2 * pair - pair % gap;
        const CLT_FN(words) a = square[i];
        const CLT_FN(words) b = square[i + gap];
        if (gap < CLT_PER_16_BYTES) {
            square[i] = CLT_ZIP(a, b, 0, 1, CLT_PER_16_BYTES);
            square[i + gap] = CLT_ZIP(a, b, 1, 1, CLT_PER_16_BYTES);
        } else {
            square[i] = CLT_ZIP(a, b, 0, CLT_PER_16_BYTES, CLT_WIDTH);
            square[i + gap] = CLT_ZIP(a, b, 1, CLT_PER_16_BYTES, CLT_WIDTH);
        }
    }
}

CLT_INLINE void CLT_FN(transpose_square)(CLT_FN(words) *square) {
    if (CLT_WIDTH > 8)
        CLT_FN(zip_rows)(square, 8);
    if (CLT_WIDTH > 4)
        CLT_FN(zip_rows)(square, 4);
    if (CLT_WIDTH > 2)
        CLT_FN(zip_rows)(square, 2);
    CLT_FN(zip_rows)(square, 1);
}

/* Makes a vector of each of CLT_PER_SQUARE elements of the rows, which are offsets from `from`. */
CLT_INLINE void CLT_FN(load_square)(CLT_GLOBAL CLT_WIDE *to, CLT_GLOBAL const CLT_T *from,
                                    const clt_i64 *rows) {
    CLT_FN(words) square[CLT_WIDTH];
    CLT_UNROLL
    for (int i = 0; i < CLT_WIDTH; i++)
        square[i] = *(CLT_GLOBAL const CLT_FN(words) *)(from + rows[i]);
    CLT_FN(transpose_square)(square);
    const CLT_LANE_BITS mask = ~(CLT_LANE_BITS)0 >> 8 * (sizeof(CLT_WIDE) - sizeof(CLT_T));
    CLT_UNROLL
    for (int i = 0; i < CLT_WIDTH; i++) {
        CLT_UNROLL
        for (int part = 0; part < CLT_PER_WORD; part++)
            ((CLT_GLOBAL CLT_FN(words) *)to)[i * CLT_PER_WORD + part] =
                square[i] >> (CLT_LANE_BITS)(8 * sizeof(CLT_T) * part) & mask;
    }
    if (sizeof(CLT_T) == 2) { /* only a 16-bit float's bits are not yet its value */
        CLT_VECTORIZE
        for (int i = 0; i < CLT_PER_SQUARE * CLT_WIDTH; i++)
            to[i] = CLT_WIDEN((CLT_T)CLT_WIDE_FN(bits_of)(to[i]));
    }
}

/* The same for the end of the input, where whole vectors would read past it. */
CLT_INLINE void CLT_FN(load_part_of_square)(CLT_GLOBAL CLT_WIDE *to, CLT_GLOBAL const CLT_T *from,
                                            const clt_i64 *rows, clt_i64 count) {
    CLT_AS_WRITTEN
    for (clt_i64 i = 0; i < count * CLT_WIDTH; i++)
        to[i] = CLT_WIDEN(from[rows[i % CLT_WIDTH] + i / CLT_WIDTH]);
}

CLT_INLINE void CLT_FN(store_square)(CLT_GLOBAL CLT_WIDE *to, clt_i64 pitch,
                                     CLT_GLOBAL CLT_WIDE *sums, const clt_dim_taps *dim) {
    if (!CLT_WIDE_IS_FLOAT) {
        CLT_VECTORIZE
        for (int i = 0; i < CLT_WIDTH * CLT_WIDTH; i++)
            sums[i] = CLT_FN(finish_sum)(sums[i], dim);
    }
    CLT_FN(words) square[CLT_WIDTH];
    CLT_UNROLL
    for (int i = 0; i < CLT_WIDTH; i++)
        square[i] = ((CLT_GLOBAL const CLT_FN(words) *)sums)[i];
    CLT_FN(transpose_square)(square);
    CLT_UNROLL
    for (int i = 0; i < CLT_WIDTH; i++)
        *(CLT_GLOBAL CLT_FN(words) *)(to + i * pitch) = square[i];
}

/* The transposed inputs, of which the latest mask + 1 are kept. */
typedef struct {
    CLT_GLOBAL CLT_FN(wides) *vectors;
    clt_i64 mask;
} CLT_FN(column_ring);

/* Adds up the taps of `channels` channels, which is a constant: 1, or 3 for a photograph. */
CLT_INLINE void CLT_FN(sum_columns)(CLT_GLOBAL CLT_FN(wides) *to, CLT_FN(column_ring) ring,
                                    clt_i64 first, clt_i64 step, CLT_GLOBAL const CLT_WIDE *weights,
                                    int taps, int channels) {
    CLT_FN(wides) red = weights[0] * ring.vectors[first & ring.mask];
    CLT_FN(wides) green = weights[0] * ring.vectors[(first + 1 % channels) & ring.mask];
    CLT_FN(wides) blue = weights[0] * ring.vectors[(first + 2 % channels) & ring.mask];
    CLT_AS_WRITTEN
    for (int tap = 1; tap < taps; tap++) {
        first += step;
        red += weights[tap] * ring.vectors[first & ring.mask];
        green += weights[tap] * ring.vectors[(first + 1 % channels) & ring.mask];
        blue += weights[tap] * ring.vectors[(first + 2 % channels) & ring.mask];
    }
    to[0] = red;
    if (channels == 3) {
        to[1] = green;
        to[2] = blue;
    }
}

CLT_INLINE void CLT_FN(sum_pixel)(CLT_GLOBAL CLT_FN(wides) *to, CLT_FN(column_ring) ring,
                                  clt_i64 first, CLT_GLOBAL const CLT_WIDE *weights, int taps,
                                  clt_i64 channels) {
    if (channels == 1) {
        CLT_FN(sum_columns)(to, ring, first, 1, weights, taps, 1);
    } else if (channels == 3) {
        CLT_FN(sum_columns)(to, ring, first, 3, weights, taps, 3);
    } else {
        CLT_AS_WRITTEN
        for (clt_i64 channel = 0; channel < channels; channel++)
            CLT_FN(sum_columns)(to + channel, ring, first + channel, channels, weights, taps, 1);
    }
}

/* A long window that does not wrap round the ring saves a mask for each tap. */
CLT_INLINE void CLT_FN(sum_window)(CLT_GLOBAL CLT_FN(wides) *to, CLT_FN(column_ring) ring,
                                   clt_i64 first, CLT_GLOBAL const CLT_WIDE *weights, int taps,
                                   clt_i64 channels) {
    const CLT_FN(column_ring) straight = {ring.vectors + (first & ring.mask), -1};
    if (taps == 2)
        CLT_FN(sum_pixel)(to, ring, first, weights, 2, channels);
    else if ((first & ring.mask) + taps * channels <= ring.mask)
        CLT_FN(sum_pixel)(to, straight, 0, weights, taps, channels);
    else
        CLT_FN(sum_pixel)(to, ring, first, weights, taps, channels);
}

/* Fills CLT_WIDTH rows of `to` with these output columns. `rows` are the offsets of the input rows,
 * in increasing order. `scratch` has room for the ring, and for the sums of CLT_WIDTH pixels. */
CLT_WORKER void CLT_FN(resample_transposed)(CLT_GLOBAL CLT_WIDE *to, const clt_i64 *rows,
                                            clt_i64 first_column, clt_i64 end_column,
                                            const clt_resample_tiles *tiles, clt_resize_operands at,
                                            CLT_GLOBAL CLT_WIDE *scratch) {
    const clt_resize_shape *shape = &tiles->geometry.shape;
    const clt_dim_taps dim = tiles->geometry.columns;
    const clt_i64 channels = shape->channels;
    const clt_i64 length = shape->input_columns * channels;
    const clt_i64 readable = shape->planes * shape->input_rows * length - rows[CLT_WIDTH - 1];
    const CLT_FN(column_ring) ring = {(CLT_GLOBAL CLT_FN(wides) *)scratch, tiles->ring_columns - 1};
    CLT_GLOBAL CLT_FN(wides) *const sums = ring.vectors + tiles->ring_columns;
    clt_i64 loaded = 0;
    for (clt_i64 column = first_column; column < end_column;) {
        const clt_i64 pixels = clt_smaller(CLT_WIDTH, end_column - column);
        for (clt_i64 pixel = 0; pixel < pixels; pixel++, column++) {
            const clt_tap_window window = clt_window_of(&dim, at.table, column);
            const clt_i64 first = window.first * channels;
            for (; loaded < first + window.count * channels; loaded += CLT_PER_SQUARE) {
                loaded = clt_larger(loaded, first & -CLT_PER_SQUARE);
                CLT_GLOBAL CLT_WIDE *place = scratch + (loaded & ring.mask) * CLT_WIDTH;
                CLT_GLOBAL const CLT_T *from = (CLT_GLOBAL const CLT_T *)at.input + loaded;
                if (loaded + CLT_PER_SQUARE <= readable)
                    CLT_FN(load_square)(place, from, rows);
                else
                    CLT_FN(load_part_of_square)(place, from, rows, length - loaded);
            }
            CLT_FN(sum_window)(sums + pixel * channels, ring, first,
                               CLT_FN(weights_of)(&dim, at.table, column), window.count, channels);
        }
        for (clt_i64 i = 0; i < pixels * channels; i += CLT_WIDTH, to += CLT_WIDTH)
            CLT_FN(store_square)(to, tiles->ring_pitch, (CLT_GLOBAL CLT_WIDE *)(sums + i), &dim);
    }
}

#undef CLT_PER_WORD
#undef CLT_PER_SQUARE
#undef CLT_PER_16_BYTES
