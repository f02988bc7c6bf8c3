/* Template: the functions of selection.h for a 16-bit float, whose infinity is CLT_INFINITY_BITS.
 */

CLT_INLINE CLT_T CLT_FN(lowest)(void) {
    return 0x8000 | CLT_INFINITY_BITS;
}

CLT_INLINE int CLT_FN(beats)(CLT_T value, CLT_T best) {
    const clt_i16 rank = clt_half_rank(value, CLT_INFINITY_BITS);
    return (rank > clt_half_rank(best, CLT_INFINITY_BITS)) | (rank == 0x7fff);
}

CLT_INLINE CLT_T CLT_FN(choose)(int flag, CLT_T a, CLT_T b) {
    return clt_choose_u16(flag, a, b);
}

CLT_INLINE CLT_T CLT_FN(first_max)(CLT_T a, CLT_T b, CLT_T c) {
    const clt_i16 rank_a = clt_half_rank(a, CLT_INFINITY_BITS);
    const clt_i16 rank_b = clt_half_rank(b, CLT_INFINITY_BITS);
    const clt_i16 rank_ab = clt_first_max_i16(rank_a, rank_a, rank_b);
    return clt_choose_u16(clt_half_rank(c, CLT_INFINITY_BITS) > rank_ab, c,
                          clt_choose_u16(rank_b > rank_a, b, a));
}

CLT_INLINE int CLT_FN(is_minus_zero)(CLT_T value) {
    return value == 0x8000;
}
