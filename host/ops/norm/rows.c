/* The op table's rows for the norms, and their typed functions. */
#include "ops/rows.h"
#include "ops/norm/norm.h"

enum { SOFTMAX };

/* clang-format off */
static const clt_op_row rows[] = {
    [SOFTMAX] = {
        OP("softmax", "exp(input), scaled to add up to 1 along a dim", REDUCTION,
           PARAMS(INPUT, DIM, PARAM("dtype", OPTION, CLT_ARG_DTYPE, DEFAULT_NONE)), OUTS(1)),
        &clt_softmax_logic},
};
/* clang-format on */

const clt_op_rows clt_norm_rows = ROWS(rows);

clt_status clt_softmax(clt_tensor **out, const clt_tensor *input, int64_t dim) {
    const clt_arg args[] = {clt_tensor_arg(input), clt_int_arg(dim), {CLT_ARG_ABSENT}};
    return clt_call_row(&rows[SOFTMAX], out, NULL, args);
}
