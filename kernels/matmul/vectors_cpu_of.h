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

/* Lane i of the result is lane source(i) of a and b, taken as one long vector. */
#define CLT_SOURCES(source) CLT_PASTE(CLT_LIST_OF_, CLT_OWN_LANES)(source)
#ifdef __clang__
#define CLT_SHUFFLE(a, b, source) __builtin_shufflevector(a, b, CLT_SOURCES(source))
#else
#define CLT_SHUFFLE(a, b, source) __builtin_shuffle(a, b, (CLT_MASK){CLT_SOURCES(source)})
#endif

/* A cell is 16 bytes of a vector. The fastest shuffles keep within cells, or move whole ones. */
#define CLT_CELL ((int)(16 / sizeof(CLT_T)))
#define CLT_EVEN_LANES(i) (2 * (i))
#define CLT_EVEN_CELLS(i) ((i) + (i) / CLT_CELL * CLT_CELL)
#define CLT_ODD_CELLS(i) (CLT_EVEN_CELLS(i) + CLT_CELL)
#define CLT_LOW_HALVES(i) ((i) / CLT_CELL * CLT_CELL + (i) % CLT_CELL / 2 + (i) % 2 * CLT_OWN_LANES)
#define CLT_HIGH_HALVES(i) (CLT_LOW_HALVES(i) + CLT_CELL / 2)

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
    return CLT_SHUFFLE(a, b, CLT_EVEN_LANES);
}

/* A square is as many vectors as each has lanes. Each of these two steps moves one bit of an
 * element's row number to its lane number, and one bit the other way. */
CLT_INLINE void CLT_FN(interleave_within_cells)(CLT_VECTOR *rows) {
    CLT_VECTOR before[CLT_CELL];
    CLT_UNROLL
    for (int i = 0; i < CLT_CELL; i++)
        before[i] = rows[i];
    CLT_UNROLL
    for (int i = 0; i < CLT_CELL; i += 2) {
        rows[i] = CLT_SHUFFLE(before[i / 2], before[(i + CLT_CELL) / 2], CLT_LOW_HALVES);
        rows[i + 1] = CLT_SHUFFLE(before[i / 2], before[(i + CLT_CELL) / 2], CLT_HIGH_HALVES);
    }
}

CLT_INLINE void CLT_FN(deal_cells)(CLT_VECTOR *square) {
    CLT_VECTOR before[CLT_OWN_LANES];
    CLT_UNROLL
    for (int i = 0; i < CLT_OWN_LANES; i++)
        before[i] = square[i];
    CLT_UNROLL
    for (int i = 0; i < CLT_OWN_LANES / 2; i++) {
        const CLT_VECTOR upper = before[CLT_EVEN_CELLS(i)];
        const CLT_VECTOR lower = before[CLT_ODD_CELLS(i)];
        square[i] = CLT_SHUFFLE(upper, lower, CLT_EVEN_CELLS);
        square[i + CLT_OWN_LANES / 2] = CLT_SHUFFLE(upper, lower, CLT_ODD_CELLS);
    }
}

CLT_INLINE void CLT_FN(transpose_square)(CLT_VECTOR *square) {
    CLT_UNROLL
    for (int first = 0; first < CLT_OWN_LANES; first += CLT_CELL) {
        CLT_FN(interleave_within_cells)(square + first);
        if (CLT_CELL == 4)
            CLT_FN(interleave_within_cells)(square + first);
    }
#if CLT_VECTOR_BYTES >= 32
    CLT_FN(deal_cells)(square);
#endif
#if CLT_VECTOR_BYTES == 64
    CLT_FN(deal_cells)(square);
#endif
}

#undef CLT_OWN_LANES
#undef CLT_SOURCES
#undef CLT_SHUFFLE
#undef CLT_CELL
#undef CLT_EVEN_LANES
#undef CLT_EVEN_CELLS
#undef CLT_ODD_CELLS
#undef CLT_LOW_HALVES
#undef CLT_HIGH_HALVES
