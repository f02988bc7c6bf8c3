/* Advanced indexing: the ops that read or write the elements that other tensors pick out. */
#ifndef CLT_OPS_INDEX_ADVANCED_OPS_H
#define CLT_OPS_INDEX_ADVANCED_OPS_H

#include "ops/index/index.h"

/* read.c */
extern const clt_op_logic clt_index_logic, clt_masked_select_logic, clt_embedding_logic,
    clt_take_along_logic;
/* put.c */
extern const clt_op_logic clt_index_put_logic;
/* scatter.c */
extern const clt_op_logic clt_scatter_logic, clt_scatter_add_logic, clt_index_add_logic;
/* one_hot.c */
extern const clt_op_logic clt_one_hot_logic;

#endif
