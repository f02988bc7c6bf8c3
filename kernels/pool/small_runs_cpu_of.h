/* Template: the runs of small_max_pool_cpu.h, in vectors of CLT_VECTOR_LENGTH floats, which is 4
 * or 8. They are spelled out because no compiler vectorises all of these loops well. */
#define CLT_FLOATS CLT_FN(floats)
#define CLT_MASKS CLT_FN(masks)
typedef float CLT_FLOATS __attribute__((vector_size(4 * CLT_VECTOR_LENGTH), aligned(1), may_alias));
typedef clt_i32 CLT_MASKS __attribute__((vector_size(4 * CLT_VECTOR_LENGTH)));
typedef clt_i64 CLT_FN(longs)
    __attribute__((vector_size(8 * CLT_VECTOR_LENGTH), aligned(1), may_alias));

/* CLT_ALTERNATE takes every other element of a and b, from element i on, in the order that one
 * shuffle instruction gives. CLT_IN_ORDER puts such a vector back in order, once for each
 * result. */
#if CLT_VECTOR_LENGTH == 4
#define CLT_ALTERNATE(a, b, i) \
    { (a)[i], (a)[(i) + 2], (b)[i], (b)[(i) + 2] }
#define CLT_IN_ORDER(v) (v)
#define CLT_COUNTING \
    { 0, 1, 2, 3 }
#define CLT_ALL(x) \
    { x, x, x, x }
#else
#define CLT_ALTERNATE(a, b, i)                                                                \
    {                                                                                         \
        (a)[i], (a)[(i) + 2], (b)[i], (b)[(i) + 2], (a)[(i) + 4], (a)[(i) + 6], (b)[(i) + 4], \
            (b)[(i) + 6]                                                                      \
    }
#define CLT_IN_ORDER(v) \
    { (v)[0], (v)[1], (v)[4], (v)[5], (v)[2], (v)[3], (v)[6], (v)[7] }
#define CLT_COUNTING \
    { 0, 1, 2, 3, 4, 5, 6, 7 }
#define CLT_ALL(x) \
    { x, x, x, x, x, x, x, x }
#endif

CLT_INLINE CLT_MASKS CLT_FN(select)(CLT_MASKS mask, CLT_MASKS a, CLT_MASKS b) {
    return (mask & a) | (~mask & b);
}

/* CLT_LATER_MAX keeps `best` unless `tap` is greater, so it ignores a tap that is NaN.
 * CLT_EITHER_NAN gives a mask that is all ones where either argument is NaN. */
#if defined(__x86_64__) && !defined(__clang__)
#define CLT_LATER_MAX(best, tap) CLT_PASTE(CLT_INTRINSIC_, CLT_TAG)(max_ps)(tap, best)
#define CLT_EITHER_NAN(a, b) ((CLT_MASKS)CLT_PASTE(CLT_UNORDERED_, CLT_TAG)(a, b))
#define CLT_INTRINSIC_x4(name) _mm_##name
#define CLT_INTRINSIC_x8(name) _mm256_##name
#define CLT_UNORDERED_x4 _mm_cmpunord_ps
#define CLT_UNORDERED_x8(a, b) _mm256_cmp_ps(a, b, _CMP_UNORD_Q)
#else
#define CLT_LATER_MAX(best, tap) \
    ((CLT_FLOATS)CLT_FN(select)((tap) > (best), (CLT_MASKS)(tap), (CLT_MASKS)(best)))
#define CLT_EITHER_NAN(a, b) (((a) != (a)) | ((b) != (b)))
#endif

/* Loads the same tap of as many windows as a vector holds, from window number `first` on. `lines`
 * points to the taps that the run's first window has in one input row. */
CLT_INLINE CLT_FLOATS CLT_FN(small_tap)(CLT_GLOBAL const float *const lines[3], clt_i64 first,
                                        int tap, int step) {
    if (step == 0)
        return (CLT_FLOATS)CLT_ALL(*lines[tap]);
    if (step == 1)
        return *(CLT_GLOBAL const CLT_FLOATS *)(lines[tap] + first);
    CLT_GLOBAL const CLT_FLOATS *pair =
        (CLT_GLOBAL const CLT_FLOATS *)(lines[0] + 2 * first + tap / 2);
    const CLT_FLOATS a = pair[0];
    const CLT_FLOATS b = pair[1];
    const CLT_FLOATS even = CLT_ALTERNATE(a, b, 0);
    const CLT_FLOATS odd = CLT_ALTERNATE(a, b, 1);
    return tap ? odd : even;
}

/* Computes one vector of outputs. A float whose bits are all ones is a NaN, so an OR with a mask of
 * NaNs makes those outputs NaN. */
CLT_INLINE void CLT_FN(small_vector)(const clt_row_run *row_run, clt_i64 first,
                                     clt_small_loop loop) {
    const int count = loop.rows * loop.columns;
    CLT_FLOATS best = CLT_FN(small_tap)(row_run->lines[0], first, 0, loop.step);
    CLT_FLOATS previous_tap = best;
    CLT_MASKS nans = CLT_ALL(0);
    CLT_MASKS index = CLT_ALL(row_run->tap_indices[0][0]);
    CLT_UNROLL
    for (int number = 1; number < count; number++) {
        const int h = number / loop.columns;
        const int w = number % loop.columns;
        const CLT_FLOATS tap = CLT_FN(small_tap)(row_run->lines[h], first, w, loop.step);
        if (loop.indexed) {
            const CLT_MASKS is_nan = CLT_EITHER_NAN(tap, tap);
            index = CLT_FN(select)((tap > best) | is_nan,
                                   (CLT_MASKS)CLT_ALL(row_run->tap_indices[h][w]), index);
            best = (CLT_FLOATS)((CLT_MASKS)CLT_LATER_MAX(best, tap) | is_nan);
            continue;
        }
        best = CLT_LATER_MAX(best, tap);
        /* One comparison tests two taps for NaN, so it is made at every other tap, ending with the
         * last. */
        if ((count - number) % 2)
            nans |= CLT_EITHER_NAN(previous_tap, tap);
        previous_tap = tap;
    }
    best = (CLT_FLOATS)((CLT_MASKS)best | nans);
    if (loop.step == 0) {
        *row_run->values = best[0];
        if (loop.indexed)
            *row_run->indices = index[0];
        return;
    }
    const CLT_FLOATS ordered = CLT_IN_ORDER(best);
    const CLT_MASKS ordered_index = CLT_IN_ORDER(index);
    const CLT_MASKS counting = CLT_COUNTING;
    *(CLT_GLOBAL CLT_FLOATS *)(row_run->values + first) = loop.step == 2 ? ordered : best;
    if (loop.indexed)
        *(CLT_GLOBAL CLT_FN(longs) *)(row_run->indices + first) =
            __builtin_convertvector((loop.step == 2 ? ordered_index : index) +
                                        (counting + (clt_i32)first) * row_run->index_step,
                                    CLT_FN(longs));
}

/* Computes the same run in each row. A run's last vector overlaps the one before it, so that no
 * scalar loop is needed. */
CLT_INLINE void CLT_FN(small_runs)(clt_pool_operands at, CLT_GLOBAL const clt_small_row *rows,
                                   clt_i64 count, clt_small_run run, clt_small_loop loop) {
    const clt_i64 last = run.count - CLT_VECTOR_LENGTH;
    /* The top row of three is usually cached, since the row of outputs above has read it. A run of
     * one output prefetches nothing. */
    const int first_prefetched_row = loop.rows == 3 ? 1 : 0;
    const int end_of_prefetched_rows = loop.step != 0 ? loop.rows : 0;
    CLT_AS_WRITTEN
    for (CLT_GLOBAL const clt_small_row *row = rows; row < rows + count; row++) {
        const clt_row_run row_run = clt_find_row_run(at, row, &run, loop.indexed);
        CLT_AS_WRITTEN
        for (clt_i64 next = 0; next < (loop.step ? run.count : 1); next += CLT_VECTOR_LENGTH) {
            const clt_i64 first = clt_smaller(next, last);
            CLT_UNROLL
            for (int h = first_prefetched_row; h < end_of_prefetched_rows; h++)
                clt_prefetch(
                    (size_t)(row_run.lines[h][0] + loop.step * first) + 2 * CLT_PREFETCH_BYTES, 1);
            CLT_FN(small_vector)(&row_run, first, loop);
        }
    }
}

#undef CLT_FLOATS
#undef CLT_MASKS
#undef CLT_ALTERNATE
#undef CLT_IN_ORDER
#undef CLT_COUNTING
#undef CLT_ALL
