/* Attention: each query's result is a mean of the values, weighted by the softmax of its scores.
 *
 * Every form keeps this order, in the wide type:
 *  1. A score is one chain of fma along the head, from +0. One more fma scales it and adds the
 *     mask's bias.
 *  2. The keys are cut into blocks of CLT_ATTENTION_BLOCK. A block has its own peak, which is its
 *     highest score, and a key's weight is exp(score - peak). The weights are added up in order.
 *     The weighted values are one chain of fma for each column.
 *  3. A query's state is a peak, a sum of weights and a total for each column. The blocks are
 *     merged into it in order, and each merge brings both sides to the higher peak.
 *  4. The totals are multiplied by the reciprocal of the sum.
 * A key that a causal mask hides has no part in any of this. No block depends on another, so a GPU
 * can do a few queries' blocks side by side, and merge their states afterwards. */
#ifndef CLT_ATTENTION_ATTENTION_H
#define CLT_ATTENTION_ATTENTION_H

#include "kernels/base/form.h"
#include "kernels/base/indexing.h"
#include "kernels/maths/wide.h"

#define CLT_ATTENTION_BLOCK 64
#define CLT_ATTENTION_BATCH_DIMS 3 /* the last counts the heads */

/* A state in memory is its totals, and then these. */
enum { CLT_STATE_PEAK, CLT_STATE_SUM, CLT_STATE_EXTRAS };

/* What the mask's elements are. */
enum { CLT_NO_MASK, CLT_BOOL_MASK, CLT_NARROW_MASK, CLT_WIDE_MASK };

typedef struct {
    CLT_GLOBAL void *out; /* the results, or else states of the wide type */
    CLT_GLOBAL const void *query, *key, *value, *mask;
    CLT_GLOBAL const void *earlier_states;
} clt_attention_operands;

typedef struct {
    clt_i64 batch[CLT_ATTENTION_BATCH_DIMS];
    clt_i64 row, column;
} clt_head_strides;

typedef struct {
    clt_i64 batch[CLT_ATTENTION_BATCH_DIMS];
    clt_i64 queries, keys;
    clt_i64 depth, columns;         /* the lengths of a key and of a value */
    clt_i64 key_group, value_group; /* how many heads share one head of each */
    clt_head_strides out;           /* its rows are dense */
    clt_head_strides query, key, value, mask;
    clt_i64 mask_kind, is_causal;
    clt_u64 scale_bits;
    /* A launch has `parts` runs of part_keys keys, which start at first_key. Both numbers of keys
     * are whole blocks. Each part first merges the earlier states of its query, in order. States
     * are dense, by part, head and query. */
    clt_i64 first_key, part_keys, parts;
    clt_i64 earlier_parts, writes_states;
} clt_attention;

/* One head's place in each operand. */
typedef struct {
    clt_i64 out, query, key, value, mask;
    clt_i64 first_row; /* among the queries of all heads */
} clt_head;

CLT_INLINE clt_i64 clt_count_heads(const clt_attention *attention) {
    return attention->batch[0] * attention->batch[1] * attention->batch[2];
}

CLT_INLINE clt_i64 clt_offset_of_head(const clt_head_strides *strides, clt_i64 outer, clt_i64 inner,
                                      clt_i64 head) {
    return outer * strides->batch[0] + inner * strides->batch[1] + head * strides->batch[2];
}

CLT_INLINE clt_head clt_find_head(const clt_attention *attention, clt_i64 number) {
    clt_i64 outer = number;
    const clt_i64 head = clt_take_digit(&outer, attention->batch[2]);
    const clt_i64 inner = clt_take_digit(&outer, attention->batch[1]);
    const clt_i64 key_head = clt_quotient(head, attention->key_group);
    const clt_i64 value_head = clt_quotient(head, attention->value_group);
    const clt_head found = {clt_offset_of_head(&attention->out, outer, inner, head),
                            clt_offset_of_head(&attention->query, outer, inner, head),
                            clt_offset_of_head(&attention->key, outer, inner, key_head),
                            clt_offset_of_head(&attention->value, outer, inner, value_head),
                            clt_offset_of_head(&attention->mask, outer, inner, head),
                            number * attention->queries};
    return found;
}

CLT_INLINE clt_i64 clt_first_key_of_part(const clt_attention *attention, clt_i64 part) {
    return attention->first_key + part * attention->part_keys;
}

/* The end of the keys that a query sees in a part. */
CLT_INLINE clt_i64 clt_end_of_keys(const clt_attention *attention, clt_i64 part, clt_i64 query) {
    const clt_i64 end = clt_smaller(clt_first_key_of_part(attention, part + 1), attention->keys);
    return attention->is_causal ? clt_smaller(end, query + 1) : end;
}

CLT_INLINE clt_i64 clt_place_of_state(const clt_attention *attention, clt_i64 part, clt_i64 row) {
    return (part * clt_count_heads(attention) * attention->queries + row) *
           (attention->columns + CLT_STATE_EXTRAS);
}

#define CLT_TAG f32
#include "kernels/attention/weights_of.h"
#undef CLT_TAG

#if CLT_HAS_FLOAT64
#define CLT_TAG f64
#include "kernels/attention/weights_of.h"
#undef CLT_TAG
#endif

#endif
