/* The ops that scale each line of their input by a statistic of that line. */
#ifndef CLT_OPS_NORM_NORM_H
#define CLT_OPS_NORM_NORM_H

#include "ops/op.h"

typedef enum {
    CLT_OP_softmax,
    CLT_OP_log_softmax,
    CLT_OP_layer_norm,
    CLT_OP_rms_norm,
    CLT_OP_group_norm,
    CLT_OP_instance_norm,
    CLT_OP_batch_norm
} clt_norm_op;

extern const clt_op_logic clt_softmax_logic, clt_layer_norm_logic, clt_channel_norm_logic;

/* As in PyTorch, a 16-bit input can have float32 weights. */
static inline clt_status clt_check_weights_dtype(const clt_view *weights, const char *name,
                                                 clt_dtype input) {
    if (weights->dtype != input && weights->dtype != clt_compute_dtype(input))
        return clt_fail(CLT_BAD_DTYPE, "%s is %s, but the input is %s", name,
                        clt_dtype_name(weights->dtype), clt_dtype_name(input));
    return CLT_OK;
}

#endif
