/* The ops that are products: those of matrices, and the convolutions. */
#ifndef CLT_OPS_MATMUL_MATMUL_H
#define CLT_OPS_MATMUL_MATMUL_H

#include "ops/op.h"

/* The rows of mm, bmm, addmm and baddbmm have their factors' rank as `which`. */
extern const clt_op_logic clt_matmul_logic, clt_mm_logic, clt_addmm_logic, clt_linear_logic;

extern const clt_op_logic clt_convolution_logic, clt_transposed_convolution_logic;

#endif
