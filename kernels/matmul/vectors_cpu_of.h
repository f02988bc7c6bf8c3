/* Template: vectors of one float type. vectors_cpu.h includes it. */

#define CLT_OWN_LANES CLT_PASTE(CLT_LANES_OF_, CLT_TAG)

#ifdef __OPENCL_C_VERSION__
typedef CLT_T CLT_VECTOR __attribute__((ext_vector_type(CLT_OWN_LANES)));
typedef CLT_MASK_LANE CLT_MASK __attribute__((ext_vector_type(CLT_OWN_LANES)));
#else
typedef CLT_T CLT_VECTOR __attribute__((vector_size(CLT_VECTOR_BYTES)));
typedef CLT_MASK_LANE CLT_MASK __attribute__((vector_size(CLT_VECTOR_BYTES)));
#endif
typedef CLT_VECTOR CLT_FN(unaligned_vector) __attribute__((aligned(1), may_alias));
typedef CLT_MASK CLT_FN(unaligned_mask) __attribute__((aligned(1), may_alias));

#ifdef __clang__
#define CLT_SHUFFLE(a, b, lanes) __builtin_shufflevector(a, b, CLT_PASTE(lanes, CLT_OWN_LANES))
#else
#define CLT_SHUFFLE(a, b, lanes) \
    __builtin_shuffle(a, b, (CLT_MASK){CLT_PASTE(lanes, CLT_OWN_LANES)})
#endif

CLT_INLINE CLT_VECTOR CLT_FN(load_vector)(CLT_GLOBAL const CLT_T *from) {
    return *(CLT_GLOBAL const CLT_FN(unaligned_vector) *)from;
}

CLT_INLINE void CLT_FN(store_vector)(CLT_GLOBAL CLT_T *to, CLT_VECTOR value) {
    *(CLT_GLOBAL CLT_FN(unaligned_vector) *)to = value;
}

/* Taking +0 away changes no number, not even -0. */
CLT_INLINE CLT_VECTOR CLT_FN(broadcast)(CLT_T value) {
    const CLT_VECTOR zeros = CLT_ZERO_LANES;
    return value - zeros;
}

CLT_INLINE CLT_VECTOR CLT_FN(vector_fma)(CLT_VECTOR a, CLT_VECTOR b, CLT_VECTOR c) {
#ifdef CLT_VECTOR_FMA_f32
    return CLT_PASTE(CLT_VECTOR_FMA_, CLT_TAG)(a, b, c);
#else
    for (int lane = 0; lane < CLT_OWN_LANES; lane++)
        c[lane] = CLT_FN(fma)(a[lane], b[lane], c[lane]);
    return c;
#endif
}

/* +0 in each lane where the mask is 0. The mask's other lanes must be -1. */
CLT_INLINE CLT_VECTOR CLT_FN(masked)(CLT_VECTOR value, CLT_MASK mask) {
#ifdef __OPENCL_C_VERSION__
    return __builtin_astype(__builtin_astype(value, CLT_MASK) & mask, CLT_VECTOR);
#else
    return (CLT_VECTOR)((CLT_MASK)value & mask);
#endif
}

/* Every other lane of the two, starting with the first. */
CLT_INLINE CLT_VECTOR CLT_FN(even_lanes)(CLT_VECTOR a, CLT_VECTOR b) {
    return CLT_SHUFFLE(a, b, CLT_EVENS_);
}

/* A square is as many vectors as each has lanes. Interleaving its two halves moves one bit of an
 * element's row number to its lane number, and one bit the other way. */
CLT_INLINE void CLT_FN(transpose_square)(CLT_VECTOR *square) {
    CLT_UNROLL
    for (int bit = 0; bit < __builtin_ctz(CLT_OWN_LANES); bit++) {
        CLT_VECTOR zipped[CLT_OWN_LANES];
        CLT_UNROLL
        for (int i = 0; i < CLT_OWN_LANES; i += 2) {
            const CLT_VECTOR upper = square[i / 2];
            const CLT_VECTOR lower = square[(i + CLT_OWN_LANES) / 2];
            zipped[i] = CLT_SHUFFLE(upper, lower, CLT_ZIP_LOW_);
            zipped[i + 1] = CLT_SHUFFLE(upper, lower, CLT_ZIP_HIGH_);
        }
        CLT_UNROLL
        for (int i = 0; i < CLT_OWN_LANES; i++)
            square[i] = zipped[i];
    }
}

#undef CLT_OWN_LANES
#undef CLT_SHUFFLE
