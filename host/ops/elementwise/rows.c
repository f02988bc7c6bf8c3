/* The op table's rows for the elementwise ops. */
#include "ops/rows.h"
#include "ops/elementwise/ops.h"

#define EITHER_KIND (TENSOR_KIND | NUMBER_KIND)

/* clang-format off */
#define UNARY_PARAMETERS   INPUT
#define TENSORS_PARAMETERS INPUT, PARAM("other", OPERAND, TENSOR_KIND)
#define BINARY_PARAMETERS  PARAM("input", OPERAND, EITHER_KIND), PARAM("other", OPERAND, EITHER_KIND)
#define SCALED_PARAMETERS  BINARY_PARAMETERS, \
                           PARAM("alpha", FACTOR, NUMBER_KIND, DEFAULT_WHOLE_NUMBER(1), KEYWORD_ONLY)
#define DIV_PARAMETERS     BINARY_PARAMETERS, PARAM("rounding_mode", OPTION, CLT_ARG_TEXT, DEFAULT_NONE, \
                                                    KEYWORD_ONLY, CHOICES("trunc", "floor"))
#define POW_PARAMETERS     PARAM("input", OPERAND, EITHER_KIND), PARAM("exponent", EXPONENT, EITHER_KIND)
#define CLAMP_PARAMETERS   INPUT, PARAM("min", OPERAND, EITHER_KIND, DEFAULT_NONE), \
                           PARAM("max", OPERAND, EITHER_KIND, DEFAULT_NONE)
#define WHERE_PARAMETERS   PARAM("condition", MASK, TENSOR_KIND), BINARY_PARAMETERS
#define MASKED_PARAMETERS  INPUT, PARAM("mask", MASK, TENSOR_KIND), PARAM("value", FILL_VALUE, EITHER_KIND)
#define ROUND_PARAMETERS   INPUT, PARAM("decimals", DECIMALS, NUMBER_KIND, DEFAULT_WHOLE_NUMBER(0), KEYWORD_ONLY)
#define LEAKY_PARAMETERS   INPUT, PARAM("negative_slope", FACTOR, NUMBER_KIND, DEFAULT_FLOAT(0.01))
#define GELU_PARAMETERS    INPUT, PARAM("approximate", OPTION, CLT_ARG_TEXT, DEFAULT_TEXT("none"), \
                                        CHOICES("none", "tanh"))
#define HARDTANH_PARAMETERS   INPUT, PARAM("min_val", BOUND, NUMBER_KIND, DEFAULT_FLOAT(-1.0)), \
                              PARAM("max_val", BOUND, NUMBER_KIND, DEFAULT_FLOAT(1.0))
#define THRESHOLD_PARAMETERS  INPUT, PARAM("threshold", BOUND, NUMBER_KIND), PARAM("value", FILL_VALUE, NUMBER_KIND)
#define PRELU_PARAMETERS      INPUT, PARAM("weight", SLOPES, TENSOR_KIND)
#define ELU_PARAMETERS        INPUT, PARAM("alpha", FACTOR, NUMBER_KIND, DEFAULT_FLOAT(1.0))
#define SOFTPLUS_PARAMETERS   INPUT, PARAM("beta", FACTOR, NUMBER_KIND, DEFAULT_FLOAT(1.0)), \
                              PARAM("threshold", BOUND, NUMBER_KIND, DEFAULT_FLOAT(20.0))
#define SHRINK_PARAMETERS     INPUT, PARAM("lambd", BOUND, NUMBER_KIND, DEFAULT_FLOAT(0.5))
#define LOGIT_PARAMETERS      INPUT, PARAM("eps", EPSILON, NUMBER_KIND, DEFAULT_NONE)
#define COPYSIGN_PARAMETERS   INPUT, PARAM("other", OPERAND, EITHER_KIND)
#define CLAMP_MIN_PARAMETERS  INPUT, PARAM("min", OPERAND, EITHER_KIND)
#define CLAMP_MAX_PARAMETERS  INPUT, PARAM("max", OPERAND, EITHER_KIND)
#define NAN_TO_NUM_PARAMETERS INPUT, PARAM("nan", FILL_VALUE, NUMBER_KIND, DEFAULT_FLOAT(0.0)), \
                              PARAM("posinf", FILL_VALUE, NUMBER_KIND, DEFAULT_NONE), \
                              PARAM("neginf", FILL_VALUE, NUMBER_KIND, DEFAULT_NONE)
#define LERP_PARAMETERS       INPUT, PARAM("end", OPERAND, TENSOR_KIND), PARAM("weight", OPERAND, EITHER_KIND)
#define ADD_PAIR_PARAMETERS   INPUT, PARAM("tensor1", OPERAND, TENSOR_KIND), PARAM("tensor2", OPERAND, TENSOR_KIND), \
                              PARAM("value", FACTOR, NUMBER_KIND, DEFAULT_WHOLE_NUMBER(1), KEYWORD_ONLY)

#define ELEMENTWISE_ROW(name, parameters, emitter, step, traits, summary)       \
    {OP(#name, summary, ELEMENTWISE, PARAMS(parameters##_PARAMETERS), OUTS(1)), \
     &clt_elementwise_logic, CLT_OP_##name},

const clt_op_row clt_glu_row = {
    OP("glu", "The first half along a dim, times the sigmoid of the second", MOVEMENT,
       PARAMS(INPUT, DIM_OR(-1)), OUTS(1)),
    &clt_glu_logic};
/* clang-format on */

const clt_op_row clt_elementwise_table[] = {CLT_ELEMENTWISE_OPS(ELEMENTWISE_ROW)};
const clt_op_rows clt_elementwise_rows = ROWS(clt_elementwise_table);
const clt_op_rows clt_glu_rows = {&clt_glu_row, 1};
