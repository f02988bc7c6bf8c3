/* Template: a GPU's form of pad_of.h. A packet is all input or all border. */
#include "kernels/index/pad_of.h"
#include "kernels/index/walk_gpu_of.h"

CLT_FORM(CLT_FN(pad_gpu), clt_pad_operands, clt_pad_walk, plan) {
    const clt_pad_geometry *pad = &plan->pad;
    const clt_walk *walk = &plan->walk;
    uint position[RANK];
    CLT_FN(locate)(position, walk, (uint)number);

    /* The turns agree along every dim but their own. */
    uint from = 0;
    bool may_be_inside = true;
    EACH_DIM (dim) {
        uint source = 0;
        const bool is_inside = clt_find_pad_source(&source, position[dim], pad->befores[dim],
                                                   pad->input_sizes[dim], pad->mode);
        const bool is_shared = dim != walk->turn_dim;
        may_be_inside &= is_inside || !is_shared;
        from += (is_shared ? source : 0) * pad->input_strides[dim];
    }

    const uint first = CLT_FN(pick)(position, walk->turn_dim);
    const uint left = walk->turn_end - first;
    const uint before = CLT_FN(pick)(pad->befores, walk->turn_dim);
    const uint input_size = CLT_FN(pick)(pad->input_sizes, walk->turn_dim);
    const uint from_stride = CLT_FN(pick)(pad->input_strides, walk->turn_dim);
    uint4 packets[TURNS];
    bool is_inside[TURNS];
    EACH_TURN (turn) {
        const uint along = first + CLT_FN(reach_of_turn)(turn, walk->turn_step, left);
        uint source = 0;
        is_inside[turn] =
            clt_find_pad_source(&source, along, before, input_size, pad->mode) && may_be_inside;
        /* The border loads the input's first packet, so that no load is behind a branch. */
        const uint offset = is_inside[turn] ? from + source * from_stride : 0;
        packets[turn] = CLT_FN(load_packet)(walk, at.input, offset);
    }

    const uint4 fill = as_uint2(pad->fill).xyxy;
    const uint to = CLT_FN(offset_of)(position, pad->strides);
    const uint to_step = walk->turn_step * CLT_FN(pick)(pad->strides, walk->turn_dim);
    EACH_TURN (turn) {
        const uint4 packet = is_inside[turn] ? packets[turn] : fill;
        if (turn * walk->turn_step < left)
            CLT_FN(store_packet)(walk, at.result, to + turn * to_step, packet);
    }
    return 0;
}
