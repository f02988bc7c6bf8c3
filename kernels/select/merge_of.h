/* Template: merges each few of topk_of.h's sorted lists into one. An item is an entry of a list. It
 * finds its place in the merged list by counting the entries that come before it, so items need not
 * wait for each other. */
#include "kernels/select/select.h"

CLT_FORM(CLT_FN(merge_reference), clt_select_operands, clt_selection, selection) {
    const clt_lines *lines = &selection->lines;
    const clt_i64 list_capacity = clt_smaller(lines->k, lines->span);
    const clt_i64 column = clt_take_digit(&number, lines->columns);
    const clt_i64 slot = clt_take_digit(&number, list_capacity);
    const clt_i64 own_list = clt_take_digit(&number, lines->parts);
    if (slot >= clt_size_of_list(lines, own_list))
        return 0;
    const clt_i64 line = number * lines->from.outer + column * lines->from.column;
    CLT_GLOBAL const CLT_T *values = (CLT_GLOBAL const CLT_T *)at.input + line;
    const clt_i64 from = (own_list * list_capacity + slot) * lines->from.line;
    const CLT_T rank = CLT_FN(rank)(values[from], &lines->order);

    const clt_i64 merged = clt_quotient(own_list, selection->merged_lists);
    const clt_i64 end = clt_smaller((merged + 1) * selection->merged_lists, lines->parts);
    clt_i64 before = slot;
    for (clt_i64 list = merged * selection->merged_lists; list < end && before < lines->k; list++) {
        /* A binary search counts this list's entries that come first. The entry's slot has already
         * counted those of its own list. */
        clt_i64 low = 0;
        clt_i64 high = list == own_list ? 0 : clt_size_of_list(lines, list);
        while (low < high) {
            const clt_i64 middle = (low + high) / 2;
            const clt_i64 offset = (list * list_capacity + middle) * lines->from.line;
            const CLT_T other = CLT_FN(rank)(values[offset], &lines->order);
            const bool precedes =
                other == rank ? at.index[line + offset] < at.index[line + from] : other > rank;
            low = precedes ? middle + 1 : low;
            high = precedes ? high : middle;
        }
        before += low;
    }
    if (before < lines->k) {
        const clt_i64 merged_capacity =
            clt_smaller(lines->k, lines->span * selection->merged_lists);
        const clt_i64 place = number * lines->to.outer + column * lines->to.column +
                              (merged * merged_capacity + before) * lines->to.line;
        ((CLT_GLOBAL CLT_T *)at.values)[place] = values[from];
        at.indices[place] = at.index[line + from];
    }
    return 0;
}
