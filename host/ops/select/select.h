/* Turns the top-k of some lines into launches. */
#ifndef CLT_OPS_SELECT_SELECT_H
#define CLT_OPS_SELECT_SELECT_H

#include "ops/reduce/lines.h"

/* A sorted list of values and their indices for each line, or several lists end to end. */
typedef struct {
    const clt_view *values, *indices;
    clt_line_strides strides;
} clt_lists;

/* The lines have their sizes, the input's strides, k and the order. */
clt_status clt_select_best(const clt_lists *results, const clt_view *input, const clt_lines *lines);

#endif
