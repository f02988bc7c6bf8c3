/* Template: a GPU's form of peaks_of.h, for dense lines whose chunks are aligned. A work-group
 * reads CLT_PEAK_PACKETS packets, from as many lines as that takes, and leaves each one's best key
 * in local memory. One work-item then joins those of each chunk. */
#include "kernels/select/select_gpu.h"

#undef LANES
#define LANES (16 / CLT_ITEM_BYTES)

/* The gaps put the same packet of neighbouring chunks in different banks. */
CLT_INLINE uint CLT_FN(place_of_key)(uint packet) {
    return packet + packet / CLT_MOST_CHUNK_PACKETS;
}

typedef struct {
    global const CLT_T *line;
    uint first, end; /* the positions of the packet, and of the line's end */
} CLT_FN(packet_place);

/* Chunks are numbered through all the lines. One beyond the last has no elements. */
CLT_INLINE CLT_FN(packet_place)
    CLT_FN(find_packet)(const clt_selection_grid *grid, clt_select_operands at, uint first_chunk,
                        uint packet) {
    const clt_selection *selection = &grid->selection;
    const uint chunk_bits = (uint)selection->chunk_bits;
    const uint chunk = first_chunk + (packet * LANES >> chunk_bits);
    const uint outer = clt_divide_by(chunk, grid->by_parts);
    const long start = outer * selection->lines.from.outer;
    const CLT_FN(packet_place) place = {(global const CLT_T *)at.input + start,
                                        ((first_chunk - outer * grid->parts) << chunk_bits) +
                                            packet * LANES - clt_skew_of_line(selection, start),
                                        chunk < grid->count ? (uint)selection->lines.length : 0};
    return place;
}

/* For a packet that reaches beyond an end of its line. */
CLT_INLINE uint4 CLT_FN(load_edge)(const clt_lines *lines, CLT_FN(packet_place) place) {
    CLT_T elements[LANES];
    EACH_LANE (lane)
        elements[lane] = CLT_FN(element_at)(lines, place.line, place.first + lane, place.end);
    uint4 words = 0U;
    EACH_LANE (lane)
        words = clt_set_lane(words, lane, sizeof(CLT_T), CLT_FN(bits_of)(elements[lane]));
    return words;
}

CLT_INLINE CLT_T CLT_FN(best_key_of_packet)(uint4 words, const clt_order *order) {
    CLT_T best = CLT_FN(lowest)();
    EACH_LANE (lane)
        best = CLT_FN(maximum)(best,
                               CLT_FN(key)((CLT_T)clt_get_lane(words, lane, sizeof best), order));
    return best;
}

/* The whole packets are loaded before any other branch, which would wait for each load in turn. */
CLT_INLINE void CLT_FN(rank_packets)(const clt_selection_grid *grid, clt_select_operands at,
                                     local CLT_T *keys, uint first_chunk, uint worker) {
    enum { OWN_PACKETS = CLT_PEAK_PACKETS / CLT_LARGEST_GROUP };
    const clt_lines *lines = &grid->selection.lines;
    uint4 words[OWN_PACKETS];
    EACH_OF (i, OWN_PACKETS) {
        const CLT_FN(packet_place) place =
            CLT_FN(find_packet)(grid, at, first_chunk, i * CLT_LARGEST_GROUP + worker);
        words[i] = 0U;
        if (clt_are_before(place.first, LANES, place.end))
            words[i] = *(global const uint4 *)(place.line + place.first);
    }
    EACH_OF (i, OWN_PACKETS) {
        const uint packet = i * CLT_LARGEST_GROUP + worker;
        const CLT_FN(packet_place) place = CLT_FN(find_packet)(grid, at, first_chunk, packet);
        if (!clt_are_before(place.first, LANES, place.end))
            words[i] = CLT_FN(load_edge)(lines, place);
        keys[CLT_FN(place_of_key)(packet)] = CLT_FN(best_key_of_packet)(words[i], &lines->order);
    }
}

CLT_GROUP_FORM(CLT_FN(peaks_along_gpu), clt_select_operands, clt_selection_grid, grid) {
    const clt_order *order = &grid->selection.lines.order;
    const uint chunk_packets = (uint)grid->selection.lines.span / LANES;
    const uint chunks = CLT_PEAK_PACKETS * LANES >> (uint)grid->selection.chunk_bits;
    const uint first_chunk = (uint)number * chunks;
    local CLT_T *keys = (local CLT_T *)shared;
    EACH_WORKER (worker)
        CLT_FN(rank_packets)(grid, at, keys, first_chunk, worker);
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint chunk = get_local_id(0); chunk < min(chunks, grid->count - first_chunk);
         chunk += GROUP_SIZE) {
        local const CLT_T *own = keys + CLT_FN(place_of_key)(chunk * chunk_packets);
        CLT_T best = own[0];
        for (uint packet = 1; packet < chunk_packets; packet++)
            best = CLT_FN(maximum)(best, own[packet]);
        ((global CLT_T *)at.values)[first_chunk + chunk] = CLT_FN(bits_of_key)(best, order);
    }
    return 0;
}
