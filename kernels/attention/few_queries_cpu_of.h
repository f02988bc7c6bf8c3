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

CLT_INLINE void CLT_FN(multiply_queries)(const CLT_FN(few_queries) *own, CLT_FN(matrix) keys) {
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

CLT_INLINE void CLT_FN(add_values_to_queries)(const CLT_FN(few_queries) *own,
                                              const CLT_FN(matrix) *values) {
    const clt_attention_strips *plan = own->plan;
    CLT_WIDE_FN(strip)
    strip = {.left = own->scratch + plan->scores,
             .right = own->scratch,
             .totals = own->scratch + plan->chains,
             .left_stride = CLT_ATTENTION_BLOCK,
             .right_stride = plan->value_stride,
             .totals_stride = plan->value_stride,
             .rows = own->count,
             .columns = values->columns,
             .depth = values->rows,
             .is_first = true};
    if (sizeof(CLT_T) == sizeof(CLT_WIDE) && values->column_stride == 1 &&
        values->columns % CLT_VECTOR_LANES == 0) {
        strip.right = (CLT_GLOBAL const CLT_WIDE *)values->start;
        strip.right_stride = values->row_stride;
    } else {
        CLT_FN(pack_matrix)(own->scratch, plan->value_stride, values);
    }
    CLT_WIDE_FN(multiply_strip)(&strip);
    CLT_AS_WRITTEN
    for (int query = 0; query < own->count; query++) {
        const CLT_WIDE_FN(merger) merger = own->mergers[query];
        CLT_GLOBAL CLT_WIDE *totals = own->scratch + plan->totals + query * plan->value_stride;
        CLT_GLOBAL const CLT_WIDE *chains = strip.totals + query * plan->value_stride;
        CLT_IN_VECTORS
        for (int column = 0; column < strip.columns; column++)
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
        const CLT_FN(matrix) values = CLT_FN(values_of_block)(attention, at, &own.head, block);
        CLT_FN(multiply_queries)(&own, CLT_FN(keys_of_block)(attention, at, &own.head, block));
        CLT_AS_WRITTEN
        for (int query = 0; query < own.count; query++)
            CLT_FN(weigh_query)(&own, query, block);
        CLT_FN(add_values_to_queries)(&own, &values);
    }
    CLT_AS_WRITTEN
    for (int query = 0; query < own.count; query++)
        CLT_FN(finish_query)(&own, query);
    return 0;
}
