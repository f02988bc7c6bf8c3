/* Template: reads a line that continues with elements of the lowest rank. */

CLT_INLINE CLT_T CLT_FN(element_at)(const clt_lines *lines, CLT_GLOBAL const CLT_T *line,
                                    clt_u32 position, clt_u32 end) {
    if (position < end)
        return line[position * lines->from.line];
    return CLT_FN(bits_of_key)(CLT_FN(lowest)(), &lines->order);
}
