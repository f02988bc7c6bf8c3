/* Checks the values of index tensors, and turns several into one. Both are elementwise programs. */
#ifndef CLT_OPS_INDEX_ADVANCED_OFFSETS_H
#define CLT_OPS_INDEX_ADVANCED_OFFSETS_H

#include "ops/index/advanced/temporaries.h"

/* A dim of a tensor, and some positions along it. */
typedef struct {
    clt_view positions; /* int64 or int32, and not empty */
    int64_t size, stride;
    const char *name;    /* of the positions, for an error; if NULL, they are named by `number` */
    int number;          /* of the dim, as the caller knows it */
    bool takes_negative; /* a negative position counts from the end */
    bool is_from_mask;   /* so its positions are int64, in range and distinct */
} clt_indexed_dim;

/* Fails with a message that names a position which has been found to be out of range. */
clt_status clt_report_bad_position(const clt_indexed_dim *dim);

/* For a dim that takes no negative positions. */
clt_status clt_check_positions(const clt_indexed_dim *dim);

/* Checks the positions of some dims, which broadcast together. Gives one dim that reaches the same
 * elements, and whose positions are a new row-major int64 tensor. */
clt_status clt_join_indexed_dims(clt_indexed_dim *joined, clt_temporaries *temporaries,
                                 const clt_indexed_dim *dims, int count);

#endif
