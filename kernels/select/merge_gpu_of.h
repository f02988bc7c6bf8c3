/* Template: a GPU's form of merge_of.h, for two lists at a time. A work-group makes one tile of the
 * merged list. It finds the stretch of each list that belongs there, by a merge path, and reads
 * those once. An entry's place is then its own slot, plus the better entries of the other stretch.
 */
#include "kernels/select/entry_gpu_of.h"

/* Two lists, or a stretch of each. They have unit stride. */
typedef struct {
    long left, right; /* offsets */
    uint left_size, right_size;
} CLT_FN(list_pair);

CLT_INLINE CLT_FN(entry)
    CLT_FN(read_entry)(const clt_lines *lines, clt_select_operands at, long offset) {
    const CLT_T rank = CLT_FN(rank)(((global const CLT_T *)at.input)[offset], &lines->order);
    return CLT_FN(make_entry)(rank, (uint)at.index[offset]);
}

/* How many of the best `count` entries of the two lists are in the left one. */
CLT_INLINE uint CLT_FN(share_of_left)(const clt_lines *lines, clt_select_operands at,
                                      CLT_FN(list_pair) lists, uint count) {
    uint low = sub_sat(count, lists.right_size);
    uint high = min(count, lists.left_size);
    while (low < high) {
        const uint middle = (low + high) / 2;
        const bool is_taken =
            CLT_FN(is_better)(CLT_FN(read_entry)(lines, at, lists.left + middle),
                              CLT_FN(read_entry)(lines, at, lists.right + (count - 1 - middle)));
        low = is_taken ? middle + 1 : low;
        high = is_taken ? high : middle;
    }
    return low;
}

/* The stretches that make the merged list's entries from `first` up to `end`. The shares came
 * through local memory, and are clamped so that a faulty driver cannot take them out of the lists.
 */
CLT_INLINE CLT_FN(list_pair)
    CLT_FN(stretches_of)(CLT_FN(list_pair) lists, uint first, uint end, local const uint *shares) {
    const uint left_first =
        clamp(shares[0], sub_sat(first, lists.right_size), min(first, lists.left_size));
    const uint left_end = clamp(shares[1], max(left_first, sub_sat(end, lists.right_size)),
                                min(left_first + (end - first), lists.left_size));
    const uint left_size = left_end - left_first;
    const CLT_FN(list_pair) stretches = {lists.left + left_first,
                                         lists.right + (first - left_first), left_size,
                                         end - first - left_size};
    return stretches;
}

/* The tile holds the left stretch, and then the right. */
CLT_INLINE long CLT_FN(offset_of_slot)(CLT_FN(list_pair) stretches, uint slot) {
    return slot < stretches.left_size ? stretches.left + slot
                                      : stretches.right + (slot - stretches.left_size);
}

CLT_INLINE void CLT_FN(load_stretches)(const clt_lines *lines, clt_select_operands at,
                                       local ulong *tile, CLT_FN(list_pair) stretches,
                                       uint worker) {
    CLT_T values[CLT_OWN_ENTRIES];
    uint positions[CLT_OWN_ENTRIES];
    EACH_OF (i, CLT_OWN_ENTRIES) {
        const uint slot = i * CLT_LARGEST_GROUP + worker;
        values[i] = 0;
        positions[i] = 0;
        if (slot < stretches.left_size + stretches.right_size) {
            const long offset = CLT_FN(offset_of_slot)(stretches, slot);
            values[i] = ((global const CLT_T *)at.input)[offset];
            positions[i] = (uint)at.index[offset];
        }
    }
    EACH_OF (i, CLT_OWN_ENTRIES) {
        const CLT_T rank = CLT_FN(rank)(values[i], &lines->order);
        CLT_FN(set_entry)(tile, i * CLT_LARGEST_GROUP + worker,
                          CLT_FN(make_entry)(rank, positions[i]));
    }
}

/* Counts the entries that are better than this one, in a sorted stretch of less than a tile. */
CLT_INLINE uint CLT_FN(count_better)(local const ulong *tile, uint first, uint size,
                                     CLT_FN(entry) entry) {
    uint count = 0;
    EACH_OF (halvings, CLT_TILE_ENTRY_BITS) {
        const uint more = count + (CLT_TILE_ENTRIES / 2 >> halvings);
        if (more <= size && CLT_FN(is_better)(CLT_FN(get_entry)(tile, first + more - 1), entry))
            count = more;
    }
    return count;
}

CLT_INLINE void CLT_FN(place_entry)(const clt_lines *lines, clt_select_operands at,
                                    local const ulong *tile, CLT_FN(list_pair) stretches, long to,
                                    uint slot) {
    const CLT_FN(entry) entry = CLT_FN(get_entry)(tile, slot);
    const bool is_left = slot < stretches.left_size;
    const uint before =
        (is_left ? slot : slot - stretches.left_size) +
        CLT_FN(count_better)(tile, is_left ? stretches.left_size : 0,
                             is_left ? stretches.right_size : stretches.left_size, entry);
    const CLT_T rank = CLT_FN(rank_of_entry)(entry);
    CLT_T value = CLT_FN(bits_of_key)(rank, &lines->order);
    if (CLT_FN(rank_is_shared)(rank, &lines->order))
        value = ((global const CLT_T *)at.input)[CLT_FN(offset_of_slot)(stretches, slot)];
    const long place = to + before * lines->to.line;
    ((global CLT_T *)at.values)[place] = value;
    at.indices[place] = CLT_FN(position_of_entry)(entry);
}

/* The grid's parts are the tiles of all of a line's merged lists, and its list_capacity is the
 * number of tiles that one of those lists has. */
CLT_GROUP_FORM(CLT_FN(merge_gpu), clt_select_operands, clt_selection_grid, grid) {
    const clt_lines *lines = &grid->selection.lines;
    const clt_grid_place place = clt_find_grid_place(grid, (uint)number);
    const uint merged = clt_divide_by(place.part, grid->by_list_capacity);
    const long capacity = clt_smaller(lines->k, lines->span);
    const long left =
        place.outer * lines->from.outer + place.column * lines->from.column + 2 * merged * capacity;
    const CLT_FN(list_pair) lists = {left, left + capacity,
                                     (uint)clt_size_of_list(lines, 2 * merged),
                                     (uint)clt_larger(clt_size_of_list(lines, 2 * merged + 1), 0)};
    const uint size = min((uint)lines->k, lists.left_size + lists.right_size);
    const uint first = min((place.part - merged * grid->list_capacity) * CLT_TILE_ENTRIES, size);
    const uint end = min(first + CLT_TILE_ENTRIES, size);

    local uint *shares = (local uint *)(shared + CLT_TILE_WORDS(sizeof(CLT_T)));
    if (get_local_id(0) < 2)
        shares[get_local_id(0)] =
            CLT_FN(share_of_left)(lines, at, lists, get_local_id(0) ? end : first);
    barrier(CLK_LOCAL_MEM_FENCE);
    const CLT_FN(list_pair) stretches = CLT_FN(stretches_of)(lists, first, end, shares);
    EACH_WORKER (worker)
        CLT_FN(load_stretches)(lines, at, shared, stretches, worker);
    barrier(CLK_LOCAL_MEM_FENCE);
    const long to = place.outer * lines->to.outer + place.column * lines->to.column +
                    (merged * clt_smaller(lines->k, 2 * lines->span) + first) * lines->to.line;
    for (uint slot = get_local_id(0); slot < end - first; slot += GROUP_SIZE)
        CLT_FN(place_entry)(lines, at, shared, stretches, to, slot);
    return 0;
}
