/* Template: the kernel of nms.h that finds which boxes of a batch are kept. */
#include "kernels/vision/nms.h"

CLT_INLINE void CLT_FN(keep_box)(const clt_nms_geometry *geometry, clt_settle_operands at,
                                 clt_i64 earlier, int kept_before, int place) {
    at.indices[earlier + kept_before] =
        at.order[clt_smaller(geometry->first + place, geometry->count - 1)];
    at.winners[1 + kept_before] = place;
}

/* There is one item. */
CLT_FORM(CLT_FN(settle_boxes_reference), clt_settle_operands, clt_nms_geometry, geometry) {
    (void)number;
    const int words = (int)(geometry->size / CLT_BOXES_PER_WORD);
    const clt_i64 earlier = at.earlier_total ? clt_at_most(*at.earlier_total, geometry->first) : 0;
    clt_u32 suppressed[CLT_LARGEST_BATCH / CLT_BOXES_PER_WORD] = {0};
    int kept = 0;
    for (int place = 0; place < geometry->size; place++) {
        CLT_GLOBAL const clt_u32 *row = at.matrix + (clt_i64)place * words;
        const int own_word = place / CLT_BOXES_PER_WORD;
        if (!((row[own_word] & ~suppressed[own_word]) >> place % CLT_BOXES_PER_WORD & 1))
            continue;
        CLT_FN(keep_box)(geometry, at, earlier, kept++, place);
        for (int word = own_word; word < words; word++)
            suppressed[word] |= row[word];
    }
    at.winners[0] = kept;
    *at.total = earlier + kept;
    return 0;
}
