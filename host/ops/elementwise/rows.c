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

#define ELEMENTWISE_ROW(name, parameters, emitter, step, traits, summary)       \
    {OP(#name, summary, ELEMENTWISE, PARAMS(parameters##_PARAMETERS), OUTS(1)), \
     &clt_elementwise_logic, CLT_OP_##name},
/* clang-format on */

const clt_op_row clt_elementwise_table[] = {CLT_ELEMENTWISE_OPS(ELEMENTWISE_ROW)};
const clt_op_rows clt_elementwise_rows = ROWS(clt_elementwise_table);
