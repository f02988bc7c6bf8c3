/* Template: a GPU's form of topk_of.h. A work-group takes as many parts as fill a tile, and runs a
 * selection network on them. The span is a power of two, from CLT_OWN_ENTRIES to a whole tile. */
#include "kernels/select/network_gpu_of.h"

#undef LANES
#if CLT_ITEM_BYTES == 1
#define LANES CLT_OWN_ENTRIES
#else
#define LANES (16 / CLT_ITEM_BYTES)
#endif

/* A part beyond the last has no candidates. */
CLT_INLINE clt_candidates CLT_FN(find_candidates)(const clt_selection_grid *grid,
                                                  clt_select_operands at, uint number) {
    const clt_grid_place place = clt_find_grid_place(grid, min(number, grid->count - 1));
    clt_candidates part =
        clt_find_candidates(&grid->selection, at.index != 0, place.outer, place.part, place.column);
    part.count = number < grid->count ? part.count : 0;
    return part;
}

CLT_INLINE uint4 CLT_FN(load_packet)(global const CLT_T *address) {
    if (LANES * sizeof(CLT_T) == sizeof(uint2))
        return clt_words_of_uint2(*(global const uint2 *)address);
    return *(global const uint4 *)address;
}

/* Whether LANES slots from this one on are an aligned packet. If so, gives its position. */
CLT_INLINE bool CLT_FN(find_packet)(const clt_selection *selection, clt_select_operands at,
                                    const clt_candidates *part, uint slot, uint *position) {
    const bool are_adjacent =
        selection->lines.from.line == 1 && (!at.index || 1 << selection->chunk_bits >= LANES);
    *position = UINT_MAX;
    if (are_adjacent && slot + LANES <= part->count)
        *position = clt_position_of_slot(selection, at.index, part, slot);
    return ((uint)(selection->input_phase + part->from) + *position) % LANES == 0 &&
           clt_are_before(*position, LANES, part->end);
}

/* Loads LANES slots one at a time, and gives their positions. */
CLT_INLINE uint4 CLT_FN(gather_packet)(const clt_selection *selection, clt_select_operands at,
                                       const clt_candidates *part, uint slot, uint *positions) {
    global const CLT_T *from = (global const CLT_T *)at.input + part->from;
    EACH_LANE (lane)
        positions[lane] = slot + lane;
    if (at.index && slot < part->count) {
        EACH_LANE (lane)
            positions[lane] =
                clt_position_of_slot(selection, at.index, part, min(slot + lane, part->count - 1));
    }
    CLT_T elements[LANES];
    EACH_LANE (lane) {
        positions[lane] = slot + lane < part->count ? positions[lane] : UINT_MAX;
        elements[lane] = CLT_FN(element_at)(&selection->lines, from, positions[lane], part->end);
    }
    uint4 packet = 0U;
    EACH_LANE (lane)
        packet = clt_set_lane(packet, lane, sizeof(CLT_T), CLT_FN(bits_of)(elements[lane]));
    return packet;
}

/* Loads the packets at `first_slot`, and then at each `step`. The whole ones are loaded before any
 * other branch, which would wait for each load in turn. */
CLT_INLINE void CLT_FN(load_own)(CLT_FN(entry) *own, const clt_selection *selection,
                                 clt_select_operands at, const clt_candidates *part,
                                 uint first_slot, uint step) {
    enum { PACKETS = CLT_OWN_ENTRIES / LANES };
    bool is_whole[PACKETS];
    uint firsts[PACKETS];
    uint4 packets[PACKETS];
    EACH_OF (i, PACKETS)
        is_whole[i] = CLT_FN(find_packet)(selection, at, part, first_slot + i * step, &firsts[i]);
    EACH_OF (i, PACKETS) {
        packets[i] = 0U;
        if (is_whole[i])
            packets[i] =
                CLT_FN(load_packet)((global const CLT_T *)at.input + part->from + firsts[i]);
    }
    EACH_OF (i, PACKETS) {
        uint positions[LANES];
        EACH_LANE (lane)
            positions[lane] = firsts[i] + lane;
        if (!is_whole[i])
            packets[i] =
                CLT_FN(gather_packet)(selection, at, part, first_slot + i * step, positions);
        EACH_LANE (lane) {
            const CLT_T element = (CLT_T)clt_get_lane(packets[i], lane, sizeof element);
            own[i * LANES + lane] =
                CLT_FN(make_entry)(CLT_FN(rank)(element, &selection->lines.order), positions[lane]);
        }
    }
}

/* Puts a worker's share of a part in the tile, as a sorted run. Neighbouring workers read
 * neighbouring elements: those of one line, or else those of lines that lie side by side. */
CLT_INLINE void CLT_FN(load_run)(const clt_selection_grid *grid, clt_select_operands at,
                                 local ulong *tile, uint first_part, uint part_bits, uint worker) {
    const clt_lines *lines = &grid->selection.lines;
    const uint run_bits = CLT_TILE_ENTRY_BITS - CLT_OWN_ENTRY_BITS - part_bits;
    const bool goes_along = lines->from.line == 1 || grid->columns == 1;
    const uint own_part = goes_along ? worker >> run_bits : worker & ((1U << part_bits) - 1);
    const uint run = goes_along ? worker & ((1U << run_bits) - 1) : worker >> part_bits;
    const clt_candidates part = CLT_FN(find_candidates)(grid, at, first_part + own_part);

    CLT_FN(entry) own[CLT_OWN_ENTRIES];
    CLT_FN(load_own)(own, &grid->selection, at, &part, run * LANES, LANES << run_bits);
    CLT_FN(sort_own)(own);
    const uint first = CLT_FN(swizzle)(run * CLT_OWN_ENTRIES << part_bits | own_part);
    EACH_OF (i, CLT_OWN_ENTRIES)
        CLT_FN(set_entry)(tile, first ^ CLT_FN(own_offset)(i, part_bits), own[i]);
}

/* The tile's results are numbered in the order that they lie in memory. */
CLT_INLINE void CLT_FN(store_result)(const clt_selection_grid *grid, clt_select_operands at,
                                     local const ulong *tile, uint first_part, uint part_bits,
                                     uint result) {
    const clt_lines *lines = &grid->selection.lines;
    const bool goes_along = lines->to.line == 1;
    const uint own_part = goes_along ? clt_divide_by(result, grid->by_list_capacity)
                                     : result & ((1U << part_bits) - 1);
    const uint slot = goes_along ? result - own_part * grid->list_capacity : result >> part_bits;
    const clt_candidates part = CLT_FN(find_candidates)(grid, at, first_part + own_part);
    if (slot >= part.count)
        return;
    const CLT_FN(entry) entry =
        CLT_FN(get_entry)(tile, CLT_FN(swizzle)(slot << part_bits | own_part));
    const CLT_T rank = CLT_FN(rank_of_entry)(entry);
    const uint position = CLT_FN(position_of_entry)(entry);
    CLT_T value = CLT_FN(bits_of_key)(rank, &lines->order);
    if (CLT_FN(rank_is_shared)(rank, &lines->order))
        value = CLT_FN(element_at)(lines, (global const CLT_T *)at.input + part.from, position,
                                   part.end);
    const long place = part.list + slot * lines->to.line;
    ((global CLT_T *)at.values)[place] = value;
    at.indices[place] = part.origin + position;
}

CLT_GROUP_FORM(CLT_FN(topk_gpu), clt_select_operands, clt_selection_grid, grid) {
    const uint part_bits = clz((uint)grid->selection.lines.span) - clz((uint)CLT_TILE_ENTRIES);
    const uint first_part = (uint)number << part_bits;
    EACH_WORKER (worker)
        CLT_FN(load_run)(grid, at, shared, first_part, part_bits, worker);
    CLT_FN(run_network)(shared, part_bits, grid->list_capacity);
    for (uint result = get_local_id(0); result < grid->list_capacity << part_bits;
         result += GROUP_SIZE)
        CLT_FN(store_result)(grid, at, shared, first_part, part_bits, result);
    return 0;
}
