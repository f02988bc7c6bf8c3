/* Template: the arithmetic of a softmax that is made a block at a time. attention.h includes it. */

/* The peak of no scores is finite, so that taking it from a score of -inf gives no NaN. */
CLT_INLINE CLT_T CLT_FN(lowest_peak)(void) {
    const CLT_T infinity = INFINITY;
    return CLT_FN(from_bits)(CLT_FN(bits_of)(-infinity) - 1);
}

/* It passes over a score of NaN, whose weight spoils the sum all the same. */
CLT_INLINE CLT_T CLT_FN(higher_peak)(CLT_T peak, CLT_T score) {
    return score > peak ? score : peak;
}

/* exp(score - peak), for a score up to the peak. It is 0 where that is well below the normal
 * numbers, which saves steps, and keeps denormals out of the products. */
CLT_INLINE CLT_T CLT_FN(weight_of)(CLT_T score, CLT_T peak) {
    const CLT_T vanishing = CLT_OPAQUE(sizeof(CLT_T) == 4 ? -88 : -709);
    CLT_T scale;
    const CLT_T fraction = CLT_FN(exp_fraction)(CLT_FN(at_least)(score - peak, vanishing), &scale);
    return CLT_FN(fma)(fraction, scale, scale);
}

/* The peak of a state and a block together, and what each of the two is multiplied by. */
typedef struct {
    CLT_T peak, state_factor, block_factor;
} CLT_FN(merger);

CLT_INLINE CLT_FN(merger) CLT_FN(find_merger)(CLT_T state_peak, CLT_T block_peak) {
    const CLT_T peak = CLT_FN(higher_peak)(state_peak, block_peak);
    const CLT_FN(merger) merger = {peak, CLT_FN(weight_of)(state_peak, peak),
                                   CLT_FN(weight_of)(block_peak, peak)};
    return merger;
}

CLT_INLINE CLT_T CLT_FN(merged)(CLT_FN(merger) merger, CLT_T of_state, CLT_T of_block) {
    return CLT_FN(fma)(of_state, merger.state_factor, of_block * merger.block_factor);
}

/* A query that sees no key has a sum of 0, and its totals stay as they are. */
CLT_INLINE CLT_T CLT_FN(reciprocal_of_sum)(CLT_T sum) {
    return CLT_FN(divide)(1, sum == 0 ? 1 : sum);
}

/* A form may multiply a hidden value by a weight of 0, which can change the sign of a total of 0.
 * Adding +0 leaves no trace of that. */
CLT_INLINE CLT_T CLT_FN(weighted_mean)(CLT_T total, CLT_T reciprocal) {
    return CLT_FN(fma)(total, reciprocal, 0);
}
