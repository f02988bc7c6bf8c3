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
#define FAN (TWO_PASSES ? CLT_POOL_FAN : 1)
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
    if (!HAS_LANES && d == CLT_WIDTH)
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

/* The distance between neighbours along a dim of an array. */
CLT_INLINE uint NAMED(pitch)(const clt_tile_shape *shape, int along) {
    uint pitch = 1;
    CLT_UNROLL
    for (int d = CLT_LANE; d > CLT_GROUP; d--)
        pitch *= d > along && IS_USED(d) ? EXTENT(shape, d).size : 1;
    return pitch;
}

/* A window in local memory. Along each dim it has the elements below `lengths`, in `steps`. */
typedef struct {
    int corner;
    int lengths[CLT_POOL_RANK], steps[CLT_POOL_RANK];
} NAMED(window);

/* Finds the window of a pass's result in that pass's input, which has this shape. Returns false if
 * the result lies outside the tile. */
CLT_INLINE bool NAMED(find_window)(NAMED(window) *window, const clt_stage_tiles *tiles,
                                   const NAMED(place) *place, const int *position,
                                   const clt_tile_shape *shape, bool is_first_pass) {
    bool is_wanted = true;
    window->corner = 0;
    CLT_UNROLL
    for (int d = CLT_LANE; d >= CLT_GROUP; d--) {
        const int pitch = NAMED(pitch)(shape, d);
        const int output = place->first[d] + position[d];
        const bool is_pooled_now = IS_POOLED(d) && IS_IN_FIRST_PASS(d) == is_first_pass;
        if (is_pooled_now || !is_first_pass)
            is_wanted &= output < place->end[d];
        window->lengths[d] = window->steps[d] = 1;
        if (is_pooled_now) {
            const clt_tile_axis *along = &tiles->axes[d - CLT_DEPTH];
            const clt_span taps = NAMED(taps)(along, min(output, place->end[d] - 1));
            const int first = min(taps.first, taps.end);
            window->corner += (taps.end > first ? first - place->origin[d] : 0) * pitch;
            window->lengths[d] = (taps.end - first) * pitch;
            window->steps[d] = min(along->axis.dilation.size, EXTENT(shape, d).size) * pitch;
        } else {
            window->corner += position[d] * pitch;
        }
    }
    return is_wanted;
}

/* The results of a fan, and the elements that won them, or NO_WINNER. The first `count` exist. */
typedef struct {
    int position[CLT_POOL_RANK]; /* of the first */
    int spacing;
    int count;
    CLT_TOTAL totals[FAN];
    uint winners[FAN];
} NAMED(fan);

CLT_INLINE void NAMED(join_taps)(NAMED(fan) *fan, local const CLT_TOTAL *from, uint tap,
                                 uint spacing) {
    CLT_UNROLL
    for (int i = 0; i < FAN; i++) {
        const uint element = tap + (i < fan->count ? i * spacing : 0);
        const bool is_empty = INDEXED && fan->winners[i] == NO_WINNER;
        if (CLT_FN(join)(&fan->totals[i], from[NAMED(slot)(element)], is_empty))
            fan->winners[i] = element;
    }
}

/* Makes fan number `number` of a pass, whose input is `from`. */
CLT_INLINE void NAMED(make_fan)(NAMED(fan) *fan, const clt_stage_tiles *tiles,
                                const NAMED(place) *place, local const CLT_TOTAL *from, uint number,
                                bool is_first_pass) {
    const clt_tile_shape *fans = is_first_pass ? &tiles->first_fans : &tiles->last_fans;
    const clt_tile_shape *shape = is_first_pass || !TWO_PASSES ? &tiles->box : &tiles->between;
    const int along = clt_fan_dim(CLT_POOL_SUMS, is_first_pass);
    const int extent =
        is_first_pass ? (int)EXTENT(shape, along).size : place->end[along] - place->first[along];
    NAMED(locate)(fan->position, fans, number);
    NAMED(window) window;
    const bool is_wanted =
        NAMED(find_window)(&window, tiles, place, fan->position, shape, is_first_pass);
    fan->spacing = EXTENT(fans, along).size;
    fan->count = 0;
    CLT_UNROLL
    for (int i = 0; i < FAN; i++) {
        fan->count += is_wanted && fan->position[along] + i * fan->spacing < extent;
        fan->totals[i] = CLT_FN(empty_total)();
        fan->winners[i] = NO_WINNER;
    }
    if (!is_wanted)
        return;
    const uint spacing = fan->spacing * NAMED(pitch)(shape, along);
    CLT_ROLLED
    for (int d = 0; d < window.lengths[CLT_DEPTH]; d += window.steps[CLT_DEPTH]) {
        CLT_ROLLED
        for (int h = 0; h < window.lengths[CLT_HEIGHT]; h += window.steps[CLT_HEIGHT]) {
            CLT_ROLLED
            for (int w = 0; w < window.lengths[CLT_WIDTH]; w += window.steps[CLT_WIDTH])
                NAMED(join_taps)(fan, from, window.corner + d + h + w, spacing);
        }
    }
}

/* Keeps a fan of the first pass for the last. */
CLT_INLINE void NAMED(keep_fan)(local CLT_TOTAL *between, local ushort *winners,
                                const clt_tile_shape *shape, const NAMED(fan) *fan) {
    const uint spacing = fan->spacing * NAMED(pitch)(shape, clt_fan_dim(CLT_POOL_SUMS, true));
    uint first = 0;
    CLT_UNROLL
    for (int d = CLT_LANE; d >= CLT_GROUP; d--)
        first += fan->position[d] * NAMED(pitch)(shape, d);
    CLT_UNROLL
    for (int i = 0; i < FAN; i++) {
        if (i < fan->count)
            between[NAMED(slot)(first + i * spacing)] = fan->totals[i];
        if (i < fan->count && INDEXED)
            winners[first + i * spacing] = fan->winners[i];
    }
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

/* Stores a fan of the last pass. `winners` are those of the first. */
CLT_INLINE void NAMED(store_fan)(clt_stage_operands at, const clt_stage_tiles *tiles,
                                 const NAMED(place) *place, local const ushort *winners,
                                 const NAMED(fan) *fan) {
    const clt_tile_finish *finish = &tiles->finish;
    const int along = clt_fan_dim(CLT_POOL_SUMS, false);
    const uint value_offset =
        NAMED(offset)(tiles->value_strides, place->batch, place->first, fan->position);
    const uint index_offset =
        NAMED(offset)(tiles->index_strides, place->batch, place->first, fan->position);
    uint sizes[CLT_POOL_RANK];
    CLT_UNROLL
    for (int d = CLT_DEPTH; d <= CLT_WIDTH; d++)
        sizes[d] =
            IS_USED(d) ? clt_tile_counted_size(finish, d, place->first[d] + fan->position[d]) : 1;
    CLT_UNROLL
    for (int i = 0; i < FAN; i++) {
        if (i >= fan->count)
            continue;
        const int distance = i * fan->spacing;
        sizes[along] = clt_tile_counted_size(finish, along,
                                             place->first[along] + fan->position[along] + distance);
        const CLT_TOTAL divisor = CLT_FN(divisor_of)(
            &finish->division, (long)sizes[CLT_DEPTH] * sizes[CLT_HEIGHT], sizes[CLT_WIDTH]);
        CLT_FN(store_total)(at.values, value_offset + distance * tiles->value_strides[along],
                            fan->totals[i], &finish->division, divisor);
        if (!INDEXED)
            continue;
        uint winner = fan->winners[i];
        if (TWO_PASSES && winner != NO_WINNER)
            winner = winners[winner];
        at.indices[index_offset + distance * tiles->index_strides[along]] =
            NAMED(index_of)(tiles, place, at.input_indices, winner);
    }
}

CLT_GROUP_FORM(CLT_STAGE_FORM(stage_gpu), clt_stage_operands, clt_stage_tiles, tiles) {
    NAMED(place) place;
    NAMED(find_place)(&place, tiles, number);
    local CLT_TOTAL *box = (local CLT_TOTAL *)shared;
    /* An even count of slots keeps the winners aligned. */
    local CLT_TOTAL *between = box + ((NAMED(slot)(tiles->box.count) + 1) & ~1U);
    local ushort *winners =
        (local ushort *)(between + ((NAMED(slot)(tiles->between.count) + 1) & ~1U));
    NAMED(fan) fan;

    NAMED(load_box)(box, tiles, &place, at.input);
    barrier(CLK_LOCAL_MEM_FENCE);
#if TWO_PASSES
    CLT_ROLLED
    for (uint i = get_local_id(0); i < tiles->first_fans.count; i += GROUP_SIZE) {
        NAMED(make_fan)(&fan, tiles, &place, box, i, true);
        NAMED(keep_fan)(between, winners, &tiles->between, &fan);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
#endif
    CLT_ROLLED
    for (uint i = get_local_id(0); i < tiles->last_fans.count; i += GROUP_SIZE) {
        NAMED(make_fan)(&fan, tiles, &place, TWO_PASSES ? between : box, i, false);
        NAMED(store_fan)(at, tiles, &place, winners, &fan);
    }
    return 0;
}
