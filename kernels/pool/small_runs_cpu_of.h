/* Template: the runs of small_max_pool_cpu.h, in vectors of CLT_VECTOR_LENGTH floats, which is 4
 * or 8. They are spelled out because no compiler vectorises all of these loops well. */
#define CLT_FLOATS CLT_FN(floats)
#define CLT_MASKS CLT_FN(masks)
typedef float CLT_FLOATS __attribute__((vector_size(4 * CLT_VECTOR_LENGTH), aligned(1), may_alias));
typedef clt_i32 CLT_MASKS __attribute__((vector_size(4 * CLT_VECTOR_LENGTH)));
typedef clt_i64 CLT_FN(longs)
    __attribute__((vector_size(8 * CLT_VECTOR_LENGTH), aligned(1), may_alias));

/* Every other element of a and b, in the order that one instruction gives, and the way back. */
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

CLT_INLINE CLT_MASKS CLT_FN(pick)(CLT_MASKS mask, CLT_MASKS a, CLT_MASKS b) {
    return (mask & a) | (~mask & b);
}

/* The first keeps best unless tap is greater. The second is set where either is NaN. */
#if defined(__x86_64__) && !defined(__clang__)
#define CLT_LATER_MAX(best, tap) CLT_PASTE(CLT_INTRINSIC_, CLT_TAG)(max_ps)(tap, best)
#define CLT_EITHER_NAN(a, b) ((CLT_MASKS)CLT_PASTE(CLT_UNORDERED_, CLT_TAG)(a, b))
#define CLT_INTRINSIC_x4(name) _mm_##name
#define CLT_INTRINSIC_x8(name) _mm256_##name
#define CLT_UNORDERED_x4 _mm_cmpunord_ps
#define CLT_UNORDERED_x8(a, b) _mm256_cmp_ps(a, b, _CMP_UNORD_Q)
#else
#define CLT_LATER_MAX(best, tap) \
    ((CLT_FLOATS)CLT_FN(pick)((tap) > (best), (CLT_MASKS)(tap), (CLT_MASKS)(best)))
#define CLT_EITHER_NAN(a, b) (((a) != (a)) | ((b) != (b)))
#endif

/* One tap of each window in a group. lines are that row's taps for the run's first window. */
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

CLT_INLINE void CLT_FN(small_group)(const clt_small_job *job, clt_i64 first, clt_small_loop loop) {
    const int count = loop.rows * loop.columns;
    CLT_FLOATS best = CLT_FN(small_tap)(job->lines[0], first, 0, loop.step);
    CLT_FLOATS before = best;
    CLT_MASKS nans = CLT_ALL(0);
    CLT_MASKS index = CLT_ALL(job->tap_indices[0][0]);
    CLT_UNROLL
    for (int number = 1; number < count; number++) {
        const int h = number / loop.columns;
        const int w = number % loop.columns;
        const CLT_FLOATS tap = CLT_FN(small_tap)(job->lines[h], first, w, loop.step);
        if (loop.indexed) {
            const CLT_MASKS is_nan = CLT_EITHER_NAN(tap, tap);
            index = CLT_FN(pick)((tap > best) | is_nan, (CLT_MASKS)CLT_ALL(job->tap_indices[h][w]),
                                 index);
            best = (CLT_FLOATS)((CLT_MASKS)CLT_LATER_MAX(best, tap) | is_nan);
            continue;
        }
        best = CLT_LATER_MAX(best, tap);
        if ((count - number) % 2)
            nans |= CLT_EITHER_NAN(before, tap);
        before = tap;
    }
    best = (CLT_FLOATS)((CLT_MASKS)best | nans);
    if (loop.step == 0) {
        *job->values = best[0];
        if (loop.indexed)
            *job->indices = index[0];
        return;
    }
    const CLT_FLOATS ordered = CLT_IN_ORDER(best);
    const CLT_MASKS ordered_index = CLT_IN_ORDER(index);
    const CLT_MASKS counting = CLT_COUNTING;
    *(CLT_GLOBAL CLT_FLOATS *)(job->values + first) = loop.step == 2 ? ordered : best;
    if (loop.indexed)
        *(CLT_GLOBAL CLT_FN(longs) *)(job->indices + first) =
            __builtin_convertvector((loop.step == 2 ? ordered_index : index) +
                                        (counting + (clt_i32)first) * job->index_step,
                                    CLT_FN(longs));
}

/* The run of each row. Its last group overlaps the one before. */
CLT_INLINE void CLT_FN(small_runs)(clt_pool_operands at, CLT_GLOBAL const clt_small_row *rows,
                                   clt_i64 count, clt_small_run run, clt_small_loop loop) {
    const clt_i64 last = run.count - CLT_VECTOR_LENGTH;
    CLT_AS_WRITTEN
    for (CLT_GLOBAL const clt_small_row *row = rows; row < rows + count; row++) {
        const clt_small_job job = clt_make_small_job(at, row, &run, loop.indexed);
        CLT_AS_WRITTEN
        for (clt_i64 next = 0; next < (loop.step ? run.count : 1); next += CLT_VECTOR_LENGTH) {
            const clt_i64 first = clt_smaller(next, last);
            CLT_UNROLL
            for (int h = loop.rows == 3; h < loop.rows * (loop.step != 0); h++)
                clt_prefetch((size_t)(job.lines[h][0] + loop.step * first) + 2 * CLT_PREFETCH_BYTES,
                             1);
            CLT_FN(small_group)(&job, first, loop);
        }
    }
}

#undef CLT_FLOATS
#undef CLT_MASKS
#undef CLT_ALTERNATE
#undef CLT_IN_ORDER
#undef CLT_COUNTING
#undef CLT_ALL
