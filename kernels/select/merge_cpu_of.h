/* Template: a CPU's form of merge_of.h, for pairs of dense lists. An item is a stretch of a merged
 * list. Binary searches find which entries of each list it takes. */
#include "kernels/select/select.h"

typedef struct {
    CLT_GLOBAL const CLT_T *values;
    CLT_GLOBAL const clt_i64 *indices;
    clt_i64 first_size, second_size;
    clt_i64 second; /* the offset of the second list */
} CLT_FN(list_pair);

/* How many of the first `merged` entries of the result come from the first list. */
CLT_INLINE clt_i64 CLT_FN(share_of_first)(const CLT_FN(list_pair) *pair, clt_i64 merged,
                                          const clt_order *order) {
    clt_i64 low = clt_larger(merged - pair->second_size, 0);
    clt_i64 high = clt_smaller(merged, pair->first_size);
    while (low < high) {
        const clt_i64 own = (low + high) / 2;
        const clt_i64 other = pair->second + merged - 1 - own;
        const CLT_T rank = CLT_FN(rank)(pair->values[own], order);
        const CLT_T other_rank = CLT_FN(rank)(pair->values[other], order);
        if (rank == other_rank ? pair->indices[own] < pair->indices[other] : rank > other_rank)
            low = own + 1;
        else
            high = own;
    }
    return low;
}

/* The scratch holds the ranks of the entries that the item takes. */
CLT_FORM(CLT_FN(merge_cpu), clt_select_operands, clt_selection, selection) {
    const clt_lines *lines = &selection->lines;
    const clt_order order = lines->order;
    const clt_i64 capacity = clt_smaller(lines->k, lines->span);
    const clt_i64 merged_capacity = clt_smaller(lines->k, 2 * lines->span);
    const clt_i64 first =
        CLT_MERGED_STRETCH *
        clt_take_digit(&number, clt_divide_up(merged_capacity, CLT_MERGED_STRETCH));
    const clt_i64 merged = clt_take_digit(&number, clt_divide_up(lines->parts, 2));
    const clt_i64 column = clt_take_digit(&number, lines->columns);
    const clt_i64 start =
        number * lines->from.outer + column * lines->from.column + 2 * merged * capacity;
    const CLT_FN(list_pair) pair = {(CLT_GLOBAL const CLT_T *)at.input + start, at.index + start,
                                    clt_size_of_list(lines, 2 * merged),
                                    clt_larger(clt_size_of_list(lines, 2 * merged + 1), 0),
                                    capacity};
    const clt_i64 end = clt_smaller(first + CLT_MERGED_STRETCH,
                                    clt_smaller(lines->k, pair.first_size + pair.second_size));
    if (first >= end)
        return 0;

    /* a and b go along the two lists. */
    clt_i64 a = CLT_FN(share_of_first)(&pair, first, &order);
    clt_i64 b = pair.second + first - a;
    const clt_i64 a_end = CLT_FN(share_of_first)(&pair, end, &order);
    const clt_i64 b_end = pair.second + end - a_end;
    const clt_i64 a_shift = -a;
    const clt_i64 b_shift = a_end - a - b;
    CLT_GLOBAL CLT_T *ranks = (CLT_GLOBAL CLT_T *)scratch;
    CLT_VECTORIZE
    for (clt_i64 i = a; i < a_end; i++)
        ranks[i + a_shift] = CLT_FN(rank)(pair.values[i], &order);
    CLT_VECTORIZE
    for (clt_i64 i = b; i < b_end; i++)
        ranks[i + b_shift] = CLT_FN(rank)(pair.values[i], &order);

    clt_i64 place = number * lines->to.outer + column * lines->to.column +
                    (merged * merged_capacity + first) * lines->to.line;
    for (clt_i64 left = end - first; left > 0; left--, place += lines->to.line) {
        /* The choice is made by arithmetic, since a branch on it could not be predicted. */
        clt_i64 takes_a = a < a_end;
        if (a < a_end && b < b_end) {
            takes_a = ranks[a + a_shift] > ranks[b + b_shift];
            if (ranks[a + a_shift] == ranks[b + b_shift])
                takes_a = pair.indices[a] < pair.indices[b];
        }
        const clt_i64 taken = b + ((a - b) & -takes_a);
        ((CLT_GLOBAL CLT_T *)at.values)[place] = pair.values[taken];
        at.indices[place] = pair.indices[taken];
        a += takes_a;
        b += 1 - takes_a;
    }
    return 0;
}
