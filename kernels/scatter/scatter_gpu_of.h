/* Template: a GPU's form of scatter_of.h, for an index that is sorted or that may go in any order.
 *
 * Each packet of values has a work-item. Of those whose indices are equal, the last one assigns, or
 * the first one combines them all. So no two work-items write to one element. */
#include "kernels/index/walk_gpu_of.h"
#include "kernels/scatter/scatter_of.h"

#define LANES ((int)(sizeof(PACKET) / sizeof(CLT_T)))

CLT_FORM(CLT_FN(scatter_gpu), clt_scatter_operands, clt_scatter_walk, plan) {
    const clt_scatter_line *line = &plan->line;
    uint position[RANK];
    CLT_FN(locate)(position, &plan->walk, (uint)number);
    uint step = CLT_FN(pick)(position, plan->line_dim);
    uint place = CLT_FN(offset_of)(position, plan->strides[CLT_SCATTER_INDEX]);
    const long index = at.index[place];
    if ((ulong)index >= (ulong)line->limit)
        return 1;

    const bool is_sorted = !line->in_any_order;
    const bool assigns = line->mode == CLT_SCATTER_ASSIGN;
    const uint index_step = (uint)line->index_step;
    const uint last = (uint)line->length - 1;
    if (is_sorted && step != (assigns ? last : 0) &&
        at.index[assigns ? place + index_step : place - index_step] == index)
        return 0;

    global CLT_T *to = (global CLT_T *)at.result + index * line->stride +
                       CLT_FN(offset_of)(position, plan->strides[CLT_SCATTER_RESULT]);
    global const CLT_T *from = (global const CLT_T *)at.values +
                               CLT_FN(offset_of)(position, plan->strides[CLT_SCATTER_VALUES]);
    if (assigns) {
        const long origin = is_sorted ? at.origins[place] : step;
        *(global PACKET *)to = *(global const PACKET *)(from + origin * line->value_step);
        return 0;
    }

    CLT_T totals[LANES];
    LOAD_PACKET(totals, CLT_TAG, PACKET, to)
    CLT_IN_TURN
    do {
        const long origin = is_sorted ? at.origins[place] : step;
        CLT_T terms[LANES];
        LOAD_PACKET(terms, CLT_TAG, PACKET, from + origin * line->value_step)
        EACH_LANE (lane)
            totals[lane] = CLT_FN(combine_scattered)(totals[lane], terms[lane], line->mode);
        place += index_step;
    } while (is_sorted && step++ < last && at.index[place] == index);
    STORE_PACKET(totals, CLT_TAG, PACKET, to)
    return 0;
}

#undef LANES
