/* Template: a GPU's form of settle_of.h. One work-group takes the boxes a word at a time.
 *
 * Only the boxes of one word must be taken in turn, and their bits are in local memory. Each of 32
 * work-items then gathers one later word from the rows of the boxes that were kept. */
#include "kernels/vision/settle_of.h"

/* `rows` are the words that the matrix's diagonal passes through. */
CLT_INLINE uint CLT_FN(kept_of_word)(local const uint *rows, uint suppressed) {
    uint kept = 0;
    for (int i = 0; i < CLT_BOXES_PER_WORD; i++) {
        const uint own_bit = rows[i] & ~suppressed & 1U << i;
        kept |= own_bit;
        suppressed |= own_bit ? rows[i] : 0;
    }
    return kept;
}

CLT_GROUP_FORM(CLT_FN(settle_boxes_gpu), clt_settle_operands, clt_nms_geometry, geometry) {
    const int own = get_local_id(0);
    const int size = geometry->size;
    const int words = size / CLT_BOXES_PER_WORD;
    const clt_i64 earlier = at.earlier_total ? clt_at_most(*at.earlier_total, geometry->first) : 0;
    local uint *diagonal = (local uint *)shared;
    local uint *suppressed = diagonal + CLT_LARGEST_BATCH;
    for (int place = own; place < size; place += GROUP_SIZE)
        diagonal[place] = at.matrix[place * words + place / CLT_BOXES_PER_WORD];
    if (own < words)
        suppressed[own] = 0;
    int total = 0;
    for (int word = 0; word < words; word++) {
        barrier(CLK_LOCAL_MEM_FENCE);
        const int first = word * CLT_BOXES_PER_WORD;
        const uint kept =
            own < CLT_BOXES_PER_WORD ? CLT_FN(kept_of_word)(diagonal + first, suppressed[word]) : 0;
        if (own > word && own < words) {
            uint bits = 0;
            for (int i = 0; i < CLT_BOXES_PER_WORD; i++)
                bits |= kept >> i & 1 ? at.matrix[(first + i) * words + own] : 0;
            suppressed[own] |= bits;
        }
        const uint own_bit = 1U << own % CLT_BOXES_PER_WORD;
        if (kept & own_bit)
            CLT_FN(keep_box)(geometry, at, earlier, total + popcount(kept & (own_bit - 1)),
                             first + own);
        total += popcount(kept);
    }
    if (own == 0) {
        at.winners[0] = total;
        *at.total = earlier + total;
    }
    return 0;
}
