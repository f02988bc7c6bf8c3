/* Template: a CPU's form of topk_of.h for a k that is much of a part. It sorts the whole part. */
#include "kernels/select/select.h"

#define CLT_RADIX_BITS 8
#define CLT_RADIX (1 << CLT_RADIX_BITS)

/* The digits are those of an unsigned number that falls as the rank rises. */
typedef struct {
    CLT_T digits;
    clt_u32 position;
} CLT_FN(sorted_entry);

CLT_INLINE clt_u32 CLT_FN(digit_of)(CLT_T digits, int place) {
    return (clt_u32)(CLT_FN(bits_of)(digits) >> (place * CLT_RADIX_BITS)) % CLT_RADIX;
}

/* An element's place is the number of those that come before it. Counting them has no branch and
 * vectorises, and so beats a sort's fewer steps in a short part. */
CLT_INLINE void CLT_FN(sort_by_counting)(CLT_GLOBAL CLT_FN(sorted_entry) *sorted,
                                         CLT_GLOBAL const CLT_T *from, clt_i32 count,
                                         clt_i64 stride, const clt_order *order) {
    enum { TOGETHER = 16 };
    CLT_T ranks[CLT_LONGEST_COUNTED_SORT];
    for (clt_i32 i = 0; i < TOGETHER; i++)
        ranks[((count - 1) & -TOGETHER) + i] = 0;
    for (clt_i32 i = 0; i < count; i++)
        ranks[i] = CLT_FN(rank)(from[i * stride], order);
    for (clt_i32 first = 0; first < count; first += TOGETHER) {
        const CLT_T *own = ranks + first;
        clt_i32 places[TOGETHER];
        for (clt_i32 i = 0; i < TOGETHER; i++)
            places[i] = 0;
        for (clt_i32 other = 0; other < count; other++) {
            const CLT_T rank = ranks[other];
            CLT_VECTORIZE
            for (clt_i32 i = 0; i < TOGETHER; i++)
                places[i] += (rank > own[i]) | ((rank == own[i]) & (other < first + i));
        }
        for (clt_i32 i = 0; i < TOGETHER && first + i < count; i++)
            sorted[places[i]].position = (clt_u32)(first + i);
    }
}

/* One stable pass, given how many entries have each digit. */
CLT_INLINE void CLT_FN(sort_by_digit)(CLT_GLOBAL CLT_FN(sorted_entry) *to,
                                      CLT_GLOBAL const CLT_FN(sorted_entry) *from, clt_i32 count,
                                      int place, clt_u32 *tallies) {
    clt_u32 start = 0;
    for (int digit = 0; digit < CLT_RADIX; digit++) {
        const clt_u32 tally = tallies[digit];
        tallies[digit] = start;
        start += tally;
    }
    CLT_SCALAR_LOOP
    for (clt_i32 i = 0; i < count; i++)
        to[tallies[CLT_FN(digit_of)(from[i].digits, place)]++] = from[i];
}

/* A radix sort, from the lowest digit up. `entries` has room for twice the part. Returns the half
 * that has the result. */
CLT_INLINE CLT_GLOBAL CLT_FN(sorted_entry) *CLT_FN(sort_by_radix)(
    CLT_GLOBAL CLT_FN(sorted_entry) *entries, CLT_GLOBAL const CLT_T *from, clt_i32 count,
    clt_i64 stride, const clt_order *order) {
    enum { PLACES = 8 * sizeof(CLT_T) / CLT_RADIX_BITS };
    const CLT_T highest = (CLT_T)~CLT_FN(lowest)();
    CLT_VECTORIZE
    for (clt_i32 i = 0; i < count; i++) {
        entries[i].digits = (CLT_T)(CLT_FN(rank)(from[i * stride], order) ^ highest);
        entries[i].position = (clt_u32)i;
    }
    clt_u32 tallies[PLACES * CLT_RADIX];
    for (int i = 0; i < PLACES * CLT_RADIX; i++)
        tallies[i] = 0;
    for (clt_i32 i = 0; i < count; i++) {
        const CLT_T digits = entries[i].digits;
        CLT_UNROLL
        for (int place = 0; place < PLACES; place++)
            tallies[place * CLT_RADIX + CLT_FN(digit_of)(digits, place)]++;
    }
    CLT_GLOBAL CLT_FN(sorted_entry) *spare = entries + count;
    CLT_AS_WRITTEN
    for (int place = 0; place < PLACES; place++) {
        clt_u32 *own = tallies + (size_t)place * CLT_RADIX;
        if (own[CLT_FN(digit_of)(entries[0].digits, place)] == (clt_u32)count)
            continue; /* all have the same digit */
        CLT_FN(sort_by_digit)(spare, entries, count, place, own);
        CLT_GLOBAL CLT_FN(sorted_entry) *const sorted = spare;
        spare = entries;
        entries = sorted;
    }
    return entries;
}

CLT_FORM(CLT_FN(sort_cpu), clt_select_operands, clt_selection, selection) {
    const clt_lines *lines = &selection->lines;
    const clt_line_part part = clt_find_part(lines, number);
    const clt_order order = lines->order;
    const clt_i64 stride = lines->from.line;
    CLT_GLOBAL const CLT_T *from = (CLT_GLOBAL const CLT_T *)at.input + part.from;
    CLT_GLOBAL CLT_FN(sorted_entry) *sorted = (CLT_GLOBAL CLT_FN(sorted_entry) *)scratch;
    if (part.count <= CLT_LONGEST_COUNTED_SORT)
        CLT_FN(sort_by_counting)(sorted, from, (clt_i32)part.count, stride, &order);
    else
        sorted = CLT_FN(sort_by_radix)(sorted, from, (clt_i32)part.count, stride, &order);
    const clt_i64 list = clt_place_of_list(lines, &part);
    CLT_SCALAR_LOOP
    for (clt_i64 i = 0; i < clt_smaller(lines->k, part.count); i++) {
        const clt_i64 position = sorted[i].position;
        ((CLT_GLOBAL CLT_T *)at.values)[list + i * lines->to.line] = from[position * stride];
        at.indices[list + i * lines->to.line] = part.first + position;
    }
    return 0;
}
