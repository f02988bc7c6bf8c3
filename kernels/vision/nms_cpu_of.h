/* Template: a CPU's forms of nms_of.h. */
#include "kernels/vision/nms_of.h"

/* An item is a row of the matrix. */
CLT_FORM(CLT_FN(box_overlaps_cpu), clt_overlaps_operands, clt_nms_geometry, geometry) {
    const clt_i64 words = geometry->size / CLT_BOXES_PER_WORD;
    for (clt_i64 word = 0; word < words; word++)
        at.matrix[number * words + word] = CLT_FN(word_of_overlaps)(geometry, at, number, word);
    return 0;
}

CLT_INLINE void CLT_FN(suppress_tile)(const clt_nms_geometry *geometry, clt_suppress_operands at,
                                      CLT_GLOBAL const clt_i64 *categories, CLT_FN(box) kept,
                                      clt_i64 first) {
    CLT_VECTORIZE
    for (int i = 0; i < CLT_BOXES_PER_TILE; i++) {
        const CLT_FN(box) own = CLT_FN(box_at)(geometry, at.fields, categories, first + i);
        at.alive[first + i] &= !CLT_FN(suppresses)(kept, own, geometry);
    }
}

/* An item is a tile of the boxes after the batch. */
CLT_FORM(CLT_FN(suppress_boxes_cpu), clt_suppress_operands, clt_nms_geometry, geometry) {
    const clt_i64 first = geometry->first + geometry->size + number * CLT_BOXES_PER_TILE;
    const int winners = (int)clt_at_most(at.winners[0], geometry->size);
    for (int winner = 0; winner < winners; winner++) {
        const CLT_FN(box) kept = CLT_FN(winner)(geometry, at, winner);
        if (at.categories)
            CLT_FN(suppress_tile)(geometry, at, at.categories, kept, first);
        else /* as in word_of_overlaps */
            CLT_FN(suppress_tile)(geometry, at, 0, kept, first);
    }
    return 0;
}
