/* Template: the two ways to fill a pooling tile's box from the input. */

/* Fills `count` elements with the lowest value. It stores whole vectors, so it may write up to one
 * vector too far. */
CLT_INLINE void CLT_FN(pad)(CLT_GLOBAL CLT_T *start, clt_i64 count) {
    const clt_i64 per_chunk = CLT_CHUNK_BYTES / sizeof(CLT_T);
    for (clt_i64 first = 0; first < count; first += per_chunk) {
        for (clt_i64 i = 0; i < per_chunk; i++)
            start[first + i] = CLT_FN(lowest)();
        __asm__(""); /* The empty statement makes compilers keep this a loop of vector stores. */
    }
}

CLT_INLINE void CLT_FN(load_box)(CLT_GLOBAL CLT_T *box, const clt_pool_tile *tile,
                                 const clt_pool_geometry *pool, CLT_GLOBAL const CLT_T *input) {
    clt_i64 strides[CLT_POOL_RANK];
    const clt_i64 count = clt_box_strides(strides, tile->box);
    CLT_FN(pad)(box, tile->padded ? count : 0);
    clt_copy_box(box + clt_box_offset(strides, tile->margin), strides, input, pool->input.strides,
                 tile->inside, sizeof(CLT_T));
}

CLT_INLINE void CLT_FN(max_of_rows)(CLT_GLOBAL CLT_T *to, CLT_GLOBAL const CLT_T *top,
                                    clt_i64 middle, clt_i64 last, clt_i64 length) {
    CLT_VECTORIZE
    for (clt_i64 i = 0; i < length; i++)
        to[i] = CLT_FN(first_max)(top[i], top[i + middle], top[i + last]);
}

/* Fills one plane of the box with the maxima down each window's rows. `plane` points to the input's
 * row 0, at the tile's first column. `output` is the address of the plane's results, to
 * prefetch. */
CLT_INLINE void CLT_FN(load_reduced_plane)(CLT_GLOBAL CLT_T *box, const clt_pool_tile *tile,
                                           const clt_pool_geometry *pool,
                                           CLT_GLOBAL const CLT_T *plane, size_t output) {
    const clt_pool_dim height = pool->dims[CLT_HEIGHT];
    const clt_i64 size = sizeof(CLT_T);
    const clt_i64 per_chunk = CLT_CHUNK_BYTES / size;
    const clt_i64 from_pitch = pool->input.strides[CLT_HEIGHT];
    const clt_i64 pitch = tile->box[CLT_WIDTH] * tile->box[CLT_LANE];
    const clt_i64 margin = tile->margin[CLT_WIDTH] * tile->box[CLT_LANE];
    const clt_i64 length = tile->inside[CLT_WIDTH] * tile->box[CLT_LANE];
    const clt_i64 rows_ahead = 3 + CLT_PREFETCH_BYTES / (length * size);
    const clt_i64 output_bytes = tile->outputs[CLT_WIDTH] * tile->box[CLT_LANE] * size;
    const clt_i64 output_pitch = pool->values.strides[CLT_HEIGHT] * size;
    const clt_i64 end = tile->top + tile->outputs[CLT_HEIGHT];
    for (clt_i64 h = tile->top; h < end; h++, box += pitch, output += output_pitch) {
        const clt_tap_range rows = clt_taps_inside(&height, h);
        if (rows.first >= rows.end) {
            CLT_FN(pad)(box, pitch);
            continue;
        }
        /* A tap that is padding, or beyond the window, repeats the tap before it, which leaves the
         * maximum as it is. */
        const clt_i64 step = height.dilation * from_pitch;
        const clt_i64 middle = rows.first + height.dilation < rows.end ? step : 0;
        const clt_i64 last = rows.first + 2 * height.dilation < rows.end ? 2 * step : middle;
        CLT_GLOBAL const CLT_T *top = plane + rows.first * from_pitch;
        for (clt_i64 row = rows_ahead; row < rows_ahead + clt_smaller(height.stride, 3); row++)
            clt_prefetch((size_t)top + row * from_pitch * size, length * size);
        clt_prefetch(output, output_bytes);

        CLT_FN(pad)(box, margin);
        /* The last vector overlaps the one before it, so that no scalar loop is needed. */
        const clt_i64 in_whole_chunks = length & -per_chunk;
        CLT_FN(max_of_rows)(box + margin, top, middle, last, in_whole_chunks);
        if (length % per_chunk != 0)
            CLT_FN(max_of_rows)(box + margin + length - per_chunk, top + length - per_chunk, middle,
                                last, per_chunk);
        CLT_FN(pad)(box + margin + length, pitch - margin - length);
    }
}

CLT_INLINE bool CLT_FN(has_minus_zero)(CLT_GLOBAL const CLT_T *box, clt_i64 count) {
    /* This counts the -0s, because compilers vectorise a sum where a flag would stay scalar. It
     * reads both halves of the box at once, which halves the iterations. */
    const clt_i64 lower = (count + 1) / 2;
    int found = 0;
    for (clt_i64 i = 0; i < lower; i++)
        found -= CLT_FN(is_minus_zero)(box[i]) + CLT_FN(is_minus_zero)(box[count - lower + i]);
    return found != 0;
}

/* Fills the box with its height already reduced, which spares a copy and does the work while
 * memory is being read. Returns false if the window or the layout does not suit, or if it meets a
 * -0: taking height before width can change which of two zeros comes first. */
CLT_INLINE bool CLT_FN(load_reduced)(CLT_GLOBAL CLT_T *box, clt_pool_tile *tile,
                                     const clt_pool_geometry *pool, CLT_GLOBAL const CLT_T *input,
                                     CLT_GLOBAL const CLT_T *values) {
    const clt_i64 *from = pool->input.strides;
    const clt_i64 lanes = tile->box[CLT_LANE];
    const bool rows_are_dense = from[CLT_WIDTH] == lanes && (lanes <= 1 || from[CLT_LANE] == 1);
    const clt_i64 row_bytes = tile->inside[CLT_WIDTH] * lanes * (clt_i64)sizeof(CLT_T);
    if (pool->dims[CLT_HEIGHT].taps > 3 || !rows_are_dense || row_bytes < CLT_CHUNK_BYTES)
        return false;

    const clt_i64 whole_height = tile->box[CLT_HEIGHT];
    clt_i64 to[CLT_POOL_RANK];
    tile->box[CLT_HEIGHT] = tile->outputs[CLT_HEIGHT];
    const clt_i64 count = clt_box_strides(to, tile->box);
    for (clt_i64 group = 0; group < tile->box[CLT_GROUP]; group++) {
        CLT_GLOBAL const CLT_T *volume =
            input + group * from[CLT_GROUP] - tile->first[CLT_HEIGHT] * from[CLT_HEIGHT];
        const size_t output = (size_t)(values + group * pool->values.strides[CLT_GROUP]);
        for (clt_i64 layer = 0; layer < tile->box[CLT_DEPTH]; layer++) {
            CLT_GLOBAL CLT_T *plane = box + group * to[CLT_GROUP] + layer * to[CLT_DEPTH];
            const clt_i64 d = layer - tile->margin[CLT_DEPTH];
            if (d >= 0 && d < tile->inside[CLT_DEPTH])
                CLT_FN(load_reduced_plane)(plane, tile, pool, volume + d * from[CLT_DEPTH], output);
            else
                CLT_FN(pad)(plane, to[CLT_DEPTH]);
        }
    }
    if (!CLT_FN(has_minus_zero)(box, count))
        return true;
    tile->box[CLT_HEIGHT] = whole_height;
    return false;
}
