/* Template: the reference form of attention. An item is some columns of one query, in one part. */
#include "kernels/attention/pieces.h"
#include "kernels/attention/scores_of.h"

typedef struct {
    clt_head head;
    clt_i64 query, first_column;
    int columns;
    CLT_WIDE peak, sum;
    CLT_WIDE totals[CLT_REFERENCE_COLUMNS];
} CLT_FN(query_state);

CLT_INLINE CLT_WIDE CLT_FN(find_score)(const clt_attention *attention, clt_attention_operands at,
                                       const CLT_FN(query_state) *state, clt_i64 key) {
    CLT_GLOBAL const CLT_T *asked = (CLT_GLOBAL const CLT_T *)at.query + state->head.query +
                                    state->query * attention->query.row;
    CLT_GLOBAL const CLT_T *offered =
        (CLT_GLOBAL const CLT_T *)at.key + state->head.key + key * attention->key.row;
    CLT_WIDE product = 0;
    CLT_AS_WRITTEN
    for (clt_i64 i = 0; i < attention->depth; i++)
        product = CLT_WIDE_FN(fma)(CLT_WIDEN(asked[i * attention->query.column]),
                                   CLT_WIDEN(offered[i * attention->key.column]), product);
    const clt_i64 place =
        state->head.mask + state->query * attention->mask.row + key * attention->mask.column;
    return CLT_FN(score_of)(product, CLT_FN(scale_of)(attention),
                            CLT_FN(mask_bias)(attention->mask_kind, at.mask, place));
}

CLT_INLINE CLT_WIDE_FN(merger)
    CLT_FN(merge_sum)(CLT_FN(query_state) *state, CLT_WIDE peak, CLT_WIDE sum) {
    const CLT_WIDE_FN(merger) merger = CLT_WIDE_FN(find_merger)(state->peak, peak);
    state->peak = merger.peak;
    state->sum = CLT_WIDE_FN(merged)(merger, state->sum, sum);
    return merger;
}

CLT_INLINE void CLT_FN(merge_block)(const clt_attention *attention, clt_attention_operands at,
                                    CLT_FN(query_state) *state, clt_i64 first_key, int keys) {
    CLT_WIDE weights[CLT_ATTENTION_BLOCK];
    CLT_WIDE peak = CLT_WIDE_FN(lowest_peak)();
    CLT_AS_WRITTEN
    for (int key = 0; key < keys; key++) {
        weights[key] = CLT_FN(find_score)(attention, at, state, first_key + key);
        peak = CLT_WIDE_FN(higher_peak)(peak, weights[key]);
    }
    CLT_WIDE sum = 0;
    CLT_AS_WRITTEN
    for (int key = 0; key < keys; key++) {
        weights[key] = CLT_WIDE_FN(weight_of)(weights[key], peak);
        sum += weights[key];
    }
    const CLT_WIDE_FN(merger) merger = CLT_FN(merge_sum)(state, peak, sum);
    CLT_AS_WRITTEN
    for (int i = 0; i < state->columns; i++) {
        CLT_GLOBAL const CLT_T *values = (CLT_GLOBAL const CLT_T *)at.value + state->head.value +
                                         (state->first_column + i) * attention->value.column;
        CLT_WIDE chain = 0;
        CLT_AS_WRITTEN
        for (int key = 0; key < keys; key++)
            chain = CLT_WIDE_FN(fma)(
                weights[key], CLT_WIDEN(values[(first_key + key) * attention->value.row]), chain);
        state->totals[i] = CLT_WIDE_FN(merged)(merger, state->totals[i], chain);
    }
}

CLT_INLINE void CLT_FN(merge_state)(const clt_attention *attention, CLT_FN(query_state) *state,
                                    CLT_GLOBAL const CLT_WIDE *earlier) {
    CLT_GLOBAL const CLT_WIDE *extras = earlier + attention->columns;
    const CLT_WIDE_FN(merger) merger =
        CLT_FN(merge_sum)(state, extras[CLT_STATE_PEAK], extras[CLT_STATE_SUM]);
    CLT_AS_WRITTEN
    for (int i = 0; i < state->columns; i++)
        state->totals[i] =
            CLT_WIDE_FN(merged)(merger, state->totals[i], earlier[state->first_column + i]);
}

CLT_INLINE void CLT_FN(store_state)(const clt_attention *attention, CLT_GLOBAL CLT_WIDE *to,
                                    const CLT_FN(query_state) *state) {
    CLT_AS_WRITTEN
    for (int i = 0; i < state->columns; i++)
        to[state->first_column + i] = state->totals[i];
    if (state->first_column == 0) {
        to[attention->columns + CLT_STATE_PEAK] = state->peak;
        to[attention->columns + CLT_STATE_SUM] = state->sum;
    }
}

CLT_INLINE void CLT_FN(store_means)(const clt_attention *attention, CLT_GLOBAL CLT_T *out,
                                    const CLT_FN(query_state) *state) {
    CLT_GLOBAL CLT_T *to =
        out + state->head.out + state->query * attention->out.row + state->first_column;
    const CLT_WIDE reciprocal = CLT_WIDE_FN(reciprocal_of_sum)(state->sum);
    CLT_AS_WRITTEN
    for (int i = 0; i < state->columns; i++)
        to[i] = CLT_NARROW(CLT_WIDE_FN(weighted_mean)(state->totals[i], reciprocal));
}

CLT_FORM(CLT_FN(attention_reference), clt_attention_operands, clt_attention, attention) {
    CLT_FN(query_state) state;
    const clt_i64 pieces = clt_divide_up(attention->columns, CLT_REFERENCE_COLUMNS);
    state.first_column = clt_take_digit(&number, pieces) * CLT_REFERENCE_COLUMNS;
    state.columns =
        (int)clt_smaller(attention->columns - state.first_column, CLT_REFERENCE_COLUMNS);
    state.query = clt_take_digit(&number, attention->queries);
    const clt_i64 part = clt_take_digit(&number, attention->parts);
    state.head = clt_find_head(attention, number);
    state.peak = CLT_WIDE_FN(lowest_peak)();
    state.sum = 0;
    for (int i = 0; i < state.columns; i++)
        state.totals[i] = 0;

    const clt_i64 row = state.head.first_row + state.query;
    CLT_GLOBAL const CLT_WIDE *states = (CLT_GLOBAL const CLT_WIDE *)at.earlier_states;
    for (clt_i64 earlier = 0; earlier < attention->earlier_parts; earlier++)
        CLT_FN(merge_state)(attention, &state,
                            states + clt_place_of_state(attention, earlier, row));
    const clt_i64 end = clt_end_of_keys(attention, part, state.query);
    for (clt_i64 key = clt_first_key_of_part(attention, part); key < end;
         key += CLT_ATTENTION_BLOCK) {
        const int keys = (int)clt_smaller(end - key, CLT_ATTENTION_BLOCK);
        CLT_FN(merge_block)(attention, at, &state, key, keys);
    }

    if (attention->writes_states) {
        CLT_GLOBAL CLT_WIDE *out = (CLT_GLOBAL CLT_WIDE *)at.out;
        CLT_FN(store_state)(attention, out + clt_place_of_state(attention, part, row), &state);
    } else {
        CLT_FN(store_means)(attention, (CLT_GLOBAL CLT_T *)at.out, &state);
    }
    return 0;
}
