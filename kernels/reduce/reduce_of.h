/* Template: the reference form of a reduction, which folds each part of a line.
 *
 * CLT_FOLD is as in lines/fold_of.h, and also names store(lines, at, part, column, total). */
#include "kernels/lines/fold_of.h"

CLT_FORM(CLT_FOLD(reference), clt_reduce_operands, clt_lines, lines) {
    const clt_line_part part = clt_find_part(lines, number);
    CLT_GLOBAL const CLT_T *from = (CLT_GLOBAL const CLT_T *)at.input + part.from;
    const CLT_FOLD(total) total = CLT_FOLD(part)(from, part.count, lines->from.line, &lines->order);
    CLT_FOLD(store)(lines, at, &part, 0, total);
    return 0;
}
