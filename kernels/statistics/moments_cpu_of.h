/* Template: a CPU's form of moments_of.h. */
#include "kernels/lines/lines_cpu.h"
#include "kernels/statistics/moments_of.h"

#define CLT_FOLD(name) CLT_FN(deviations_##name)
#include "kernels/lines/fold_cpu_of.h"
#undef CLT_FOLD

/* Adds a constant number of rows, which lie `step` apart, to one lane's totals. */
CLT_INLINE void CLT_FN(add_deviations)(CLT_GLOBAL CLT_WIDE *deviations,
                                       CLT_GLOBAL CLT_WIDE *squares,
                                       CLT_GLOBAL const CLT_WIDE *centres,
                                       CLT_GLOBAL const CLT_T *from, clt_i64 width, clt_i64 step,
                                       int rows) {
    CLT_VECTORIZE
    for (clt_i64 i = 0; i < width; i++) {
        const CLT_WIDE centre = centres[i];
        CLT_WIDE sum = deviations[i];
        CLT_WIDE sum_of_squares = squares[i];
        CLT_UNROLL
        for (int row = 0; row < rows; row++) {
            sum += CLT_FN(deviations_load)(from[i + row * step], 0, &centre);
            sum_of_squares += CLT_FN(squares_load)(from[i + row * step], 0, &centre);
        }
        deviations[i] = sum;
        squares[i] = sum_of_squares;
    }
}

/* Leaves each column's totals in the first row of its lanes. */
CLT_INLINE void CLT_FN(deviations_of_block)(CLT_GLOBAL CLT_WIDE *deviations,
                                            CLT_GLOBAL CLT_WIDE *squares,
                                            CLT_GLOBAL const CLT_WIDE *centres,
                                            CLT_GLOBAL const CLT_T *from, clt_i64 rows,
                                            clt_i64 width, clt_i64 pitch) {
    enum { ROUNDS = 4, BAND = ROUNDS * CLT_LANES };
    const clt_i64 used = clt_smaller(CLT_LANES, rows);
    for (clt_i64 i = 0; i < used * width; i++)
        deviations[i] = squares[i] = 0;
    for (clt_i64 band = 0; band < rows; band += BAND) {
        for (clt_i64 lane = 0; lane < used; lane++) {
            CLT_GLOBAL CLT_WIDE *own_deviations = deviations + lane * width;
            CLT_GLOBAL CLT_WIDE *own_squares = squares + lane * width;
            clt_i64 row = band + lane;
            if (row + BAND - CLT_LANES < rows) {
                CLT_FN(add_deviations)(own_deviations, own_squares, centres, from + row * pitch,
                                       width, CLT_LANES * pitch, ROUNDS);
                continue;
            }
            for (; row < rows; row += CLT_LANES)
                CLT_FN(add_deviations)(own_deviations, own_squares, centres, from + row * pitch,
                                       width, 0, 1);
        }
    }
    CLT_FN(deviations_join_rows)(deviations, used, width, CLT_LANES);
    CLT_FN(deviations_join_rows)(squares, used, width, CLT_LANES);
}

/* The scratch holds the lanes of both folds, a row of centres, and a copy of the block. */
CLT_FORM(CLT_FN(moments_cpu), clt_moments_operands, clt_lines, lines) {
    const clt_line_part part = clt_find_part(lines, number);
    if (clt_tile_is_a_line(lines)) {
        CLT_FN(moments_of_part)(lines, at, &part, 1);
        return 0;
    }
    const clt_i64 width = part.width;
    const clt_i64 lane_totals = clt_smaller(CLT_LANES, part.count) * width;
    CLT_GLOBAL CLT_WIDE *deviations = (CLT_GLOBAL CLT_WIDE *)scratch;
    CLT_GLOBAL CLT_WIDE *squares = deviations + lane_totals;
    CLT_GLOBAL CLT_WIDE *centres = squares + lane_totals;
    clt_i64 pitch = 0;
    CLT_GLOBAL const CLT_T *from = clt_read_block(&pitch, lines, &part, at.input, sizeof(CLT_T),
                                                  scratch + lines->totals_bytes);
    const CLT_WIDE zero = 0;
    const CLT_WIDE count = (CLT_WIDE)part.count;
    CLT_FN(deviations_block)(deviations, from, part.count, width, pitch, CLT_LANES, &zero);
    CLT_VECTORIZE
    for (clt_i64 i = 0; i < width; i++)
        centres[i] = CLT_WIDE_FN(divide)(deviations[i], count);
    CLT_FN(deviations_of_block)(deviations, squares, centres, from, part.count, width, pitch);
    /* No store can alias a private copy, so the loop need not load its fields again. */
    const clt_lines lines_copy = *lines;
    CLT_VECTORIZE
    for (clt_i64 i = 0; i < width; i++)
        CLT_FN(store_moments)(at.moments, &lines_copy, clt_place_of_total(&lines_copy, &part, i),
                              count, centres[i], deviations[i], squares[i]);
    return 0;
}
