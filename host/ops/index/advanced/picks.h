/* The elements of a tensor that a list of indices picks, arranged by PyTorch's rules. */
#ifndef CLT_OPS_INDEX_ADVANCED_PICKS_H
#define CLT_OPS_INDEX_ADVANCED_PICKS_H

#include "ops/index/advanced/offsets.h"
#include "ops/op.h"

typedef struct {
    /* It has the shape of what is picked. The dims that are kept whole have the tensor's strides,
     * and those that come from the indices have a stride of 0. */
    clt_view rest;
    int first, rank; /* the dims of `rest` that come from the indices */
    int count;
    clt_indexed_dim dims[CLT_MAX_RANK]; /* their positions have the rank of `rest` */
} clt_picks;

static inline bool clt_is_mask(const clt_view *index) {
    return index->dtype == CLT_BOOL || index->dtype == CLT_UINT8;
}

/* Refuses a list that does not suit the tensor. It reads no values. */
clt_status clt_check_index_list(const clt_view *tensor, const clt_arg *indices);

bool clt_has_mask(const clt_arg *indices);

/* The list has been checked. This reads the values of its masks, but of nothing else. */
clt_status clt_find_picks(clt_picks *picks, clt_temporaries *temporaries, const clt_view *tensor,
                          const clt_arg *indices);

#endif
