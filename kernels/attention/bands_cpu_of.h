/* Template: attention on a CPU. An item is a few bands of one head's queries, which share each
 * packed block of keys and of values. Vectors run across the queries, so the softmax never has to
 * combine the lanes of one. */
#include "kernels/attention/blocks_cpu_of.h"

/* Each of its arrays has a column for each query, in rows `stride` apart. */
typedef struct {
    clt_i64 first_query, stride;
    int count;
    CLT_GLOBAL CLT_WIDE *queries, *scores, *totals;
    CLT_GLOBAL CLT_WIDE *peaks, *sums, *state_factors, *block_factors;
} CLT_FN(band);

typedef struct {
    const clt_attention_bands *plan;
    clt_attention_operands at;
    clt_head head;
    clt_i64 first_query, end_query;
    int band_count;
    CLT_GLOBAL CLT_WIDE *scratch;
} CLT_FN(band_piece);

CLT_INLINE CLT_FN(band) CLT_FN(find_band)(const CLT_FN(band_piece) *piece, int number) {
    const clt_attention_bands *plan = piece->plan;
    const clt_i64 stride = plan->band_queries;
    const clt_i64 first = piece->first_query + number * stride;
    CLT_GLOBAL CLT_WIDE *queries = piece->scratch + plan->bands + number * plan->band_size;
    CLT_GLOBAL CLT_WIDE *scores = queries + plan->attention.depth * stride;
    CLT_GLOBAL CLT_WIDE *totals = scores + CLT_ATTENTION_BLOCK * stride;
    CLT_GLOBAL CLT_WIDE *extras = totals + plan->attention.columns * stride;
    const CLT_FN(band) band = {first,
                               stride,
                               (int)clt_smaller(piece->end_query - first, stride),
                               queries,
                               scores,
                               totals,
                               extras + CLT_BAND_PEAKS * stride,
                               extras + CLT_BAND_SUMS * stride,
                               extras + CLT_BAND_STATE_FACTORS * stride,
                               extras + CLT_BAND_BLOCK_FACTORS * stride};
    return band;
}

CLT_INLINE void CLT_FN(start_band)(const CLT_FN(band_piece) *piece, CLT_FN(band) band) {
    const clt_attention *attention = &piece->plan->attention;
    const CLT_FN(matrix) queries =
        CLT_FN(rows_of_head)(piece->at.query, &attention->query, piece->head.query,
                             band.first_query, band.count, attention->depth);
    CLT_FN(pack_transposed)(band.queries, band.stride, queries);
    const CLT_VECTOR zeros = CLT_WIDE_FN(broadcast)(0);
    const CLT_VECTOR lowest = CLT_WIDE_FN(broadcast)(CLT_WIDE_FN(lowest_peak)());
    CLT_AS_WRITTEN
    for (int query = 0; query < band.count; query += CLT_VECTOR_LANES) {
        CLT_WIDE_FN(store_vector)(band.peaks + query, lowest);
        CLT_WIDE_FN(store_vector)(band.sums + query, zeros);
        CLT_AS_WRITTEN
        for (clt_i64 column = 0; column < attention->columns; column++)
            CLT_WIDE_FN(store_vector)(band.totals + column * band.stride + query, zeros);
    }
}

/* The part of a block that some query of the band sees. Its count may be 0 or less. */
CLT_INLINE clt_key_block CLT_FN(seen_by_band)(const clt_attention *attention,
                                              const CLT_FN(band) *band, clt_key_block block) {
    return clt_block_of_keys(block.first,
                             clt_end_of_keys(attention, 0, band->first_query + band->count - 1));
}

CLT_INLINE bool CLT_FN(hides_keys)(const clt_attention *attention, const CLT_FN(band) *band,
                                   clt_key_block block) {
    return attention->is_causal && block.first + block.count > band->first_query + 1;
}

/* Meanwhile it asks for `upcoming`. */
CLT_INLINE void CLT_FN(multiply_by_keys)(const CLT_FN(band_piece) *piece, const CLT_FN(band) *band,
                                         int keys, const CLT_FN(matrix) *upcoming) {
    CLT_WIDE_FN(strip)
    strip = {.right = band->queries,
             .left_stride = piece->plan->key_stride,
             .right_stride = band->stride,
             .totals_stride = band->stride,
             .columns = band->count,
             .depth = (int)piece->plan->attention.depth,
             .is_first = true};
    CLT_AS_WRITTEN
    for (int key = 0; key < keys; key += strip.rows) {
        strip.rows = clt_rows_of_strip(keys - key);
        strip.left = piece->scratch + key * strip.left_stride;
        strip.totals = band->scores + key * band->stride;
        CLT_FN(prefetch_rows)(upcoming, key, strip.rows);
        CLT_WIDE_FN(multiply_strip)(&strip);
    }
}

/* Leaves a vector for each key, with the biases of the queries from `first_query` on. */
CLT_INLINE void CLT_FN(load_bias_vectors)(const CLT_FN(band_piece) *piece, clt_i64 first_query,
                                          clt_key_block block) {
    const clt_attention *attention = &piece->plan->attention;
    CLT_GLOBAL CLT_WIDE *vectors = piece->scratch + piece->plan->biases;
    CLT_GLOBAL CLT_WIDE *rows = vectors + (clt_i64)CLT_ATTENTION_BLOCK * CLT_VECTOR_LANES;
    if (attention->mask.row == 0) {
        CLT_FN(load_biases)(rows, attention, piece->at.mask, piece->head.mask, block);
        CLT_AS_WRITTEN
        for (clt_i64 key = 0; key < block.count; key++)
            CLT_WIDE_FN(store_vector)
        (vectors + key * CLT_VECTOR_LANES, CLT_WIDE_FN(broadcast)(rows[key]));
        return;
    }
    CLT_AS_WRITTEN
    for (clt_i64 lane = 0; lane < CLT_VECTOR_LANES; lane++) {
        const clt_i64 query = clt_smaller(first_query + lane, attention->queries - 1);
        const clt_i64 start = piece->head.mask + query * attention->mask.row;
        CLT_FN(load_biases)(rows + lane * CLT_ATTENTION_BLOCK, attention, piece->at.mask, start,
                            block);
    }
    CLT_AS_WRITTEN
    for (clt_i64 key = 0; key < block.count; key += CLT_VECTOR_LANES) {
        CLT_VECTOR square[CLT_VECTOR_LANES];
        CLT_UNROLL
        for (clt_i64 i = 0; i < CLT_VECTOR_LANES; i++)
            square[i] = CLT_WIDE_FN(load_vector)(rows + i * CLT_ATTENTION_BLOCK + key);
        CLT_WIDE_FN(transpose_square)(square);
        CLT_UNROLL
        for (int i = 0; i < CLT_VECTOR_LANES; i++)
            CLT_WIDE_FN(store_vector)(vectors + (key + i) * CLT_VECTOR_LANES, square[i]);
    }
}

/* Turns one vector of queries' products into scores, and raises their peaks. */
CLT_INLINE void CLT_FN(score_lanes)(CLT_GLOBAL CLT_WIDE *scores, clt_i64 stride, CLT_WIDE scale,
                                    CLT_GLOBAL const CLT_WIDE *biases, int keys, CLT_WIDE *peaks) {
    CLT_AS_WRITTEN
    for (int key = 0; key < keys; key++, scores += stride, biases += CLT_VECTOR_LANES) {
        CLT_IN_VECTORS
        for (int lane = 0; lane < CLT_VECTOR_LANES; lane++) {
            const CLT_WIDE score = CLT_FN(score_of)(scores[lane], scale, biases[lane]);
            scores[lane] = score;
            peaks[lane] = CLT_WIDE_FN(higher_peak)(peaks[lane], score);
        }
    }
}

/* Gives a score of -inf to what a causal mask hides. The first lane sees `seen` of the keys, and
 * each lane after it sees one more. */
CLT_INLINE void CLT_FN(hide_keys)(CLT_GLOBAL CLT_WIDE *products, clt_i64 stride,
                                  CLT_GLOBAL CLT_WIDE *biases, int keys, int seen) {
    CLT_AS_WRITTEN
    for (int key = seen > 0 ? seen : 0; key < keys; key++) {
        CLT_GLOBAL CLT_WIDE *own_products = products + key * stride;
        CLT_GLOBAL CLT_WIDE *own_biases = biases + (clt_i64)key * CLT_VECTOR_LANES;
        CLT_IN_VECTORS
        for (int lane = 0; lane < CLT_VECTOR_LANES; lane++) {
            const bool is_seen = lane > key - seen;
            own_products[lane] = is_seen ? own_products[lane] : 0;
            own_biases[lane] = is_seen ? own_biases[lane] : (CLT_WIDE)-INFINITY;
        }
    }
}

/* Turns the products of the vector of queries at `place` into weights, and merges their sums. */
CLT_INLINE void CLT_FN(weigh_lanes)(const CLT_FN(band_piece) *piece, const CLT_FN(band) *band,
                                    int place, clt_key_block block) {
    const clt_attention *attention = &piece->plan->attention;
    CLT_WIDE peaks[CLT_VECTOR_LANES];
    CLT_WIDE sums[CLT_VECTOR_LANES];
    CLT_IN_VECTORS
    for (int lane = 0; lane < CLT_VECTOR_LANES; lane++) {
        peaks[lane] = CLT_WIDE_FN(lowest_peak)();
        sums[lane] = 0;
    }
    const clt_i64 end = clt_end_of_keys(attention, 0, band->first_query + place);
    CLT_GLOBAL CLT_WIDE *scores = band->scores + place;
    CLT_GLOBAL CLT_WIDE *biases = piece->scratch + piece->plan->biases;
    const int seen = clt_block_of_keys(block.first, end).count;
    const clt_i64 stride = band->stride;
    CLT_FN(hide_keys)(scores, stride, biases, block.count, seen);
    CLT_FN(score_lanes)(scores, stride, CLT_FN(scale_of)(attention), biases, block.count, peaks);
    CLT_AS_WRITTEN
    for (int key = 0; key < block.count; key++, scores += stride) {
        CLT_IN_VECTORS
        for (int lane = 0; lane < CLT_VECTOR_LANES; lane++) {
            const CLT_WIDE weight = CLT_WIDE_FN(weight_of)(scores[lane], peaks[lane]);
            scores[lane] = weight;
            sums[lane] += weight;
        }
    }
    CLT_IN_VECTORS
    for (int lane = 0; lane < CLT_VECTOR_LANES; lane++) {
        const clt_i64 query = (clt_i64)place + lane;
        const CLT_WIDE_FN(merger) merger =
            CLT_WIDE_FN(find_merger)(band->peaks[query], peaks[lane]);
        band->peaks[query] = merger.peak;
        band->sums[query] = CLT_WIDE_FN(merged)(merger, band->sums[query], sums[lane]);
        band->state_factors[query] = merger.state_factor;
        band->block_factors[query] = merger.block_factor;
    }
}

CLT_CALLED void CLT_FN(weigh_band)(const CLT_FN(band_piece) *piece, int number, clt_key_block whole,
                                   const CLT_FN(matrix) *upcoming) {
    const clt_attention *attention = &piece->plan->attention;
    const CLT_FN(band) band = CLT_FN(find_band)(piece, number);
    const clt_key_block block = CLT_FN(seen_by_band)(attention, &band, whole);
    if (block.count <= 0)
        return;
    CLT_FN(multiply_by_keys)(piece, &band, block.count, upcoming);
    const bool hides_keys = CLT_FN(hides_keys)(attention, &band, block);
    CLT_AS_WRITTEN
    for (int place = 0; place < band.count; place += CLT_VECTOR_LANES) {
        if (place == 0 || attention->mask.row != 0 || hides_keys)
            CLT_FN(load_bias_vectors)(piece, band.first_query + place, block);
        CLT_FN(weigh_lanes)(piece, &band, place, block);
    }
}

/* The tile multiplies hidden values by 0, which does no harm unless one is not finite. Then every
 * chain of its column shows it, and is made again from only the keys that its query sees. */
CLT_INLINE void CLT_FN(repair_chains)(const clt_attention *attention, const CLT_FN(band) *band,
                                      const CLT_WIDE_FN(strip) * strip, clt_i64 first_key) {
    CLT_AS_WRITTEN
    for (int row = 0; row < strip->rows; row++) {
        CLT_GLOBAL CLT_WIDE *chains = strip->totals + row * band->stride;
        if (chains[0] * 0 == 0)
            continue;
        CLT_AS_WRITTEN
        for (int query = 0; query < band->count; query++) {
            const clt_i64 end = clt_end_of_keys(attention, 0, band->first_query + query);
            CLT_WIDE chain = 0;
            CLT_AS_WRITTEN
            for (int key = 0; key < clt_block_of_keys(first_key, end).count; key++)
                chain = CLT_WIDE_FN(fma)(band->scores[key * band->stride + query],
                                         strip->left[row * strip->left_stride + key], chain);
            chains[query] = chain;
        }
    }
}

CLT_INLINE void CLT_FN(merge_chains)(const CLT_FN(band) *band, const CLT_WIDE_FN(strip) * strip,
                                     int first_column) {
    CLT_AS_WRITTEN
    for (int place = 0; place < band->count; place += CLT_VECTOR_LANES) {
        const CLT_VECTOR state_factors = CLT_WIDE_FN(load_vector)(band->state_factors + place);
        const CLT_VECTOR block_factors = CLT_WIDE_FN(load_vector)(band->block_factors + place);
        CLT_GLOBAL CLT_WIDE *totals = band->totals + first_column * band->stride + place;
        CLT_GLOBAL const CLT_WIDE *chains = strip->totals + place;
        CLT_AS_WRITTEN
        for (int row = strip->rows; row > 0;
             row--, totals += band->stride, chains += band->stride) {
            const CLT_VECTOR added = CLT_WIDE_FN(load_vector)(chains) * block_factors;
            const CLT_VECTOR kept = CLT_WIDE_FN(load_vector)(totals);
            CLT_WIDE_FN(store_vector)(totals, CLT_WIDE_FN(vector_fma)(kept, state_factors, added));
        }
    }
}

CLT_CALLED void CLT_FN(add_values_to_band)(const CLT_FN(band_piece) *piece, int number,
                                           clt_key_block whole, const CLT_FN(matrix) *upcoming) {
    const clt_attention *attention = &piece->plan->attention;
    const CLT_FN(band) band = CLT_FN(find_band)(piece, number);
    const clt_key_block block = CLT_FN(seen_by_band)(attention, &band, whole);
    const bool hides_keys = CLT_FN(hides_keys)(attention, &band, block);
    CLT_WIDE_FN(strip)
    strip = {.right = band.scores,
             .totals = piece->scratch + piece->plan->chains,
             .left_stride = CLT_ATTENTION_BLOCK,
             .right_stride = band.stride,
             .totals_stride = band.stride,
             .columns = band.count,
             .depth = block.count,
             .is_first = true};
    CLT_AS_WRITTEN
    for (int column = 0; block.count > 0 && column < attention->columns; column += strip.rows) {
        strip.rows = clt_rows_of_strip(attention->columns - column);
        strip.left = piece->scratch + column * strip.left_stride;
        CLT_FN(prefetch_rows)(upcoming, column, strip.rows);
        CLT_WIDE_FN(multiply_strip)(&strip);
        if (hides_keys)
            CLT_FN(repair_chains)(attention, &band, &strip, block.first);
        CLT_FN(merge_chains)(&band, &strip, column);
    }
}

/* Stores the results of the vector of queries at `place`, whose sums are now their reciprocals. */
CLT_INLINE void CLT_FN(store_lanes)(const clt_attention *attention, CLT_GLOBAL CLT_T *to,
                                    const CLT_FN(band) *band, int place) {
    const int queries = (int)clt_smaller(band->count - place, CLT_VECTOR_LANES);
    const CLT_VECTOR reciprocals = CLT_WIDE_FN(load_vector)(band->sums + place);
    CLT_GLOBAL const CLT_WIDE *totals = band->totals + place;
    clt_i64 column = 0;
    CLT_AS_WRITTEN
    for (; column + CLT_VECTOR_LANES <= attention->columns; column += CLT_VECTOR_LANES) {
        CLT_VECTOR square[CLT_VECTOR_LANES];
        CLT_UNROLL
        for (int i = 0; i < CLT_VECTOR_LANES; i++)
            square[i] = CLT_WIDE_FN(vector_fma)(
                CLT_WIDE_FN(load_vector)(totals + (column + i) * band->stride), reciprocals,
                CLT_WIDE_FN(broadcast)(0));
        CLT_WIDE_FN(transpose_square)(square);
        CLT_AS_WRITTEN
        for (int i = 0; i < queries; i++)
            CLT_FN(store_vector)(to + i * attention->out.row + column, square[i]);
    }
    CLT_AS_WRITTEN
    for (; column < attention->columns; column++) {
        CLT_AS_WRITTEN
        for (int i = 0; i < queries; i++)
            to[i * attention->out.row + column] = CLT_NARROW(CLT_WIDE_FN(weighted_mean)(
                totals[column * band->stride + i], band->sums[place + i]));
    }
}

CLT_INLINE void CLT_FN(finish_band)(const CLT_FN(band_piece) *piece, CLT_FN(band) band) {
    const clt_attention *attention = &piece->plan->attention;
    CLT_GLOBAL CLT_T *out = (CLT_GLOBAL CLT_T *)piece->at.out + piece->head.out;
    CLT_AS_WRITTEN
    for (int place = 0; place < band.count; place += CLT_VECTOR_LANES) {
        CLT_GLOBAL CLT_WIDE *sums = band.sums + place;
        CLT_IN_VECTORS
        for (int lane = 0; lane < CLT_VECTOR_LANES; lane++)
            sums[lane] = CLT_WIDE_FN(reciprocal_of_sum)(sums[lane]);
        CLT_GLOBAL CLT_T *to = out + (band.first_query + place) * attention->out.row;
        CLT_FN(store_lanes)(attention, to, &band, place);
    }
}

/* The values take the keys' place in the scratch. The last band sees every block, so it is the one
 * that asks for what will be packed next. */
CLT_INLINE void CLT_FN(attend_to_block)(const CLT_FN(band_piece) *piece, clt_key_block block,
                                        clt_key_block next) {
    const clt_attention *attention = &piece->plan->attention;
    const CLT_FN(matrix) keys = CLT_FN(keys_of_block)(attention, piece->at, &piece->head, block);
    const CLT_FN(matrix) values =
        CLT_FN(values_of_block)(attention, piece->at, &piece->head, block);
    const CLT_FN(matrix) next_keys =
        CLT_FN(keys_of_block)(attention, piece->at, &piece->head, next);
    const CLT_FN(matrix) nothing = {0};
    const int last = piece->band_count - 1;
    CLT_FN(pack_matrix)(piece->scratch, piece->plan->key_stride, &keys);
    CLT_AS_WRITTEN
    for (int band = 0; band <= last; band++)
        CLT_FN(weigh_band)(piece, band, block, band == last ? &values : &nothing);
    CLT_FN(pack_transposed)(piece->scratch, CLT_ATTENTION_BLOCK, values);
    CLT_AS_WRITTEN
    for (int band = last; band >= 0; band--)
        CLT_FN(add_values_to_band)(piece, band, block, band == last ? &next_keys : &nothing);
}

CLT_FORM(CLT_FN(attention_bands_cpu), clt_attention_operands, clt_attention_bands, plan) {
    const clt_attention *attention = &plan->attention;
    /* Under a causal mask a later piece is more work, so early and late ones take turns. */
    const clt_i64 turn = clt_take_digit(&number, plan->pieces);
    const clt_i64 first = (turn % 2 ? plan->pieces - 1 - turn / 2 : turn / 2) * plan->piece_queries;
    const clt_i64 count = clt_smaller(attention->queries - first, plan->piece_queries);
    const CLT_FN(band_piece) piece = {plan,
                                      at,
                                      clt_find_head(attention, number),
                                      first,
                                      first + count,
                                      (int)clt_divide_up(count, plan->band_queries),
                                      (CLT_GLOBAL CLT_WIDE *)scratch};
    CLT_AS_WRITTEN
    for (int band = 0; band < piece.band_count; band++)
        CLT_FN(start_band)(&piece, CLT_FN(find_band)(&piece, band));
    const clt_i64 end = clt_end_of_keys(attention, 0, piece.end_query - 1);
    CLT_AS_WRITTEN
    for (clt_i64 key = 0; key < end; key += CLT_ATTENTION_BLOCK) {
        const clt_key_block block = clt_block_of_keys(key, end);
        CLT_FN(attend_to_block)(&piece, block, clt_block_of_keys(key + block.count, end));
    }
    CLT_AS_WRITTEN
    for (int band = 0; band < piece.band_count; band++)
        CLT_FN(finish_band)(&piece, CLT_FN(find_band)(&piece, band));
    return 0;
}
