/* Template: writes the moments of a part, given its sums of deviations from a centre. */

CLT_INLINE void CLT_FN(store_moments)(CLT_GLOBAL CLT_WIDE *moments, const clt_lines *lines,
                                      clt_i64 place, CLT_WIDE count, CLT_WIDE centre,
                                      CLT_WIDE deviations, CLT_WIDE squares) {
    const clt_i64 plane = lines->outer * lines->parts * lines->columns;
    const CLT_WIDE correction = CLT_WIDE_FN(divide)(deviations, count);
    const CLT_WIDE about_mean = squares - deviations * correction;
    moments[CLT_COUNTS * plane + place] = count;
    moments[CLT_CENTRES * plane + place] = centre;
    moments[CLT_CORRECTIONS * plane + place] = correction;
    /* Rounding can leave the squares just below zero. */
    moments[CLT_SQUARES * plane + place] = about_mean < 0 ? 0 : about_mean;
}
