#include "program/plan.h"

/* Inner dims with fewer elements than this make tiles too small to pay for themselves. */
enum { SHORT_TILE = 32 };

static void swap(int64_t *values, int a, int b) {
    const int64_t value = values[a];
    values[a] = values[b];
    values[b] = value;
}

static void swap_dims(clt_plan *plan, int a, int b) {
    swap(plan->sizes, a, b);
    for (int i = 0; i < plan->operand_count; i++)
        swap(plan->operands[i].strides, a, b);
}

static void collect_dims(clt_plan *plan, const clt_view *const *views) {
    const clt_view *shape = views[0];
    plan->rank = 0;
    plan->count = 1;
    for (int dim = shape->rank - 1; dim >= 0; dim--) {
        if (shape->sizes[dim] == 1)
            continue;
        for (int i = 0; i < plan->operand_count; i++)
            plan->operands[i].strides[plan->rank] =
                clt_broadcast_stride(views[i], dim, shape->rank);
        plan->sizes[plan->rank++] = shape->sizes[dim];
        plan->count *= shape->sizes[dim];
    }
}

static void sort_dims(clt_plan *plan) {
    const int64_t *strides = plan->operands[0].strides;
    for (int next = 1; next < plan->rank; next++) {
        for (int dim = next; dim > 0 && strides[dim] < strides[dim - 1]; dim--)
            swap_dims(plan, dim, dim - 1);
    }
}

static bool can_merge(const clt_plan *plan, int inner, int outer) {
    for (int i = 0; i < plan->operand_count; i++) {
        const int64_t *strides = plan->operands[i].strides;
        if (strides[outer] != strides[inner] * plan->sizes[inner])
            return false;
    }
    return true;
}

static void merge_dims(clt_plan *plan) {
    int last = 0;
    for (int dim = 1; dim < plan->rank; dim++) {
        if (can_merge(plan, last, dim)) {
            plan->sizes[last] *= plan->sizes[dim];
        } else {
            last++;
            swap_dims(plan, last, dim);
        }
    }
    plan->rank = last + 1;
}

static void move_to_dim_1(clt_plan *plan, int dim) {
    for (; dim > 1; dim--)
        swap_dims(plan, dim, dim - 1);
}

bool clt_operand_is_transposed(const clt_operand *operand) {
    return operand->strides[1] != 0 && operand->strides[1] < operand->strides[0];
}

/* Tiles span dims 0 and 1, so dim 1 should be the one that an input is densest along, or failing
 * that a long one. */
static void choose_dim_1(clt_plan *plan) {
    for (int i = 1; i < plan->operand_count && !plan->transposed; i++) {
        const int64_t *strides = plan->operands[i].strides;
        int densest = 0;
        for (int dim = 1; dim < plan->rank; dim++) {
            if (strides[dim] != 0 && strides[dim] < strides[densest])
                densest = dim;
        }
        plan->transposed = densest != 0;
        move_to_dim_1(plan, densest);
    }
    if (plan->sizes[0] * plan->sizes[1] >= SHORT_TILE)
        return;
    int longest = 1;
    for (int dim = 2; dim < plan->rank; dim++) {
        if (plan->sizes[dim] > plan->sizes[longest])
            longest = dim;
    }
    plan->transposed &= longest == 1;
    move_to_dim_1(plan, longest);
}

/* Tiles span two dims, so a plan of lower rank gets dims of size 1. A missing dim 0 has unit
 * stride, which makes a single element count as dense. */
static void pad_dims(clt_plan *plan) {
    for (int dim = plan->rank; dim < 2; dim++) {
        plan->sizes[dim] = 1;
        for (int i = 0; i < plan->operand_count; i++)
            plan->operands[i].strides[dim] = dim == 0 ? 1 : 0;
    }
    if (plan->rank == 0)
        plan->rank = 1;
}

void clt_make_plan(clt_plan *plan, const clt_view *const *views, int view_count, int output_count,
                   bool simplify) {
    plan->output_count = output_count;
    plan->operand_count = view_count;
    plan->in_place = false;
    plan->transposed = false;
    for (int i = 0; i < view_count; i++) {
        plan->operands[i].dtype = views[i]->dtype;
        plan->operands[i].offset = views[i]->offset;
    }
    collect_dims(plan, views);
    if (simplify && plan->rank > 1) {
        sort_dims(plan);
        merge_dims(plan);
        if (plan->rank > 1)
            choose_dim_1(plan);
    }
    pad_dims(plan);
}

int64_t clt_operand_span(const clt_plan *plan, const clt_operand *operand) {
    int64_t span = 1;
    for (int dim = 0; dim < plan->rank; dim++)
        span += (plan->sizes[dim] - 1) * operand->strides[dim];
    return span;
}
