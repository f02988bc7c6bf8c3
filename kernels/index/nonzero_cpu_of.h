/* Template: a CPU's form of nonzero_of.h. */
#include "kernels/index/nonzero_of.h"
#include "kernels/tiles/blocks.h"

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
CLT_FORM(CLT_FN(nonzero_cpu), clt_nonzero_operands, clt_mask_shape, mask) {
    const clt_i64 first = number * CLT_NONZERO_SPAN;
    const clt_i64 rows = at.first_rows[number + 1] - at.first_rows[number];
    const clt_i64 last = mask->rank - 1;
    const clt_i64 length = mask->sizes[last];
    CLT_GLOBAL clt_u16 *places = (CLT_GLOBAL clt_u16 *)scratch;
    const clt_i64 found = clt_smaller(
        rows, CLT_FN(list_true)(places, at.mask + first,
                                rows ? clt_smaller(CLT_NONZERO_SPAN, mask->count - first) : 0));
    CLT_GLOBAL clt_i64 *to = at.coordinates + at.first_rows[number] * mask->rank;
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
