/* The elementwise ops. */
#ifndef CLT_OPS_ELEMENTWISE_H
#define CLT_OPS_ELEMENTWISE_H

#include <cltensor/op_table.h>

/* What sets an op apart, beyond its maths. */
enum {
    CLT_TAKES_SCALARS = 1,
    CLT_TAKES_ALPHA = 2,
    CLT_NO_BOOL_OPERAND = 4,
    CLT_NO_BOOL_RESULT = 8,
    CLT_DIVIDES = 16, /* by its second operand, so an integer zero there is an error */
};

/* X(name, STEP, traits, summary). STEP is a row of kernels/steps.h. */
#define CLT_ELEMENTWISE_OPS(X)                                                          \
    X(add, ADD, CLT_TAKES_SCALARS | CLT_TAKES_ALPHA, "input + alpha * other")           \
    X(sub, SUB, CLT_TAKES_SCALARS | CLT_TAKES_ALPHA | CLT_NO_BOOL_OPERAND,              \
      "input - alpha * other")                                                          \
    X(minimum, MINIMUM, 0, "The smaller of each pair; NaN wins")                        \
    X(maximum, MAXIMUM, 0, "The larger of each pair; NaN wins")                         \
    X(floor_divide, FLOOR_DIVIDE, CLT_TAKES_SCALARS | CLT_NO_BOOL_RESULT | CLT_DIVIDES, \
      "input / other, rounded down")

#define CLT_OP_ENUMERATOR(name, step, traits, summary) CLT_OP_##step,
typedef enum { CLT_ELEMENTWISE_OPS(CLT_OP_ENUMERATOR) } clt_elementwise_op;

/* Each of the two operands is a tensor or a scalar. */
clt_status clt_elementwise(clt_tensor **out, clt_elementwise_op op, const clt_arg *operands,
                           clt_scalar alpha);

#endif
