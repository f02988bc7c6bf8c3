/* Template: the k elements of highest rank in each part of a line, best first, and their indices.
 * A line's lists lie end to end, with room for the smaller of k and the span in each. */
#include "kernels/select/select.h"

typedef struct {
    CLT_T rank;
    clt_i64 position;
} CLT_FN(entry);

/* A part's list of results first serves as a heap, with the worst entry on top. Until it is sorted
 * it holds ranks in place of values. */
typedef struct {
    CLT_GLOBAL CLT_T *ranks;
    CLT_GLOBAL clt_i64 *positions;
    clt_i64 stride;
} CLT_FN(heap);

CLT_INLINE bool CLT_FN(is_worse)(CLT_FN(entry) a, CLT_FN(entry) b) {
    return (a.rank < b.rank) | ((a.rank == b.rank) & (a.position > b.position));
}

CLT_INLINE CLT_FN(entry) CLT_FN(heap_get)(CLT_FN(heap) heap, clt_i64 slot) {
    const CLT_FN(entry) entry = {heap.ranks[slot * heap.stride],
                                 heap.positions[slot * heap.stride]};
    return entry;
}

CLT_INLINE void CLT_FN(heap_set)(CLT_FN(heap) heap, clt_i64 slot, CLT_FN(entry) entry) {
    heap.ranks[slot * heap.stride] = entry.rank;
    heap.positions[slot * heap.stride] = entry.position;
}

/* Puts the entry in the slot, or as far below the slot as the heap's order requires. */
CLT_INLINE void CLT_FN(sift_down)(CLT_FN(heap) heap, clt_i64 size, clt_i64 slot,
                                  CLT_FN(entry) entry) {
    for (clt_i64 child = 2 * slot + 1; child < size; child = 2 * slot + 1) {
        /* The worse child is chosen by arithmetic, since a branch on it could not be predicted. An
         * only child is compared with itself. */
        const clt_i64 sibling = child + (child + 1 < size);
        child += CLT_FN(is_worse)(CLT_FN(heap_get)(heap, sibling), CLT_FN(heap_get)(heap, child));
        if (!CLT_FN(is_worse)(CLT_FN(heap_get)(heap, child), entry))
            break;
        CLT_FN(heap_set)(heap, slot, CLT_FN(heap_get)(heap, child));
        slot = child;
    }
    CLT_FN(heap_set)(heap, slot, entry);
}

/* Returns the position of the worst entry, and frees the heap's last slot. */
CLT_INLINE clt_i64 CLT_FN(pop_worst)(CLT_FN(heap) heap, clt_i64 last) {
    const clt_i64 worst = *heap.positions;
    CLT_FN(sift_down)(heap, last, 0, CLT_FN(heap_get)(heap, last));
    return worst;
}

/* Keeps the k best elements so far in a heap. `is_dense` is a constant that says that the line has
 * unit stride. One vectorised loop can then dismiss a stretch in which nothing beats the heap's
 * worst. */
CLT_INLINE void CLT_FN(topk_by_heap)(const clt_lines *lines, clt_select_operands at, clt_i64 number,
                                     bool is_dense) {
    const clt_line_part part = clt_find_part(lines, number);
    const clt_order order = lines->order;
    const clt_i64 stretch = 64;
    const clt_i64 stride = is_dense ? 1 : lines->from.line;
    const clt_i64 size = clt_smaller(lines->k, part.count);
    const clt_i64 list = clt_place_of_list(lines, &part);
    const CLT_FN(heap) heap = {(CLT_GLOBAL CLT_T *)at.values + list, at.indices + list,
                               lines->to.line};
    CLT_GLOBAL const CLT_T *from = (CLT_GLOBAL const CLT_T *)at.input + part.from;
    for (clt_i64 i = size - 1; i >= 0; i--) {
        const CLT_FN(entry) entry = {CLT_FN(rank)(from[i * stride], &order), i};
        CLT_FN(sift_down)(heap, size, i, entry);
    }
    for (clt_i64 first = size; first < part.count; first += stretch) {
        if (is_dense && first + stretch <= part.count &&
            CLT_FN(rank_of_key)(CLT_FN(highest_key)(from + first, stretch, &order), &order) <=
                *heap.ranks)
            continue;
        for (clt_i64 i = first; i < clt_smaller(first + stretch, part.count); i++) {
            const CLT_FN(entry) entry = {CLT_FN(rank)(from[i * stride], &order), i};
            if (entry.rank > *heap.ranks)
                CLT_FN(sift_down)(heap, size, 0, entry);
        }
    }
    /* A heap sort moves the worst entry to the end each time, where it gets its value and its index
     * in the line. */
    for (clt_i64 last = size - 1; last >= 0; last--) {
        const clt_i64 worst = CLT_FN(pop_worst)(heap, last);
        const CLT_FN(entry) result = {from[worst * stride], part.first + worst};
        CLT_FN(heap_set)(heap, last, result);
    }
}

CLT_INLINE CLT_FN(entry)
    CLT_FN(shortlisted_entry)(const clt_selection *selection, clt_select_operands at,
                              const clt_candidates *part, clt_i64 slot) {
    const clt_lines *lines = &selection->lines;
    const clt_u32 position = clt_position_of_slot(selection, at.index, part, (clt_u32)slot);
    const CLT_T element = CLT_FN(element_at)(lines, (CLT_GLOBAL const CLT_T *)at.input + part->from,
                                             position, part->end);
    const CLT_FN(entry) entry = {CLT_FN(rank)(element, &lines->order), position};
    return entry;
}

/* The same for a part of a shortlist, whose positions come in any order. */
CLT_INLINE void CLT_FN(topk_of_shortlist)(const clt_selection *selection, clt_select_operands at,
                                          clt_i64 number) {
    const clt_lines *lines = &selection->lines;
    const clt_i64 column = clt_take_digit(&number, lines->columns);
    const clt_i64 own_part = clt_take_digit(&number, lines->parts);
    const clt_candidates part = clt_find_candidates(selection, true, number, own_part, column);
    const clt_i64 size = clt_size_of_list(lines, own_part);
    const CLT_FN(heap) heap = {(CLT_GLOBAL CLT_T *)at.values + part.list, at.indices + part.list,
                               lines->to.line};
    for (clt_i64 slot = size - 1; slot >= 0; slot--)
        CLT_FN(sift_down)(heap, size, slot, CLT_FN(shortlisted_entry)(selection, at, &part, slot));
    for (clt_i64 slot = size; slot < part.count; slot++) {
        const CLT_FN(entry) entry = CLT_FN(shortlisted_entry)(selection, at, &part, slot);
        if (CLT_FN(is_worse)(CLT_FN(heap_get)(heap, 0), entry))
            CLT_FN(sift_down)(heap, size, 0, entry);
    }
    CLT_GLOBAL const CLT_T *line = (CLT_GLOBAL const CLT_T *)at.input + part.from;
    for (clt_i64 last = size - 1; last >= 0; last--) {
        const clt_i64 worst = CLT_FN(pop_worst)(heap, last);
        const CLT_FN(entry) result = {CLT_FN(element_at)(lines, line, (clt_u32)worst, part.end),
                                      worst};
        CLT_FN(heap_set)(heap, last, result);
    }
}

CLT_FORM(CLT_FN(topk_reference), clt_select_operands, clt_selection, selection) {
    if (at.index)
        CLT_FN(topk_of_shortlist)(selection, at, number);
    else
        CLT_FN(topk_by_heap)(&selection->lines, at, number, false);
    return 0;
}
