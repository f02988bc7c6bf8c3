/* Template: merges every CLT_MERGED_LISTS of topk_of.h's lists into one. An item is an entry, which
 * finds its place by counting those that come before it. */
#include "kernels/reduce/reduce.h"

CLT_INLINE clt_i64 CLT_FN(list_size)(const clt_lines *lines, clt_i64 list) {
    return clt_smaller(clt_smaller(lines->k, lines->span), lines->length - list * lines->span);
}

CLT_FORM(CLT_FN(merge_reference), clt_reduce_operands, clt_lines, lines) {
    const clt_i64 room = clt_smaller(lines->k, lines->span);
    const clt_i64 column = clt_take_digit(&number, lines->columns);
    const clt_i64 slot = clt_take_digit(&number, room);
    const clt_i64 own = clt_take_digit(&number, lines->parts);
    if (slot >= CLT_FN(list_size)(lines, own))
        return 0;
    const clt_i64 line = number * lines->from.outer + column * lines->from.column;
    CLT_GLOBAL const CLT_T *values = (CLT_GLOBAL const CLT_T *)at.input + line;
    const clt_i64 from = (own * room + slot) * lines->from.line;
    const CLT_T rank = CLT_FN(rank)(values[from], &lines->order);

    const clt_i64 merged = own / CLT_MERGED_LISTS;
    const clt_i64 end = clt_smaller((merged + 1) * CLT_MERGED_LISTS, lines->parts);
    clt_i64 before = slot;
    for (clt_i64 list = merged * CLT_MERGED_LISTS; list < end && before < lines->k; list++) {
        clt_i64 low = 0;
        for (clt_i64 high = list == own ? 0 : CLT_FN(list_size)(lines, list); low < high;) {
            const clt_i64 middle = (low + high) / 2;
            const CLT_T other =
                CLT_FN(rank)(values[(list * room + middle) * lines->from.line], &lines->order);
            const bool precedes = (other > rank) | ((other == rank) & (list < own));
            low = precedes ? middle + 1 : low;
            high = precedes ? high : middle;
        }
        before += low;
    }
    if (before < lines->k) {
        const clt_i64 merged_room = clt_smaller(lines->k, lines->span * CLT_MERGED_LISTS);
        const clt_i64 place = number * lines->to.outer + column * lines->to.column +
                              (merged * merged_room + before) * lines->to.line;
        ((CLT_GLOBAL CLT_T *)at.values)[place] = values[from];
        at.indices[place] = at.index[line + from];
    }
    return 0;
}
