#include "compare/boxes.h"

#include <string.h>

/* Two boxes stay in the cache, and a transposed one is still read a kilobyte or so at a time. */
enum { MOST_BOX_ELEMENTS = 1 << 17 };

typedef struct {
    int dims[CLT_MAX_RANK]; /* innermost first */
} dim_order;

static dim_order order_of(const clt_view *layout) {
    dim_order order = {{0}};
    for (int dim = 0; dim < layout->rank; dim++) {
        int place = dim;
        for (; place > 0 && layout->strides[order.dims[place - 1]] >= layout->strides[dim]; place--)
            order.dims[place] = order.dims[place - 1];
        order.dims[place] = dim;
    }
    return order;
}

/* The innermost dim that the box does not span, or -1. */
static int dim_that_ends_runs(const clt_box *box, const clt_view *layout) {
    const dim_order order = order_of(layout);
    for (int i = 0; i < layout->rank; i++) {
        if (box->sizes[order.dims[i]] < layout->sizes[order.dims[i]])
            return order.dims[i];
    }
    return -1;
}

int64_t clt_run_length(const clt_box *box, const clt_view *layout) {
    const int dim = dim_that_ends_runs(box, layout);
    return dim < 0 ? box->elements : box->sizes[dim] * layout->strides[dim];
}

int64_t clt_offset_in(const clt_box *box, const clt_view *layout, int64_t number) {
    const dim_order order = order_of(layout);
    int64_t offset = 0;
    for (int i = 0; i < layout->rank; i++) {
        const int dim = order.dims[i];
        offset += (box->start[dim] + number % box->sizes[dim]) * layout->strides[dim];
        number /= box->sizes[dim];
    }
    return offset;
}

clt_box clt_box_of_element(const clt_view *shape, int64_t position) {
    clt_box box = {.elements = 1};
    clt_unravel(box.start, position, shape);
    for (int dim = 0; dim < shape->rank; dim++)
        box.sizes[dim] = 1;
    return box;
}

/* Doubles the shortest of the layouts' runs. Returns false if the box can grow no more. */
static bool grow(clt_box *box, const clt_view *const *layouts, int count) {
    const clt_view *shortest = layouts[0];
    for (int i = 1; i < count; i++) {
        if (clt_run_length(box, layouts[i]) < clt_run_length(box, shortest))
            shortest = layouts[i];
    }
    const int dim = dim_that_ends_runs(box, shortest);
    if (dim < 0)
        return false;
    const int64_t size = clt_smaller(2 * box->sizes[dim], shortest->sizes[dim]);
    const int64_t elements = box->elements / box->sizes[dim] * size;
    if (elements > MOST_BOX_ELEMENTS)
        return false;
    box->sizes[dim] = size;
    box->elements = elements;
    return true;
}

clt_box_plan clt_plan_boxes(const clt_view *first, const clt_view *second) {
    clt_box_plan plan = {.row_major = *first, .grid = {.rank = first->rank}};
    clt_view_pack(&plan.row_major, NULL);
    /* Differences are counted along row-major runs, so those must be long too. */
    const clt_view *const layouts[] = {&plan.row_major, first, second};
    clt_box box = clt_box_of_element(first, 0);
    while (grow(&box, layouts, 3))
        continue;
    for (int dim = 0; dim < first->rank; dim++) {
        plan.box_sizes[dim] = box.sizes[dim];
        plan.grid.sizes[dim] = clt_divide_up(first->sizes[dim], box.sizes[dim]);
    }
    plan.box_elements = box.elements;
    plan.in_order = clt_run_length(&box, &plan.row_major) == box.elements;
    return plan;
}

clt_box clt_box_at(const clt_box_plan *plan, int64_t number) {
    clt_box box = {.elements = 1};
    clt_unravel(box.start, number, &plan->grid);
    for (int dim = 0; dim < plan->grid.rank; dim++) {
        box.start[dim] *= plan->box_sizes[dim];
        box.sizes[dim] =
            clt_smaller(plan->box_sizes[dim], plan->row_major.sizes[dim] - box.start[dim]);
        box.elements *= box.sizes[dim];
    }
    return box;
}

bool clt_load_box(clt_elements *loaded, const clt_elements *whole, const clt_box *box,
                  void *buffer) {
    const clt_view *layout = &whole->layout;
    const int64_t size = clt_item_size(layout->dtype);
    *loaded = (clt_elements){.data = buffer, .layout = *layout, .big_endian = whole->big_endian};
    memcpy(loaded->layout.sizes, box->sizes, sizeof box->sizes);
    if (!whole->file) {
        loaded->data = whole->data + clt_offset_in(box, layout, 0) * size;
        return true;
    }
    clt_view_pack(&loaded->layout, order_of(layout).dims);
    const int64_t run = clt_run_length(box, layout);
    for (int64_t done = 0; done < box->elements; done += run) {
        if (!clt_input_read(whole->file, (char *)buffer + done * size, (size_t)(run * size),
                            whole->file_offset + clt_offset_in(box, layout, done) * size))
            return false;
    }
    return true;
}
