/* Routine: the k elements of highest rank in each part of a line, best first, and their indices.
 * A line's lists lie end to end, with room for the smaller of k and the span in each. */

typedef struct {
    CLT_T rank;
    clt_i64 position;
} CLT_FN(entry);

/* While it is a heap, with the worst on top, a list holds ranks in place of values. */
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

/* Puts the entry in the slot, or as far below as it belongs. */
CLT_INLINE void CLT_FN(sink)(CLT_FN(heap) heap, clt_i64 size, clt_i64 slot, CLT_FN(entry) entry) {
    for (clt_i64 child = 2 * slot + 1; child < size; slot = child, child = 2 * slot + 1) {
        child += CLT_FN(is_worse)(CLT_FN(heap_get)(heap, child + (child + 1 < size)),
                                  CLT_FN(heap_get)(heap, child));
        if (!CLT_FN(is_worse)(CLT_FN(heap_get)(heap, child), entry))
            break;
        CLT_FN(heap_set)(heap, slot, CLT_FN(heap_get)(heap, child));
    }
    CLT_FN(heap_set)(heap, slot, entry);
}

/* With `skips`, a constant, one vectorised loop dismisses a stretch with nothing good enough. */
CLT_INLINE void CLT_FN(top_by_heap)(const clt_lines *lines, clt_task_memory at, clt_i64 number,
                                    bool skips) {
    const clt_line_part part = clt_find_part(lines, number);
    const clt_order order = lines->order;
    const clt_i64 stretch = 64;
    const clt_i64 stride = skips ? 1 : lines->from.line;
    const clt_i64 size = clt_smaller(lines->k, part.count);
    const clt_i64 list = clt_place_of_list(lines, &part);
    const CLT_FN(heap) heap = {(CLT_GLOBAL CLT_T *)at.values + list, at.indices + list,
                               lines->to.line};
    CLT_GLOBAL const CLT_T *from = (CLT_GLOBAL const CLT_T *)at.input + part.from;
    for (clt_i64 i = size - 1; i >= 0; i--) {
        const CLT_FN(entry) entry = {CLT_FN(rank)(from[i * stride], &order), i};
        CLT_FN(sink)(heap, size, i, entry);
    }
    for (clt_i64 first = size; first < part.count; first += stretch) {
        if (skips && first + stretch <= part.count &&
            CLT_FN(rank_of_key)(CLT_FN(highest_key)(from + first, stretch, &order), &order) <=
                *heap.ranks)
            continue;
        for (clt_i64 i = first; i < clt_smaller(first + stretch, part.count); i++) {
            const CLT_FN(entry) entry = {CLT_FN(rank)(from[i * stride], &order), i};
            if (entry.rank > *heap.ranks)
                CLT_FN(sink)(heap, size, 0, entry);
        }
    }
    for (clt_i64 last = size - 1; last >= 0; last--) {
        const clt_i64 worst = *heap.positions;
        CLT_FN(sink)(heap, last, 0, CLT_FN(heap_get)(heap, last));
        const CLT_FN(entry) result = {from[worst * stride], part.first + worst};
        CLT_FN(heap_set)(heap, last, result);
    }
}

CLT_ONE(top, clt_lines, lines) {
    CLT_FN(top_by_heap)(lines, at, number, false);
    return 0;
}

#if CLT_CPU_SHAPED

#define CLT_LONGEST_PICKED 1024

/* Picks the best that is left, k times. In a short part that is faster than a heap's branches. */
CLT_INLINE void CLT_FN(top_by_picking)(const clt_lines *lines, clt_task_memory at,
                                       clt_line_part part) {
    const clt_order order = lines->order;
    const clt_i32 taken = 0x7fffffff;
    const clt_i32 count = (clt_i32)part.count;
    const clt_i32 padded = (count + 15) & -16;
    CLT_GLOBAL const CLT_T *from = (CLT_GLOBAL const CLT_T *)at.input + part.from;
    CLT_T ranks[CLT_LONGEST_PICKED];
    clt_i32 positions[CLT_LONGEST_PICKED];
    for (clt_i32 i = 0; i < 16; i++)
        ranks[padded - 16 + i] = CLT_FN(lowest)();
    for (clt_i32 i = 0; i < count; i++)
        ranks[i] = CLT_FN(rank)(from[i], &order);
    for (clt_i32 i = 0; i < padded; i++)
        positions[i] = i;
    clt_i64 place = clt_place_of_list(lines, &part);
    for (clt_i64 left = clt_smaller(lines->k, count); left > 0; left--, place += lines->to.line) {
        CLT_T best = CLT_FN(lowest)();
        for (clt_i32 i = 0; i < padded; i++)
            best = CLT_FN(maximum)(best, ranks[i]);
        clt_i32 first = taken;
        for (clt_i32 i = 0; i < padded; i++)
            first = clt_minimum_i32(first, positions[i] | (ranks[i] == best ? 0 : taken));
        ranks[first] = CLT_FN(lowest)();
        positions[first] = taken;
        ((CLT_GLOBAL CLT_T *)at.values)[place] = from[first];
        at.indices[place] = part.first + first;
    }
}

CLT_TILE(top, clt_lines, lines) {
    const clt_line_part part = clt_find_part(lines, number);
    if (part.count <= CLT_LONGEST_PICKED)
        CLT_FN(top_by_picking)(lines, at, part);
    else
        CLT_FN(top_by_heap)(lines, at, number, true);
    return 0;
}

#else

#undef CLT_SHARED_WORDS
#define CLT_SHARED_WORDS CLT_SORT_WORDS

/* A bitonic sort of the part. The span is a power of two, up to CLT_SPAN. */
CLT_TEAM(top, clt_lines, lines) {
    const clt_line_part part = clt_find_part(lines, number);
    const int span = lines->span;
    global const CLT_T *from = (global const CLT_T *)at.input + part.from;
    local CLT_T *ranks = (local CLT_T *)shared;
    local ushort *positions = (local ushort *)(shared + CLT_SPAN);
    for (int i = get_local_id(0); i < span; i += GROUP_SIZE) {
        CLT_T rank = CLT_FN(lowest)();
        if (i < part.count)
            rank = CLT_FN(rank)(from[i * lines->from.line], &lines->order);
        ranks[i] = rank;
        positions[i] = i;
    }
    for (int run = 2, gap = 1; run <= span;) {
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int pair = get_local_id(0); pair < span / 2; pair += GROUP_SIZE) {
            const int i = 2 * pair - (pair & (gap - 1));
            const CLT_FN(entry) left = {ranks[i], positions[i]};
            const CLT_FN(entry) right = {ranks[i + gap], positions[i + gap]};
            if (CLT_FN(is_worse)(left, right) == ((i & run) == 0)) {
                ranks[i] = right.rank;
                positions[i] = right.position;
                ranks[i + gap] = left.rank;
                positions[i + gap] = left.position;
            }
        }
        run *= gap == 1 ? 2 : 1;
        gap = gap == 1 ? run / 2 : gap / 2;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int i = get_local_id(0); i < clt_smaller(lines->k, part.count); i += GROUP_SIZE) {
        const clt_i64 place = clt_place_of_list(lines, &part) + i * lines->to.line;
        ((global CLT_T *)at.values)[place] = from[positions[i] * lines->from.line];
        at.indices[place] = part.first + positions[i];
    }
    return 0;
}

#endif
