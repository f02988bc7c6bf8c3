/* Routine: the coordinates of a mask's true elements. at.index has each part's first row of them.
 */

/* Only the rows before `end` are written, so that a mask which changes meanwhile does no harm. */
CLT_INLINE void CLT_FN(locate_range)(const clt_locating *mask, clt_task_memory at, clt_i64 first,
                                     clt_i64 count, clt_i64 row, clt_i64 end) {
    for (clt_i64 i = first; i < first + count && row < end; i++) {
        if (((CLT_GLOBAL const clt_b8 *)at.input)[i] == 0)
            continue;
        clt_i64 number = i;
        for (clt_i64 dim = mask->rank - 1; dim >= 0; dim--)
            at.indices[row * mask->rank + dim] = clt_take_digit(&number, mask->sizes[dim]);
        row++;
    }
}

CLT_ONE(locate, clt_locating, mask) {
    const clt_i64 first = number * CLT_LOCATE_SPAN;
    CLT_FN(locate_range)(mask, at, first, clt_smaller(CLT_LOCATE_SPAN, mask->count - first),
                         at.index[number], at.index[number + 1]);
    return 0;
}

#if CLT_CPU_SHAPED

/* Lists the true elements' places with no branch on any one, skipping runs that are all false. */
CLT_INLINE clt_i64 CLT_FN(list_true)(CLT_GLOBAL clt_u16 *places, CLT_GLOBAL const clt_b8 *from,
                                     clt_i64 count) {
    clt_i64 found = 0;
    for (clt_i64 first = 0; first < count; first += CLT_CHUNK_BYTES) {
        clt_u64 any = first + CLT_CHUNK_BYTES > count;
        if (!any) {
            const clt_bytes chunk = *(CLT_GLOBAL const clt_bytes *)(from + first);
            for (int word = 0; word < CLT_CHUNK_BYTES / 8; word++)
                any |= chunk[word];
        }
        for (clt_i64 i = first; any && i < clt_smaller(first + CLT_CHUNK_BYTES, count); i++) {
            places[found] = (clt_u16)i;
            found += from[i] != 0;
        }
    }
    return found;
}

/* It divides only where it moves to another line of the last dim. */
CLT_TILE(locate, clt_locating, mask) {
    const clt_i64 first = number * CLT_LOCATE_SPAN;
    const clt_i64 rows = at.index[number + 1] - at.index[number];
    const clt_i64 last = mask->rank - 1;
    const clt_i64 length = mask->sizes[last];
    CLT_GLOBAL clt_u16 *places = (CLT_GLOBAL clt_u16 *)scratch;
    const clt_i64 found = clt_smaller(
        rows, CLT_FN(list_true)(places, (CLT_GLOBAL const clt_b8 *)at.input + first,
                                rows ? clt_smaller(CLT_LOCATE_SPAN, mask->count - first) : 0));
    CLT_GLOBAL clt_i64 *to = at.indices + at.index[number] * mask->rank;
    for (clt_i64 next = 0; next < found;) {
        clt_i64 line = first + places[next];
        const clt_i64 start = places[next] - clt_take_digit(&line, length);
        clt_i64 end = next + 1;
        while (end < found && places[end] < start + length)
            end++;
        for (clt_i64 dim = last; dim >= 0; dim--) {
            const clt_i64 shared = dim == last ? -start : clt_take_digit(&line, mask->sizes[dim]);
            for (clt_i64 row = next; row < end; row++)
                to[row * (last + 1) + dim] = shared + (dim == last ? places[row] : 0);
        }
        next = end;
    }
    return 0;
}

#else

CLT_TEAM(locate, clt_locating, mask) {
    const int own = get_local_id(0);
    const clt_i64 first = number * CLT_LOCATE_SPAN + own * (CLT_LOCATE_SPAN / GROUP_SIZE);
    const clt_i64 count = clt_smaller(CLT_LOCATE_SPAN / GROUP_SIZE, mask->count - first);
    int found = 0;
    for (int i = 0; i < count; i++)
        found += ((global const clt_b8 *)at.input)[first + i] != 0;

    local int *totals = (local int *)shared;
    int through_own = found;
    CLT_UNROLL
    for (int reach = 1; reach < GROUP_SIZE; reach *= 2) {
        totals[own] = through_own;
        barrier(CLK_LOCAL_MEM_FENCE);
        through_own += own >= reach ? totals[own - reach] : 0;
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    const clt_i64 end = at.index[number] + through_own;
    CLT_FN(locate_range)(mask, at, first, count, end - found,
                         clt_smaller(end, at.index[number + 1]));
    return 0;
}

#endif
