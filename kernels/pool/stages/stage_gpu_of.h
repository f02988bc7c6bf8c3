/* Template: a GPU's form of a stage. A work-group copies its tile's box to local memory, and pools
 * it there. If TWO_PASSES is 1, max-pool takes the width and then the other dims, which keeps the
 * order of ties, and an average takes the width last, which keeps the order of additions.
 *
 * The box is loaded in packets of type PACKET, which have LANES elements. They run along the lanes
 * if HAS_LANES is 1, and otherwise along the width. HAS_DEPTH, INDEXED and SKEWED are 0 or 1. */
#include "kernels/base/packets_gpu.h"
#include "kernels/pool/stages/stage_of.h"
#include "kernels/pool/stages/tiles_gpu.h"

#define LOADS_IN_FLIGHT 4
#define NO_WINNER 0xffff

#define IS_USED(d) (((d) != CLT_DEPTH || HAS_DEPTH) && ((d) != CLT_LANE || HAS_LANES))
#define IS_POOLED(d) ((d) >= CLT_DEPTH && (d) <= CLT_WIDTH && IS_USED(d))
#define IS_IN_FIRST_PASS(d) (TWO_PASSES && IS_POOLED(d) && ((d) == CLT_WIDTH) != CLT_POOL_SUMS)
#define EXTENT(shape, d) ((shape)->extents[(d)-CLT_GROUP])

/* Where a tile lies. It has the outputs [first, end), and its box starts at `origin`. */
typedef struct {
    uint batch;
    int first[CLT_POOL_RANK], end[CLT_POOL_RANK], origin[CLT_POOL_RANK];
} NAMED(place);

CLT_INLINE uint NAMED(slot)(uint element) {
    return SKEWED ? element + element / CLT_POOL_BANKS : element;
}

CLT_INLINE void NAMED(locate)(int *position, const clt_tile_shape *shape, uint element) {
    CLT_UNROLL
    for (int d = CLT_LANE; d > CLT_GROUP; d--)
        position[d] = IS_USED(d) ? clt_next_digit(&element, EXTENT(shape, d)) : 0;
    position[CLT_GROUP] = element;
}

CLT_INLINE uint NAMED(offset)(const uint *strides, uint batch, const int *corner,
                              const int *position) {
    uint offset = batch * strides[CLT_BATCH];
    CLT_UNROLL
    for (int d = CLT_LANE; d >= CLT_GROUP; d--)
        offset += IS_USED(d) ? (corner[d] + position[d]) * strides[d] : 0;
    return offset;
}

/* As clt_stage_taps. */
CLT_INLINE clt_span NAMED(taps)(const clt_tile_axis *along, uint output) {
    const clt_radix dilation = along->axis.dilation;
    const bool has_parts = along->parts.size > 1;
    const int part = has_parts ? clt_next_digit(&output, along->parts) : 0;
    clt_span taps = clt_axis_window(&along->axis, output);
    if (taps.first < 0)
        taps.first +=
            clt_divide_by(dilation.size - 1 - taps.first, dilation.divider) * dilation.size;
    taps.end = min(taps.end, along->axis.input_size);
    if (has_parts) {
        taps.first += part * CLT_POOL_PART * dilation.size;
        taps.end = min(taps.end, taps.first + CLT_POOL_PART * (int)dilation.size);
    }
    return taps;
}

CLT_INLINE void NAMED(place_along)(NAMED(place) *place, const clt_stage_tiles *tiles, int d,
                                   uint number) {
    const clt_tile_axis *along = &tiles->axes[d - CLT_DEPTH];
    const uint extent = EXTENT(&tiles->tile, d).size;
    const uint period = max(extent, along->parts.size);
    const uint in_window = clt_next_digit(&number, along->tiles_per_window);
    place->first[d] = number * period + in_window * extent;
    place->end[d] = min(min(place->first[d] + extent, (number + 1) * period),
                        along->axis.outputs.size * along->parts.size);
    if (in_window) {
        place->origin[d] = NAMED(taps)(along, place->first[d]).first;
    } else {
        const uint window = clt_divide_by(place->first[d], along->parts.divider);
        place->origin[d] = max(clt_axis_window(&along->axis, window).first, 0);
    }
    if (d == CLT_WIDTH && !HAS_LANES)
        place->origin[d] &= -LANES;
}

CLT_INLINE void NAMED(find_place)(NAMED(place) *place, const clt_stage_tiles *tiles, uint number) {
    CLT_UNROLL
    for (int d = CLT_LANE; d >= CLT_GROUP; d--) {
        const uint digit = IS_USED(d) ? clt_next_digit(&number, EXTENT(&tiles->grid, d)) : 0;
        if (IS_POOLED(d)) {
            NAMED(place_along)(place, tiles, d, digit);
        } else {
            place->first[d] = place->origin[d] = digit * EXTENT(&tiles->tile, d).size;
            place->end[d] = IS_USED(d) ? (d == CLT_GROUP ? tiles->groups : tiles->lanes) : 1;
        }
    }
    place->batch = number;
}

CLT_INLINE bool NAMED(is_in_input)(const clt_stage_tiles *tiles, const NAMED(place) *place, int d,
                                   int position) {
    const int size = IS_POOLED(d) ? tiles->axes[d - CLT_DEPTH].axis.input_size : place->end[d];
    return place->origin[d] + position < size;
}

/* Gives zeros for a packet that lies outside the input, which no window has. */
CLT_INLINE uint4 NAMED(load_packet)(const clt_stage_tiles *tiles, const NAMED(place) *place,
                                    global const CLT_T *input, uint element) {
    int position[CLT_POOL_RANK];
    NAMED(locate)(position, &tiles->box, element);
    bool is_inside = element < tiles->box.count;
    CLT_UNROLL
    for (int d = CLT_LANE; d >= CLT_GROUP; d--)
        is_inside &= NAMED(is_in_input)(tiles, place, d, position[d]);
    const uint offset = NAMED(offset)(tiles->input_strides, place->batch, place->origin, position);
    uint4 words = 0U;
    if (is_inside)
        words = CLT_PASTE(clt_words_of_, PACKET)(*(global const PACKET *)(input + offset));
    return words;
}

CLT_INLINE void NAMED(load_box)(local CLT_TOTAL *box, const clt_stage_tiles *tiles,
                                const NAMED(place) *place, global const CLT_T *input) {
    const uint step = GROUP_SIZE * LANES;
    const uint count = tiles->box.count;
    CLT_ROLLED
    for (uint first = get_local_id(0) * LANES; first < count; first += LOADS_IN_FLIGHT * step) {
        uint4 packets[LOADS_IN_FLIGHT];
        CLT_UNROLL
        for (int i = 0; i < LOADS_IN_FLIGHT; i++)
            packets[i] = NAMED(load_packet)(tiles, place, input, first + i * step);
        CLT_UNROLL
        for (int i = 0; i < LOADS_IN_FLIGHT; i++) {
            if (first + i * step >= count)
                continue;
            local CLT_TOTAL *to = box + NAMED(slot)(first + i * step);
            EACH_LANE (lane)
                to[lane] =
                    CLT_TOTAL_OF(CLT_FN(from_bits)(clt_get_lane(packets[i], lane, sizeof(CLT_T))));
        }
    }
}

/* Combines the window of one result of a pass, from the array `from` of the shape `shape`. Gives
 * the element that wins, or NO_WINNER. Returns false if the result lies outside the tile. */
CLT_INLINE bool NAMED(pool_window)(CLT_TOTAL *total, uint *winner, const clt_stage_tiles *tiles,
                                   const NAMED(place) *place, const int *position,
                                   local const CLT_TOTAL *from, const clt_tile_shape *shape,
                                   bool is_first_pass) {
    /* Along each dim the window has the elements below `lengths`, in `steps`, from `corner`. */
    int lengths[CLT_POOL_RANK];
    int steps[CLT_POOL_RANK];
    int corner = 0;
    int pitch = 1;
    bool is_wanted = true;
    CLT_UNROLL
    for (int d = CLT_LANE; d >= CLT_GROUP; d--) {
        const int output = place->first[d] + position[d];
        const bool is_pooled_now = IS_POOLED(d) && IS_IN_FIRST_PASS(d) == is_first_pass;
        if (is_pooled_now || !is_first_pass)
            is_wanted &= output < place->end[d];
        lengths[d] = steps[d] = 1;
        if (is_pooled_now) {
            const clt_tile_axis *along = &tiles->axes[d - CLT_DEPTH];
            const clt_span taps = NAMED(taps)(along, min(output, place->end[d] - 1));
            const int first = min(taps.first, taps.end);
            corner += (taps.end > first ? first - place->origin[d] : 0) * pitch;
            lengths[d] = (taps.end - first) * pitch;
            steps[d] = min(along->axis.dilation.size, EXTENT(shape, d).size) * pitch;
        } else {
            corner += position[d] * pitch;
        }
        pitch *= IS_USED(d) ? EXTENT(shape, d).size : 1;
    }
    *total = CLT_FN(empty_total)();
    *winner = NO_WINNER;
    if (!is_wanted)
        return false;
    CLT_ROLLED
    for (int d = 0; d < lengths[CLT_DEPTH]; d += steps[CLT_DEPTH]) {
        CLT_ROLLED
        for (int h = 0; h < lengths[CLT_HEIGHT]; h += steps[CLT_HEIGHT]) {
            CLT_ROLLED
            for (int w = 0; w < lengths[CLT_WIDTH]; w += steps[CLT_WIDTH]) {
                const uint element = corner + d + h + w;
                if (CLT_FN(join)(total, from[NAMED(slot)(element)],
                                 INDEXED && *winner == NO_WINNER))
                    *winner = element;
            }
        }
    }
    return true;
}

/* The index of an element of the box. The element has come through local memory, so it is checked
 * before it addresses anything. */
CLT_INLINE long NAMED(index_of)(const clt_stage_tiles *tiles, const NAMED(place) *place,
                                global const long *input_indices, uint element) {
    int position[CLT_POOL_RANK];
    NAMED(locate)(position, &tiles->box, element);
    bool is_inside = element < tiles->box.count;
    uint index = 0;
    CLT_UNROLL
    for (int d = CLT_LANE; d >= CLT_GROUP; d--)
        is_inside &= NAMED(is_in_input)(tiles, place, d, position[d]);
    CLT_UNROLL
    for (int d = CLT_DEPTH; d <= CLT_WIDTH; d++)
        index = index * tiles->axes[d - CLT_DEPTH].axis.input_size + place->origin[d] + position[d];
    if (!is_inside)
        return -1;
    if (!input_indices)
        return index;
    return input_indices[NAMED(offset)(tiles->input_strides, place->batch, place->origin,
                                       position)];
}

CLT_INLINE CLT_TOTAL NAMED(divisor)(const clt_tile_finish *finish, const NAMED(place) *place,
                                    const int *position) {
    uint sizes[CLT_POOL_RANK];
    CLT_UNROLL
    for (int d = CLT_DEPTH; d <= CLT_WIDTH; d++)
        sizes[d] = IS_USED(d) ? clt_tile_counted_size(finish, d, place->first[d] + position[d]) : 1;
    return CLT_FN(divisor_of)(&finish->division, (long)sizes[CLT_DEPTH] * sizes[CLT_HEIGHT],
                              sizes[CLT_WIDTH]);
}

CLT_GROUP_FORM(CLT_STAGE_FORM(stage_gpu), clt_stage_operands, clt_stage_tiles, tiles) {
    NAMED(place) place;
    NAMED(find_place)(&place, tiles, number);
    local CLT_TOTAL *box = (local CLT_TOTAL *)shared;
    /* An even count of slots keeps the winners aligned. */
    local CLT_TOTAL *between = box + ((NAMED(slot)(tiles->box.count) + 1) & ~1U);
    local ushort *winners =
        (local ushort *)(between + ((NAMED(slot)(tiles->between.count) + 1) & ~1U));
    int position[CLT_POOL_RANK];
    CLT_TOTAL total;
    uint winner;

    NAMED(load_box)(box, tiles, &place, at.input);
    barrier(CLK_LOCAL_MEM_FENCE);
#if TWO_PASSES
    CLT_ROLLED
    for (uint element = get_local_id(0); element < tiles->between.count; element += GROUP_SIZE) {
        NAMED(locate)(position, &tiles->between, element);
        NAMED(pool_window)(&total, &winner, tiles, &place, position, box, &tiles->box, true);
        between[NAMED(slot)(element)] = total;
        if (INDEXED)
            winners[element] = winner;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
#endif
    CLT_ROLLED
    for (uint element = get_local_id(0); element < tiles->tile.count; element += GROUP_SIZE) {
        NAMED(locate)(position, &tiles->tile, element);
        if (!NAMED(pool_window)(&total, &winner, tiles, &place, position,
                                TWO_PASSES ? between : box,
                                TWO_PASSES ? &tiles->between : &tiles->box, false))
            continue;
        const clt_division *division = &tiles->finish.division;
        CLT_FN(store_total)(
            at.values, NAMED(offset)(tiles->value_strides, place.batch, place.first, position),
            total, division,
            CLT_POOL_SUMS && division->applies ? NAMED(divisor)(&tiles->finish, &place, position)
                                               : 1);
#if INDEXED
        if (TWO_PASSES && winner != NO_WINNER)
            winner = winners[winner];
        at.indices[NAMED(offset)(tiles->index_strides, place.batch, place.first, position)] =
            NAMED(index_of)(tiles, &place, at.input_indices, winner);
#endif
    }
    return 0;
}
