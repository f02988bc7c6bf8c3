/* Template: the kernels of nms.h that look at coordinates. */
#include "kernels/vision/nms.h"

typedef struct {
    CLT_T left, top, right, bottom, area;
    clt_i64 category;
} CLT_FN(box);

CLT_INLINE CLT_FN(box)
    CLT_FN(box_at)(const clt_nms_geometry *geometry, CLT_GLOBAL const void *fields,
                   CLT_GLOBAL const clt_i64 *categories, clt_i64 place) {
    CLT_GLOBAL const CLT_T *from = (CLT_GLOBAL const CLT_T *)fields + place;
    const clt_i64 pitch = geometry->padded;
    const CLT_FN(box) box = {from[CLT_BOX_LEFT * pitch],  from[CLT_BOX_TOP * pitch],
                             from[CLT_BOX_RIGHT * pitch], from[CLT_BOX_BOTTOM * pitch],
                             from[CLT_BOX_AREA * pitch],  categories ? categories[place] : 0};
    return box;
}

CLT_INLINE CLT_T CLT_FN(shared_length)(CLT_T start, CLT_T end, CLT_T other_start, CLT_T other_end) {
    const CLT_T length =
        (other_end < end ? other_end : end) - (other_start > start ? other_start : start);
    return length > 0 ? length : 0;
}

CLT_INLINE int CLT_FN(suppresses)(CLT_FN(box) kept, CLT_FN(box) other,
                                  const clt_nms_geometry *geometry) {
    const CLT_T threshold = CLT_FN(from_bits)(geometry->threshold_bits);
    const CLT_T shared = CLT_FN(shared_length)(kept.left, kept.right, other.left, other.right) *
                         CLT_FN(shared_length)(kept.top, kept.bottom, other.top, other.bottom);
    if (!CLT_FOR_CPU && shared == 0 && threshold >= 0) /* most pairs need no division */
        return 0;
    return (CLT_FN(divide)(shared, kept.area + other.area - shared) > threshold) &
           (kept.category == other.category);
}

/* An item is a place in the arranged boxes. */
CLT_FORM(CLT_FN(arrange_boxes_reference), clt_arrange_operands, clt_nms_geometry, geometry) {
    const clt_i64 last = geometry->count - 1;
    const clt_i64 index = clt_at_most(at.order[clt_smaller(number, last)], last);
    CLT_GLOBAL const CLT_T *from = (CLT_GLOBAL const CLT_T *)at.given_boxes + 4 * index;
    const CLT_T left = from[0];
    const CLT_T top = from[1];
    const CLT_T right = from[2];
    const CLT_T bottom = from[3];
    CLT_GLOBAL CLT_T *to = (CLT_GLOBAL CLT_T *)at.fields + number;
    to[CLT_BOX_LEFT * geometry->padded] = left;
    to[CLT_BOX_TOP * geometry->padded] = top;
    to[CLT_BOX_RIGHT * geometry->padded] = right;
    to[CLT_BOX_BOTTOM * geometry->padded] = bottom;
    to[CLT_BOX_AREA * geometry->padded] = (right - left) * (bottom - top);
    at.alive[number] = number < geometry->count;
    if (at.categories)
        at.categories[number] = at.given_categories[index];
    return 0;
}

/* A bit for each of the 32 boxes from `first`, which says that `own` would suppress it. */
CLT_INLINE clt_u32 CLT_FN(compare_with_word)(const clt_nms_geometry *geometry, CLT_FN(box) own,
                                             CLT_GLOBAL const void *fields,
                                             CLT_GLOBAL const clt_i64 *categories, clt_i64 first) {
    clt_u32 bits = 0;
    CLT_ACROSS_WORD
    for (int i = 0; i < CLT_BOXES_PER_WORD; i++) {
        const CLT_FN(box) other = CLT_FN(box_at)(geometry, fields, categories, first + i);
        bits |= (clt_u32)CLT_FN(suppresses)(own, other, geometry) << i;
    }
    return bits;
}

CLT_INLINE clt_u32 CLT_FN(word_of_overlaps)(const clt_nms_geometry *geometry,
                                            clt_overlaps_operands at, clt_i64 row, clt_i64 word) {
    const clt_i64 own_word = row / CLT_BOXES_PER_WORD;
    if (word < own_word || !at.alive[geometry->first + row])
        return 0;
    const CLT_FN(box) own =
        CLT_FN(box_at)(geometry, at.fields, at.categories, geometry->first + row);
    const clt_i64 first = geometry->first + word * CLT_BOXES_PER_WORD;
    /* A CPU gets a loop for each case, since a masked load from a null pointer is very slow. */
    const clt_u32 bits =
        CLT_FOR_CPU && !at.categories
            ? CLT_FN(compare_with_word)(geometry, own, at.fields, 0, first)
            : CLT_FN(compare_with_word)(geometry, own, at.fields, at.categories, first);
    const clt_u32 own_bit = 1U << row % CLT_BOXES_PER_WORD;
    return word == own_word ? (bits | own_bit) & ~(own_bit - 1) : bits;
}

/* An item is a word of the matrix. Neighbouring items read the same 32 boxes. */
CLT_FORM(CLT_FN(box_overlaps_reference), clt_overlaps_operands, clt_nms_geometry, geometry) {
    const clt_i64 row = clt_take_digit(&number, geometry->size);
    at.matrix[row * (geometry->size / CLT_BOXES_PER_WORD) + number] =
        CLT_FN(word_of_overlaps)(geometry, at, row, number);
    return 0;
}

CLT_INLINE CLT_FN(box)
    CLT_FN(winner)(const clt_nms_geometry *geometry, clt_suppress_operands at, int number) {
    const clt_i64 place = clt_at_most(at.winners[1 + number], geometry->size - 1);
    return CLT_FN(box_at)(geometry, at.fields, at.categories, geometry->first + place);
}

/* An item is a box after the batch. */
CLT_FORM(CLT_FN(suppress_boxes_reference), clt_suppress_operands, clt_nms_geometry, geometry) {
    const clt_i64 place = geometry->first + geometry->size + number;
    if (!at.alive[place])
        return 0;
    const CLT_FN(box) own = CLT_FN(box_at)(geometry, at.fields, at.categories, place);
    const int winners = (int)clt_at_most(at.winners[0], geometry->size);
    for (int i = 0; i < winners; i++) {
        if (CLT_FN(suppresses)(CLT_FN(winner)(geometry, at, i), own, geometry)) {
            at.alive[place] = 0;
            break;
        }
    }
    return 0;
}
