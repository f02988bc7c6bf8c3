/* What top-k's kernels share. */
#ifndef CLT_SELECT_SELECT_H
#define CLT_SELECT_SELECT_H

#include "kernels/lines/lines.h"

typedef struct {
    CLT_GLOBAL void *values;
    CLT_GLOBAL clt_i64 *indices;
    CLT_GLOBAL const void *input;
    CLT_GLOBAL const clt_i64 *index; /* of each input element, if an earlier launch chose those */
} clt_select_operands;

/* One launch merges this many of top-k's lists into one. */
#define CLT_MERGED_LISTS 8

/* The 8-byte words of local memory in which a work-group sorts a part's ranks and positions. */
#define CLT_SORT_WORDS (CLT_SPAN + CLT_SPAN / 4)

/* Returns the offset of the list that holds a part's k best elements. */
CLT_INLINE clt_i64 clt_place_of_list(const clt_lines *lines, const clt_line_part *part) {
    return part->to + part->part * clt_smaller(lines->k, lines->span) * lines->to.line;
}

#endif
