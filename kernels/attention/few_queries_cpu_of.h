/* Template: attention on a CPU, for too few queries to fill a vector, as in a step of decoding. An
 * item is one strip of a head's queries. Vectors run across the keys, and then along the values. */
#include "kernels/attention/blocks_cpu_of.h"

typedef struct {
    const clt_attention_strips *plan;
    clt_attention_operands at;
    clt_head head;
    clt_i64 first_query;
    int count;
    CLT_GLOBAL CLT_WIDE *scratch;
    CLT_WIDE_FN(merger) mergers[CLT_FEW_QUERIES]; /* of the latest block */
    CLT_WIDE sums[CLT_FEW_QUERIES];
} CLT_FN(few_queries);

CLT_INLINE void CLT_FN(start_queries)(CLT_FN(few_queries) *own) {
    const clt_attention_strips *plan = own->plan;
    const CLT_FN(matrix) queries =
        CLT_FN(rows_of_head)(own->at.query, &plan->attention.query, own->head.query,
                             own->first_query, own->count, plan->attention.depth);
    CLT_FN(pack_matrix)(own->scratch + plan->queries, plan->query_stride, &queries);
    CLT_AS_WRITTEN
    for (int query = 0; query < own->count; query++) {
        own->mergers[query].peak = CLT_WIDE_FN(lowest_peak)();
        own->sums[query] = 0;
    }
    CLT_AS_WRITTEN
    for (clt_i64 i = 0; i < own->count * plan->value_stride; i += CLT_VECTOR_LANES)
        CLT_WIDE_FN(store_vector)(own->scratch + plan->totals + i, CLT_WIDE_FN(broadcast)(0));
}

CLT_INLINE bool CLT_FN(has_whole_vectors)(const CLT_FN(matrix) *matrix) {
    return matrix->column_stride == 1 && matrix->columns % CLT_VECTOR_LANES == 0;
}

/* Asks for the same place in the next block, so that memory is busy all the time. */
CLT_INLINE CLT_VECTOR CLT_FN(stream_vector)(CLT_GLOBAL const CLT_T *from, clt_i64 row_stride) {
    clt_prefetch_for_later((size_t)from + CLT_ATTENTION_BLOCK * row_stride * sizeof(CLT_T));
    return CLT_FN(load_vector)(from);
}

/* Takes the chains of a vector of keys on through a vector's length of the depth. */
CLT_INLINE void CLT_FN(multiply_by_square)(const CLT_FN(few_queries) *own,
                                           const CLT_FN(matrix) *keys, int key, int first) {
    const clt_i64 stride = keys->row_stride;
    CLT_GLOBAL const CLT_T *from = keys->start + key * stride + first;
    CLT_VECTOR square[CLT_VECTOR_LANES];
    CLT_UNROLL
    for (int i = 0; i < CLT_VECTOR_LANES; i++, from += stride) {
        CLT_HIDE(from);
        square[i] = CLT_FN(stream_vector)(from, stride);
    }
    CLT_WIDE_FN(transpose_square)(square);
    CLT_GLOBAL const CLT_WIDE *query = own->scratch + own->plan->queries + first;
    CLT_GLOBAL CLT_WIDE *products = own->scratch + own->plan->scores + key;
    CLT_AS_WRITTEN
    for (int rest = own->count; rest > 0; rest--) {
        CLT_VECTOR chain = first ? CLT_WIDE_FN(load_vector)(products) : CLT_WIDE_FN(broadcast)(0);
        CLT_UNROLL
        for (int i = 0; i < CLT_VECTOR_LANES; i++)
            chain = CLT_WIDE_FN(vector_fma)(CLT_WIDE_FN(broadcast)(query[i]), square[i], chain);
        CLT_WIDE_FN(store_vector)(products, chain);
        query += own->plan->query_stride;
        products += CLT_ATTENTION_BLOCK;
    }
}

CLT_INLINE void CLT_FN(multiply_by_packed_keys)(const CLT_FN(few_queries) *own,
                                                CLT_FN(matrix) keys) {
    const clt_attention_strips *plan = own->plan;
    CLT_FN(pack_transposed)(own->scratch, CLT_ATTENTION_BLOCK, keys);
    const CLT_WIDE_FN(strip) strip = {.left = own->scratch + plan->queries,
                                      .right = own->scratch,
                                      .totals = own->scratch + plan->scores,
                                      .left_stride = plan->query_stride,
                                      .right_stride = CLT_ATTENTION_BLOCK,
                                      .totals_stride = CLT_ATTENTION_BLOCK,
                                      .rows = own->count,
                                      .columns = keys.rows,
                                      .depth = keys.columns,
                                      .is_first = true};
    CLT_WIDE_FN(multiply_strip)(&strip);
}

CLT_INLINE void CLT_FN(multiply_queries)(const CLT_FN(few_queries) *own, CLT_FN(matrix) keys) {
    if (!CLT_FN(has_whole_vectors)(&keys) || keys.rows % CLT_VECTOR_LANES != 0) {
        CLT_FN(multiply_by_packed_keys)(own, keys);
        return;
    }
    CLT_AS_WRITTEN
    for (int first = 0; first < keys.columns; first += CLT_VECTOR_LANES) {
        CLT_AS_WRITTEN
        for (int key = 0; key < keys.rows; key += CLT_VECTOR_LANES)
            CLT_FN(multiply_by_square)(own, &keys, key, first);
    }
}

/* Turns a query's products into weights, and merges their sum. */
CLT_INLINE void CLT_FN(weigh_query)(CLT_FN(few_queries) *own, clt_i64 query, clt_key_block block) {
    const clt_attention *attention = &own->plan->attention;
    CLT_GLOBAL CLT_WIDE *scores = own->scratch + own->plan->scores + query * CLT_ATTENTION_BLOCK;
    CLT_GLOBAL CLT_WIDE *biases = own->scratch + own->plan->biases;
    const clt_i64 start = own->head.mask + (own->first_query + query) * attention->mask.row;
    CLT_FN(load_biases)(biases, attention, own->at.mask, start, block);
    const CLT_WIDE scale = CLT_FN(scale_of)(attention);
    CLT_IN_VECTORS
    for (int key = 0; key < block.count; key++)
        scores[key] = CLT_FN(score_of)(scores[key], scale, biases[key]);
    CLT_WIDE peak = CLT_WIDE_FN(lowest_peak)();
    CLT_AS_WRITTEN
    for (int key = 0; key < block.count; key++)
        peak = CLT_WIDE_FN(higher_peak)(peak, scores[key]);
    CLT_IN_VECTORS
    for (int key = 0; key < block.count; key++)
        scores[key] = CLT_WIDE_FN(weight_of)(scores[key], peak);
    CLT_WIDE sum = 0;
    CLT_AS_WRITTEN
    for (int key = 0; key < block.count; key++)
        sum += scores[key];
    own->mergers[query] = CLT_WIDE_FN(find_merger)(own->mergers[query].peak, peak);
    own->sums[query] = CLT_WIDE_FN(merged)(own->mergers[query], own->sums[query], sum);
}

/* One query's chains for a few vectors of columns. `vectors` is a constant. */
CLT_INLINE void CLT_FN(weigh_columns)(CLT_GLOBAL CLT_WIDE *to, CLT_GLOBAL const CLT_WIDE *weights,
                                      CLT_FN(matrix) values, int column, int vectors) {
    CLT_VECTOR chains[CLT_VALUE_VECTORS];
    EACH_BELOW (i, vectors, CLT_VALUE_VECTORS)
        chains[i] = CLT_WIDE_FN(broadcast)(0);
    CLT_GLOBAL const CLT_T *from = values.start + column;
    CLT_AS_WRITTEN
    for (int key = 0; key < values.rows; key++, from += values.row_stride) {
        const CLT_VECTOR weight = CLT_WIDE_FN(broadcast)(weights[key]);
        EACH_BELOW (i, vectors, CLT_VALUE_VECTORS) {
            const CLT_VECTOR value =
                CLT_FN(stream_vector)(from + i * CLT_VECTOR_LANES, values.row_stride);
            chains[i] = CLT_WIDE_FN(vector_fma)(weight, value, chains[i]);
        }
    }
    EACH_BELOW (i, vectors, CLT_VALUE_VECTORS)
        CLT_WIDE_FN(store_vector)(to + column + i * CLT_VECTOR_LANES, chains[i]);
}

CLT_INLINE void CLT_FN(weigh_values_in_place)(CLT_GLOBAL CLT_WIDE *to,
                                              CLT_GLOBAL const CLT_WIDE *weights,
                                              CLT_FN(matrix) values) {
    enum { WIDE = CLT_VALUE_VECTORS * CLT_VECTOR_LANES };
    int column = 0;
    CLT_AS_WRITTEN
    for (; column + WIDE <= values.columns; column += WIDE)
        CLT_FN(weigh_columns)(to, weights, values, column, CLT_VALUE_VECTORS);
    if (column + WIDE / 2 <= values.columns) {
        CLT_FN(weigh_columns)(to, weights, values, column, CLT_VALUE_VECTORS / 2);
        column += WIDE / 2;
    }
    CLT_AS_WRITTEN
    for (; column < values.columns; column += CLT_VECTOR_LANES)
        CLT_FN(weigh_columns)(to, weights, values, column, 1);
}

CLT_INLINE void CLT_FN(weigh_packed_values)(const CLT_FN(few_queries) *own,
                                            const CLT_FN(matrix) *values) {
    const clt_attention_strips *plan = own->plan;
    CLT_FN(pack_matrix)(own->scratch, plan->value_stride, values);
    const CLT_WIDE_FN(strip) strip = {.left = own->scratch + plan->scores,
                                      .right = own->scratch,
                                      .totals = own->scratch + plan->chains,
                                      .left_stride = CLT_ATTENTION_BLOCK,
                                      .right_stride = plan->value_stride,
                                      .totals_stride = plan->value_stride,
                                      .rows = own->count,
                                      .columns = values->columns,
                                      .depth = values->rows,
                                      .is_first = true};
    CLT_WIDE_FN(multiply_strip)(&strip);
}

CLT_INLINE void CLT_FN(add_values_to_queries)(const CLT_FN(few_queries) *own,
                                              CLT_FN(matrix) values) {
    const clt_attention_strips *plan = own->plan;
    const bool is_in_place = CLT_FN(has_whole_vectors)(&values);
    if (!is_in_place)
        CLT_FN(weigh_packed_values)(own, &values);
    CLT_AS_WRITTEN
    for (clt_i64 query = 0; query < own->count; query++) {
        CLT_GLOBAL CLT_WIDE *totals = own->scratch + plan->totals + query * plan->value_stride;
        CLT_GLOBAL CLT_WIDE *chains = own->scratch + plan->chains + query * plan->value_stride;
        CLT_GLOBAL const CLT_WIDE *weights =
            own->scratch + plan->scores + query * CLT_ATTENTION_BLOCK;
        if (is_in_place)
            CLT_FN(weigh_values_in_place)(chains, weights, values);
        const CLT_WIDE_FN(merger) merger = own->mergers[query];
        CLT_IN_VECTORS
        for (int column = 0; column < values.columns; column++)
            totals[column] = CLT_WIDE_FN(merged)(merger, totals[column], chains[column]);
    }
}

CLT_INLINE void CLT_FN(finish_query)(const CLT_FN(few_queries) *own, int query) {
    const clt_attention_strips *plan = own->plan;
    CLT_GLOBAL CLT_T *to = (CLT_GLOBAL CLT_T *)own->at.out + own->head.out +
                           (own->first_query + query) * plan->attention.out.row;
    CLT_GLOBAL const CLT_WIDE *totals = own->scratch + plan->totals + query * plan->value_stride;
    const CLT_WIDE reciprocal = CLT_WIDE_FN(reciprocal_of_sum)(own->sums[query]);
    const int columns = (int)plan->attention.columns;
    CLT_IN_VECTORS
    for (int column = 0; column < columns; column++)
        to[column] = CLT_NARROW(CLT_WIDE_FN(weighted_mean)(totals[column], reciprocal));
}

CLT_FORM(CLT_FN(few_queries_cpu), clt_attention_operands, clt_attention_strips, plan) {
    const clt_attention *attention = &plan->attention;
    CLT_FN(few_queries) own;
    own.plan = plan;
    own.at = at;
    own.first_query = clt_take_digit(&number, plan->pieces) * CLT_FEW_QUERIES;
    own.count = (int)clt_smaller(attention->queries - own.first_query, CLT_FEW_QUERIES);
    own.head = clt_find_head(attention, number);
    own.scratch = (CLT_GLOBAL CLT_WIDE *)scratch;
    CLT_FN(start_queries)(&own);
    CLT_AS_WRITTEN
    for (clt_i64 key = 0; key < attention->keys; key += CLT_ATTENTION_BLOCK) {
        const clt_key_block block = clt_block_of_keys(key, attention->keys);
        CLT_FN(multiply_queries)(&own, CLT_FN(keys_of_block)(attention, at, &own.head, block));
        CLT_AS_WRITTEN
        for (int query = 0; query < own.count; query++)
            CLT_FN(weigh_query)(&own, query, block);
        CLT_FN(add_values_to_queries)(&own,
                                      CLT_FN(values_of_block)(attention, at, &own.head, block));
    }
    CLT_AS_WRITTEN
    for (int query = 0; query < own.count; query++)
        CLT_FN(finish_query)(&own, query);
    return 0;
}
