/* Template: the best value of each chunk of a line. The chunks are the line's parts, and their
 * peaks are a dense tensor, with the lines' columns innermost. */
#include "kernels/select/select.h"

CLT_FORM(CLT_FN(peaks_reference), clt_select_operands, clt_selection, selection) {
    const clt_lines *lines = &selection->lines;
    clt_i64 outer = number;
    const clt_i64 column = clt_take_digit(&outer, lines->columns);
    const clt_i64 chunk = clt_take_digit(&outer, lines->parts);
    const clt_i64 start = outer * lines->from.outer + column * lines->from.column;
    CLT_GLOBAL const CLT_T *line = (CLT_GLOBAL const CLT_T *)at.input + start;
    const clt_u32 first = (clt_u32)(chunk * lines->span) - clt_skew_of_line(selection, start);
    CLT_T best = CLT_FN(lowest)();
    for (clt_u32 done = 0; done < lines->span; done += CLT_SHORTEST_CHUNK) {
        CLT_T elements[CLT_SHORTEST_CHUNK]; /* a GPU has all of their loads in flight at once */
        CLT_UNROLL
        for (clt_u32 i = 0; i < CLT_SHORTEST_CHUNK; i++)
            elements[i] = CLT_FN(element_at)(lines, line, first + done + i, (clt_u32)lines->length);
        CLT_UNROLL
        for (clt_u32 i = 0; i < CLT_SHORTEST_CHUNK; i++)
            best = CLT_FN(maximum)(best, CLT_FN(key)(elements[i], &lines->order));
    }
    ((CLT_GLOBAL CLT_T *)at.values)[number] = CLT_FN(bits_of_key)(best, &lines->order);
    return 0;
}
