/* Cuts a shape into boxes that are cheap to read from both sides of a comparison, whatever order
 * each side's elements lie in. */
#ifndef CLT_COMPARE_BOXES_H
#define CLT_COMPARE_BOXES_H

#include "compare/elements.h"

typedef struct {
    clt_view row_major; /* the whole shape */
    clt_view grid;      /* its sizes count boxes */
    int64_t box_sizes[CLT_MAX_RANK];
    int64_t box_elements; /* of a box that no edge cuts */
    bool in_order;        /* a box's elements all precede the next box's, in row-major order */
} clt_box_plan;

typedef struct {
    int64_t start[CLT_MAX_RANK];
    int64_t sizes[CLT_MAX_RANK];
    int64_t elements;
} clt_box;

/* The two layouts must be dense, of one shape, and not empty. */
clt_box_plan clt_plan_boxes(const clt_view *first, const clt_view *second);
clt_box clt_box_at(const clt_box_plan *plan, int64_t number);
clt_box clt_box_of_element(const clt_view *shape, int64_t position);

/* A dense layout holds a box as runs of this many neighbouring elements. */
int64_t clt_run_length(const clt_box *box, const clt_view *layout);

/* The offset in the layout of the box's element `number`, counted in the layout's order. */
int64_t clt_offset_in(const clt_box *box, const clt_view *layout, int64_t number);

/* Gives the box's elements in memory, reading them into `buffer` if they are in a file. Returns
 * false if that read fails. */
bool clt_load_box(clt_elements *loaded, const clt_elements *whole, const clt_box *box,
                  void *buffer);

#endif
