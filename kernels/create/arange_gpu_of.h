/* Template: a GPU's form of arange_of.h. An item is a packet of 16 bytes. */
#include "kernels/base/packets_gpu.h"
#include "kernels/create/arange_of.h"

#define LANES (16 / (int)sizeof(CLT_T))

CLT_FORM(CLT_FN(arange_gpu), clt_arange_operands, clt_gpu_range, plan) {
    const clt_range *range = &plan->range;
    const long first = number * LANES;
    CLT_T lanes[LANES];
    if (sizeof(CLT_T) <= sizeof(float) && plan->is_whole) {
        EACH_LANE (lane) {
            const uint whole = (uint)plan->whole_start + (uint)(first + lane) * plan->whole_step;
            lanes[lane] = CLT_FN(encode_float)((float)as_int(whole), range->kind);
        }
    } else {
        EACH_LANE (lane)
            lanes[lane] = CLT_FN(range_element)(range, range->kind, first, lane);
    }

    global CLT_T *to = (global CLT_T *)at.values + first;
    if (first + LANES <= range->count) {
        STORE_PACKET(lanes, CLT_TAG, uint4, to)
    } else {
        EACH_LANE (lane) {
            if (first + lane < range->count)
                to[lane] = lanes[lane];
        }
    }
    return 0;
}

#undef LANES
