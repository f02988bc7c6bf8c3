/* The operands of the launch that ends a product whose blocks were summed apart. */
#ifndef CLT_MATMUL_ADD_BLOCKS_H
#define CLT_MATMUL_ADD_BLOCKS_H

#include "kernels/matmul/product.h"

/* sums is dense, and of the wide type: blocks, then the batch, then rows, then columns. */
typedef struct {
    CLT_GLOBAL void *out;
    CLT_GLOBAL const void *sums;
    CLT_GLOBAL const void *bias;
} clt_add_blocks_operands;

#endif
