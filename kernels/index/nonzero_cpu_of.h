/* Template: a CPU's form of nonzero_of.h. */
#include "kernels/index/nonzero_of.h"
#include "kernels/tiles/blocks.h"

/* Lists the positions of the true elements, and returns their count. It skips a whole chunk that is
 * all false. Elsewhere it writes every position but counts only the true ones, which needs no
 * branch. */
CLT_INLINE clt_i64 CLT_FN(list_true)(CLT_GLOBAL clt_u16 *positions, CLT_GLOBAL const clt_b8 *from,
                                     clt_i64 count) {
    clt_i64 found = 0;
    for (clt_i64 first = 0; first < count; first += CLT_CHUNK_BYTES) {
        /* A last, partial chunk cannot be loaded as a vector, so it is always scanned. */
        clt_u64 must_scan = first + CLT_CHUNK_BYTES > count;
        if (!must_scan) {
            const clt_bytes chunk = *(CLT_GLOBAL const clt_bytes *)(from + first);
            for (int word = 0; word < CLT_CHUNK_BYTES / 8; word++)
                must_scan |= chunk[word];
        }
        for (clt_i64 i = first; must_scan && i < clt_smaller(first + CLT_CHUNK_BYTES, count); i++) {
            positions[found] = (clt_u16)i;
            found += from[i] != 0;
        }
    }
    return found;
}

/* The true elements in one line of the last dim share all their other coordinates, so the divisions
 * that find those are done once for each line. */
CLT_FORM(CLT_FN(nonzero_cpu), clt_nonzero_operands, clt_mask_shape, mask) {
    const clt_i64 first = number * CLT_NONZERO_SPAN;
    const clt_i64 rows = at.first_rows[number + 1] - at.first_rows[number];
    const clt_i64 last = mask->rank - 1;
    const clt_i64 length = mask->sizes[last];
    CLT_GLOBAL clt_u16 *positions = (CLT_GLOBAL clt_u16 *)scratch;
    const clt_i64 to_scan = rows ? clt_smaller(CLT_NONZERO_SPAN, mask->count - first) : 0;
    const clt_i64 listed = CLT_FN(list_true)(positions, at.mask + first, to_scan);
    /* A mask that has changed since it was counted must not overrun the part's rows. */
    const clt_i64 found = clt_smaller(rows, listed);
    CLT_GLOBAL clt_i64 *to = at.coordinates + at.first_rows[number] * mask->rank;
    for (clt_i64 next = 0; next < found;) {
        clt_i64 line = first + positions[next];
        const clt_i64 line_start = positions[next] - clt_take_digit(&line, length);
        clt_i64 end = next + 1;
        while (end < found && positions[end] < line_start + length)
            end++;
        for (clt_i64 dim = last; dim >= 0; dim--) {
            const clt_i64 common =
                dim == last ? -line_start : clt_take_digit(&line, mask->sizes[dim]);
            for (clt_i64 row = next; row < end; row++)
                to[row * (last + 1) + dim] = common + (dim == last ? positions[row] : 0);
        }
        next = end;
    }
    return 0;
}
