/* The geometry of the kernels that work along a dim: reductions, top-k and the norms. */
#ifndef CLT_LINES_LINES_H
#define CLT_LINES_LINES_H

#include "kernels/base/form.h"
#include "kernels/base/indexing.h"
#include "kernels/base/prefetch.h"
#include "kernels/maths/order.h"
#include "kernels/maths/wide.h"

/* A float sum is the same on every device because its order is fixed. A line is cut into parts of
 * CLT_SPAN. Element i of a part goes to lane i % CLT_LANES, each lane adds its own in turn, and the
 * upper half of the lanes is added to the lower until one is left. The parts' sums are a new line.
 */
#define CLT_SPAN 1024
#define CLT_LANES 32

/* A GPU keeps lanes in registers only if their loops are unrolled. A CPU makes vectors of them. */
#if CLT_FOR_CPU
#define CLT_EACH_LANE
#else
#define CLT_EACH_LANE CLT_UNROLL
#endif

typedef struct {
    clt_i64 outer, line, column;
} clt_line_strides;

/* A tensor, seen as outer * columns lines of `length` elements. Each line is cut into parts. An
 * item of work is one part of `width` lines that lie side by side, which is called a block. */
typedef struct {
    clt_i64 outer, length, columns;
    clt_line_strides from, to; /* of the input, and of the results */
    clt_i64 span;              /* the length of a whole part */
    clt_i64 parts;             /* in each line */
    clt_i64 width;             /* columns in a whole block */
    clt_i64 blocks;            /* that cover the columns */
    clt_i64 lanes;             /* rows of totals that a CPU keeps for a block */
    clt_i64 totals_bytes;      /* that those take, at the start of the scratch */
    clt_i64 origin; /* the first element's position, if these are pieces of longer lines */
    clt_i64 k;      /* for top-k */
    clt_order order;
    clt_i64 gives_logarithms; /* for softmax */
} clt_lines;

typedef struct {
    clt_i64 from, to; /* offsets of the first element, and of the start of its line of results */
    clt_i64 part, first, count;
    clt_i64 width;
} clt_line_part;

CLT_INLINE clt_line_part clt_find_part(const clt_lines *lines, clt_i64 number) {
    const clt_i64 column = clt_take_digit(&number, lines->blocks) * lines->width;
    clt_line_part found;
    found.part = clt_take_digit(&number, lines->parts);
    found.first = found.part * lines->span;
    found.count = clt_smaller(lines->span, lines->length - found.first);
    found.width = clt_smaller(lines->width, lines->columns - column);
    found.from =
        number * lines->from.outer + found.first * lines->from.line + column * lines->from.column;
    found.to = number * lines->to.outer + column * lines->to.column;
    return found;
}

CLT_INLINE clt_i64 clt_place_of_total(const clt_lines *lines, const clt_line_part *part,
                                      clt_i64 column) {
    return part->to + part->part * lines->to.line + column * lines->to.column;
}

/* Whether a tile is one dense line, rather than a block whose rows run across the lines. */
CLT_INLINE bool clt_tile_is_a_line(const clt_lines *lines) {
    return lines->width == 1 && lines->from.line == 1;
}

/* Whether a block must be copied, to make its rows dense or to join short ones. */
CLT_INLINE bool clt_block_is_copied(const clt_lines *lines) {
    return lines->width < 16
               ? lines->from.line != lines->width || (lines->from.column != 1 && lines->width > 1)
               : lines->from.column != 1;
}

#endif
