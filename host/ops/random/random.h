/* The ops that draw random numbers. The last two parameters of each are its seed and its offset. */
#ifndef CLT_OPS_RANDOM_RANDOM_H
#define CLT_OPS_RANDOM_RANDOM_H

#include "kernels/random/random.h"
#include "ops/op.h"

typedef enum {
    CLT_OP_rand_like,
    CLT_OP_randn_like,
    CLT_OP_randint_like,
    CLT_OP_multinomial
} clt_random_op;

/* In numbers.c and multinomial.c. */
extern const clt_op_logic clt_random_logic, clt_multinomial_logic;

static inline clt_random_stream clt_stream_of(const clt_op_call *call) {
    const int count = call->row->op.param_count;
    return (clt_random_stream){(uint64_t)clt_arg_of(call, count - 2)->integer,
                               (uint64_t)clt_arg_of(call, count - 1)->integer};
}

/* numbers.c. The view is contiguous, and sets the geometry's count. */
clt_status clt_draw_numbers(const clt_view *values, clt_random_geometry geometry);

/* lottery.c. Fills each row of the contiguous int64 `categories` with draws from that row of the
 * contiguous int64 `weights`. Both have two dims, and no row of weights adds up to 2^63. */
clt_status clt_run_lottery(const clt_view *categories, const clt_view *weights,
                           clt_random_stream stream);

#endif
